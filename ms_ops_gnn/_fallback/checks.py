"""Checks of index values, worded as in kernel/common/index_errors.cc.

The device finds the first fault and the host raises it, because no stock op has an error that quotes a value. Each
check returns the index, as int64, so that whatever uses it waits for the check and a graph cannot drop it.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

import mindspore as ms
import numpy as np
from mindspore import Tensor, ops
from mindspore.ops.operations._sequence_ops import TensorToScalar
from numpy.typing import NDArray

from .._tensors._shapes import shape_of
from .devices import arange, rank, stable_order, take
from .tensors import HIGHEST, append, as_scalar, as_vector, filled, remainder, replace

_LARGEST_SIZE = 2**31 - 2  # stock ops count segments in int32, and one is added

_to_scalar = TensorToScalar()


def on_host(check: Callable[..., NDArray[Any]]) -> ops.Custom:
    """An op that calls `check` with NumPy arrays, which must have static shapes. `check` returns one int64."""
    return ops.Custom(check, lambda *_: (1,), lambda *_: ms.int64, func_type="pyfunc")


def _quote(caller: str, name: str, coordinates: list[int], value: int) -> str:
    """A caller may have its own words for an entry: see kernel/common/error.h."""
    function, _, words = caller.partition(": ")
    if not words:
        return f"{function}: {name}{coordinates} = {value}"
    return f"{function}: " + words.replace("{}", str(coordinates[-1]), 1).replace("{}", str(value), 1)


def _advice_on_padding(entry: str) -> str:
    name, _, quote = entry.partition(": ")
    start, is_of_class = ". If that is padding, ", name[:1].isupper() and quote.startswith("edge_index")
    if is_of_class and name != "Graph":
        return start + "give the layer a Graph(..., ignore_negative=True)"
    if is_of_class or name.startswith("global_"):
        return start + "pass ignore_negative=True"
    if name.startswith(
        ("scatter", "gather_rows", "spmm_coo", "sddmm_coo", "tensor_product", "edge_index_to_csr", "triplets")
    ):
        return f"{start}call ms_ops_gnn.{name} with ignore_negative=True"
    return ""


@ops.constexpr
@cache
def _reporter(caller: str, name: str, rows: str) -> ops.Custom:
    def report(fault: NDArray[Any], shape: NDArray[Any]) -> NDArray[Any]:
        position, value, previous, limit = fault.tolist()
        if position == shape.prod():
            return np.zeros(1, np.int64)
        entry = _quote(caller, name, list(map(int, np.unravel_index(position, shape))), value)
        if value < 0:
            raise ValueError(f"{entry} is negative{_advice_on_padding(entry)}")
        if rows and value > limit:
            raise ValueError(f"{entry} is past the {limit} {rows}")
        if not rows and value >= limit:
            raise ValueError(f"{entry} is out of range for size {limit}")
        raise ValueError(f"{entry} is below the {previous} before it: {name} must be sorted")

    return on_host(report)


@ops.constexpr
def _check_size(caller: str, name: str, size: int, is_allocated: bool) -> int:
    entry = f"{caller.partition(': ')[0]}: {name} = {size}"
    if size < 0:
        raise ValueError(f"{entry} is negative")
    if is_allocated and size > _LARGEST_SIZE:
        raise ValueError(f"{entry} is too large for the py_method route")
    return size


@ops.constexpr
@cache
def _size_checker(caller: str, name: str, is_allocated: bool) -> ops.Custom:
    return on_host(lambda size: np.array([_check_size(caller, name, int(size), is_allocated)], np.int64))


def checked_size(caller: str, name: str, size: int | Tensor, is_allocated: bool = True) -> int:
    """A size that is not allocated only bounds an index, and so may be as large as it likes."""
    if not isinstance(size, Tensor):
        if ops.isconstant(size):
            return _check_size(caller, name, int(size), is_allocated)
        size = as_scalar(size)
    return _to_scalar(_size_checker(caller, name, is_allocated)(size).reshape(()))


def _checked(
    caller: str, name: str, index: Tensor, size: int | None, is_sorted: bool, rows: str, skip: Tensor | None
) -> Tensor:
    index = index.astype(ms.int64)
    # The extra entry is always at fault, so there is always a first one.
    values = previous = append(index.reshape(-1), -1)
    positions, limit = arange(values.shape[0]), as_scalar(0 if size is None else size)
    faults = values < 0
    if size is not None:
        faults = ops.logical_or(faults, values > limit if rows else values >= limit)
    if is_sorted:
        previous = ops.concat((filled((1,), -1, ms.int64), index.reshape(-1)))
        unsorted = values < previous
        if index.ndim > 1:
            # At least 1. A graph would hand max() of an open length to Python.
            line = index.shape[-1] + 1 // (index.shape[-1] + 1)
            unsorted = ops.logical_and(unsorted, remainder(positions, line) != 0)
        faults = ops.logical_or(faults, unsorted)
    if skip is not None:
        faults = ops.logical_and(faults, ops.logical_not(append(skip, False)))
    first = replace(ops.logical_not(faults), HIGHEST, positions).min().reshape((1,))
    fault = ops.concat((first, take(values, first), take(previous, first), limit.reshape((1,))))
    return ops.stop_gradient(index + _reporter(caller, name, rows)(fault, as_vector(shape_of(index))))


def checked_indptr(caller: str, indptr: Tensor, length: int, rows: str) -> Tensor:
    """`rows` says what `length` counts: "rows of src"."""
    return _checked(caller, "indptr", indptr, length, True, rows, None)


def checked_index(
    caller: str, name: str, index: Tensor, size: int | None, is_sorted: bool = False, skip: Tensor | None = None
) -> Tensor:
    """With no `size`, only negative entries are wrong. Entries where `skip` holds may be anything."""
    return _checked(caller, name, index, size, is_sorted, "", skip)


@ops.constexpr
@cache
def _repeat_reporter(caller: str) -> ops.Custom:
    def report(fault: NDArray[Any]) -> NDArray[Any]:
        position, value, length = fault.tolist()
        if position < length:
            entry = _quote(caller, "perm", [position], value)
            raise ValueError(f"{entry} repeats an earlier entry: perm must be a permutation")
        return np.zeros(1, np.int64)

    return on_host(report)


def checked_permutation(caller: str, perm: Tensor) -> Tensor:
    length = perm.shape[0]
    perm = checked_index(caller, "perm", perm, length)
    # The second extra entry always repeats the first.
    values, positions = append(append(perm, -1), -1), arange(length + 2)
    first = replace(take(stable_order(values), rank(values)) == positions, HIGHEST, positions).min().reshape((1,))
    fault = ops.concat((first, take(values, first), as_vector((length,))))
    return ops.stop_gradient(perm + _repeat_reporter(caller)(fault))
