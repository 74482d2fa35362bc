"""Questions about a shape of which a graph may leave lengths, or the rank, open."""

from __future__ import annotations

from mindspore import ops


def is_empty(shape: tuple[int, ...]) -> bool:
    """Whether `shape` is known to hold no elements."""
    if ops.is_sequence_shape_unknown(shape):
        return False
    for length in shape:
        if ops.isconstant(length) and length == 0:
            return True
    return False
