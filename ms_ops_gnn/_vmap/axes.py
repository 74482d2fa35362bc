"""Moves, adds and merges the batch axis."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import Tensor, ops

from .._gradients.dtypes import reshape
from .rule import Mapped


def example_shape(mapped: Mapped) -> tuple[int, ...]:
    tensor, axis = mapped
    if axis is None:
        return tensor.shape
    position = axis % tensor.ndim
    return tensor.shape[:position] + tensor.shape[position + 1 :]


def _moved(tensor: Tensor, axis: int | None, position: int, batch: int) -> Tensor:
    if axis is None:
        shape = tensor.shape[:position] + (batch,) + tensor.shape[position:]
        return ops.broadcast_to(ops.expand_dims(tensor, position), shape)
    source = axis % tensor.ndim
    others = tuple([other for other in range(tensor.ndim) if other != source])
    return ops.transpose(tensor, others[:position] + (source,) + others[position:])


def batch_at(mapped: Mapped, position: int, batch: int) -> Any:
    """The tensor with its batch axis at `position`, repeated if the examples share it. None stays None."""
    tensor, axis = mapped
    if tensor is None:
        return None
    if axis is not None and axis % tensor.ndim == position:
        return tensor
    if tensor.dtype == ms.bfloat16:  # which the stock CPU ops lack
        return ops.cast(_moved(ops.cast(tensor, ms.float32), axis, position, batch), ms.bfloat16)
    return _moved(tensor, axis, position, batch)


def merged(tensor: Tensor | None, position: int) -> Any:
    """Makes one axis of the axes `position` and `position + 1`. None stays None."""
    if tensor is None:
        return None
    shape = tensor.shape
    return reshape(tensor, shape[:position] + (shape[position] * shape[position + 1],) + shape[position + 2 :])


def in_turn(mapped: Mapped, batch: int) -> Any:
    """[N, ...] for each example, as [batch * N, ...]."""
    return merged(batch_at(mapped, 0, batch), 0)


def by_example(joint: Tensor, batch: int) -> Mapped:
    return reshape(joint, (batch, joint.shape[0] // batch) + joint.shape[1:]), 0


def second_axis(tensor: Tensor, batch: int) -> Mapped:
    """MindSpore will move the batch to the front, which on CPU it cannot do in bfloat16."""
    return (batch_at((tensor, 1), 0, batch), 0) if tensor.dtype == ms.bfloat16 else (tensor, 1)
