"""Moves, adds and merges the batch axis."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, ops

from .rule import Mapped


def example_shape(mapped: Mapped) -> tuple[int, ...]:
    tensor, axis = mapped
    if axis is None:
        return tensor.shape
    position = axis % tensor.ndim
    return tensor.shape[:position] + tensor.shape[position + 1 :]


def batch_at(mapped: Mapped, position: int, batch: int) -> Any:
    """The tensor with its batch axis at `position`, repeated if the examples share it. None stays None."""
    tensor, axis = mapped
    if tensor is None:
        return None
    if axis is None:
        shape = tensor.shape[:position] + (batch,) + tensor.shape[position:]
        return ops.broadcast_to(ops.expand_dims(tensor, position), shape)
    source = axis % tensor.ndim
    if source == position:
        return tensor
    others = tuple([other for other in range(tensor.ndim) if other != source])
    return ops.transpose(tensor, others[:position] + (source,) + others[position:])


def merged(tensor: Tensor | None, position: int) -> Any:
    """Makes one axis of the axes `position` and `position + 1`. None stays None."""
    if tensor is None:
        return None
    shape = tensor.shape
    return ops.reshape(tensor, shape[:position] + (shape[position] * shape[position + 1],) + shape[position + 2 :])
