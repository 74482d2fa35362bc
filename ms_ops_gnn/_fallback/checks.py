"""Checks of index values, worded as in kernel/common/index_errors.cc.

They run on the host, because no stock op can raise an error that quotes a value. Each returns the index, as int64, so
that whatever uses it waits for the check and a graph cannot drop it.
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

from .tensors import append, filled

UNBOUNDED = -1
_LARGEST_SIZE = 2**31 - 2  # stock ops count segments in int32, and one is added

_to_scalar = TensorToScalar()
_shape_of = ops.TensorShape()


def _first_fault(index: NDArray[Any], limit: int, skip: Any, name: str, is_sorted: bool, rows: str) -> str | None:
    negative = index < 0
    beyond = np.zeros_like(negative) if limit == UNBOUNDED else index > limit if rows else index >= limit
    unsorted = np.zeros_like(negative)
    if is_sorted:
        unsorted[..., 1:] = index[..., 1:] < index[..., :-1]
    faults = (negative | beyond | unsorted) & ~skip
    if not faults.any():
        return None
    at = tuple(map(int, np.unravel_index(faults.argmax(), index.shape)))
    entry = f"{name}{list(at)} = {index[at]}"
    if negative[at]:
        return f"{entry} is negative"
    if beyond[at]:
        return f"{entry} is past the {limit} {rows}" if rows else f"{entry} is out of range for size {limit}"
    return f"{entry} is below the {index[(*at[:-1], at[-1] - 1)]} before it: {name} must be sorted"


def _on_host(check: Callable[..., NDArray[Any]]) -> ops.Custom:
    """An op that calls `check` with NumPy arrays, none of which may be empty. `check` returns one int64."""
    return ops.Custom(check, lambda *_: (1,), lambda *_: ms.int64, func_type="pyfunc")


@ops.constexpr
@cache
def _checker(caller: str, name: str, is_sorted: bool, rows: str) -> ops.Custom:
    def check(padded: NDArray[Any], shape: NDArray[Any], limit: NDArray[Any], skip: NDArray[Any]) -> NDArray[Any]:
        fault = _first_fault(padded[:-1].reshape(shape), int(limit), skip, name, is_sorted, rows)
        if fault:
            raise ValueError(f"{caller}: {fault}")
        return np.zeros(1, np.int64)

    return _on_host(check)


@ops.constexpr
def _check_size(caller: str, name: str, size: int) -> int:
    if size < 0:
        raise ValueError(f"{caller}: {name} = {size} is negative")
    if size > _LARGEST_SIZE:
        raise ValueError(f"{caller}: {name} = {size} is too large for the py_method route")
    return size


@ops.constexpr
@cache
def _size_checker(caller: str, name: str) -> ops.Custom:
    return _on_host(lambda size: np.array([_check_size(caller, name, int(size))], np.int64))


def checked_size(caller: str, name: str, size: int | Tensor) -> int:
    if not isinstance(size, Tensor):
        if ops.isconstant(size):
            return _check_size(caller, name, int(size))
        size = ops.scalar_to_tensor(size, ms.int64)
    return _to_scalar(_size_checker(caller, name)(size).reshape(()))


def _checked(checker: ops.Custom, index: Tensor, limit: int, skip: Tensor | None) -> Tensor:
    skip = filled((1,), False, ms.bool_) if skip is None else skip
    index = index.astype(ms.int64)
    zero = checker(append(index.reshape(-1), 0), _shape_of(index), ops.scalar_to_tensor(limit, ms.int64), skip)
    return ops.stop_gradient(index + zero)


def checked_indptr(caller: str, indptr: Tensor, length: int, rows: str) -> Tensor:
    """`rows` says what `length` counts: "rows of src"."""
    return _checked(_checker(caller, "indptr", True, rows), indptr, length, None)


def checked_index(
    caller: str, name: str, index: Tensor, size: int, is_sorted: bool = False, skip: Tensor | None = None
) -> Tensor:
    """Entries where `skip` holds may be anything."""
    return _checked(_checker(caller, name, is_sorted, ""), index, size, skip)
