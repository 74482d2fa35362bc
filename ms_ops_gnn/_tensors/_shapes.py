"""Questions about a shape of which a graph may leave lengths, or the rank, open."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, ops


def is_empty(shape: tuple[int, ...]) -> bool:
    """Whether `shape` is known to hold no elements."""
    if ops.is_sequence_shape_unknown(shape):
        return False
    for length in shape:
        if ops.isconstant(length) and length == 0:
            return True
    return False


def shape_of(tensor: Tensor) -> tuple[int, ...]:
    """`tensor.shape`, to hand to a function that is also given tuples that were written out.

    The compiler reuses what it found for a bare shape with open lengths, takes a later tuple that looks the same for
    unused, and silently fills it with zeros.
    """
    return tensor.shape if ops.is_sequence_shape_unknown(tensor.shape) else tensor.shape[:]


def differ(one: Any, other: Any) -> bool:
    """Whether two lengths are known to differ. Asking about one that a graph leaves open would put a branch in it."""
    return ops.isconstant(one) and ops.isconstant(other) and one != other
