"""Small tensor operations, in the forms that are exact and safe to differentiate."""

from __future__ import annotations

import mindspore as ms
from mindspore import Tensor, ops

from .._shapes import is_empty

HIGHEST = 2**63 - 1

_range = ops.Range(maxlen=2**62)
_sort = ops.Sort()
_count_below = ops.SearchSorted(right=False)
_count_up_to = ops.SearchSorted(right=True)


def arange(count: int) -> Tensor:
    return _range(0, count, 1)


def filled(shape: tuple[int, ...], value: float, dtype: ms.Type) -> Tensor:
    return ops.broadcast_to(Tensor(value, dtype), shape)


def widen(data: Tensor) -> Tensor:
    """Stock segment ops add one row at a time, which only a wider type makes accurate."""
    return data.astype(ms.float64 if data.is_floating_point() else ms.int64)


def replace(mask: Tensor, value: float, data: Tensor) -> Tensor:
    """`data` with `value` where `mask` holds. Unlike a product with the mask, it stops a NaN in both directions."""
    return ops.select(ops.broadcast_to(mask, data.shape), filled(data.shape, value, data.dtype), data)


def before_view(data: Tensor) -> Tensor:
    """Goes before each op whose gradient is a view: reshape and transpose.

    In PyNative most ops take such a gradient for a constant, which silently zeroes the second derivative. A slice
    does not.
    """
    return data[:] if data.is_floating_point() and data.ndim and not is_empty(data.shape) else data


def reshape(data: Tensor, shape: tuple[int, ...]) -> Tensor:
    if ops.isconstant(data.shape) and ops.isconstant(shape) and data.shape == shape:
        return data
    return before_view(data).reshape(shape)


def append(vector: Tensor, value: int) -> Tensor:
    return ops.concat((vector, filled((1,), value, vector.dtype)))


def pad_rows(matrix: Tensor, before: int, after: int) -> Tensor:
    """Adds rows of zeros. Unlike concat, its gradient is not a view."""
    if is_empty(matrix.shape):
        return filled((before + after, matrix.shape[1]), 0, matrix.dtype)
    return ops.pad(matrix, (0, 0, before, after))


def count_below(ordered: Tensor, values: Tensor) -> Tensor:
    return _count_below(ordered, values)


def count_up_to(ordered: Tensor, values: Tensor) -> Tensor:
    return _count_up_to(ordered, values)


def sort(keys: Tensor) -> Tensor:
    return _sort(keys)[0]


def rank(keys: Tensor) -> Tensor:
    """How many keys are below each: the same order, in numbers small enough to combine."""
    return count_below(sort(keys), keys)


def stable_order(keys: Tensor) -> Tensor:
    """Sort does not promise to be stable, so the keys are made distinct."""
    count = keys.shape[0]
    return _sort(rank(keys) * count + arange(count))[1].astype(ms.int64)
