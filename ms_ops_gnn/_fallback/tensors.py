"""Small tensor operations, in the forms that are exact and safe to differentiate."""

from __future__ import annotations

import mindspore as ms
from mindspore import Tensor, ops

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


def append_row(data: Tensor, value: float) -> Tensor:
    return ops.concat((data, filled((1,) + data.shape[1:], value, data.dtype)))


def is_empty(shape: tuple[int, ...]) -> bool:
    """Whether `shape` is known to hold no elements. A graph may leave some lengths open."""
    for length in shape:
        if ops.isconstant(length) and length == 0:
            return True
    return False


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
