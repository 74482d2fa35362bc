"""The layers' dense work, on our kernels where they are quicker, and safe for empty tensors."""

from __future__ import annotations

import functools
import math

import mindspore as ms
from mindspore import Tensor, ops

from ms_ops_gnn import _C, _stock
from ms_ops_gnn._dtypes import to_dtype
from ms_ops_gnn._enums import CSR
from ms_ops_gnn._generated import routes
from ms_ops_gnn._routing import is_native
from ms_ops_gnn._shapes import is_empty

# In elements. segment_matmul reads the whole matrix for each few rows, so a larger one would not stay in the cache.
_LARGEST_OWN_MATRIX = 1 << 18


def _as_matrix(rows: Tensor) -> Tensor:
    return ops.reshape(rows, (rows.shape[0] * rows.shape[1], rows.shape[2]))


def _learned_from(rows: Tensor, parameter: Tensor) -> Tensor:
    """`parameter` in the dtype of `rows`. With no rows, a stock op leaves its gradient unwritten: that is dropped."""
    parameter, count = to_dtype(parameter, rows.dtype), rows.shape[0]
    if ops.isconstant(count):
        return parameter
    has_rows = ops.scalar_to_tensor(count, ms.int64) > 0
    return ops.select(has_rows, parameter, ops.zeros(parameter.shape, parameter.dtype))


@ops.constexpr(reuse_result=False)
def _is_small_on_cpu(shape: tuple[int, ...]) -> bool:
    return _C.device() == "CPU" and math.prod(shape) <= _LARGEST_OWN_MATRIX


def takes_own_kernels(shape: tuple[int, ...]) -> bool:
    """On CPU ours are quicker, and keep a step to one pool of threads, where two would spin against each other."""
    return ops.isconstant(shape) and _is_small_on_cpu(shape) and is_native("segment_matmul", "Linear")


@ops.constexpr
@functools.lru_cache
def _span(count: int) -> Tensor:
    return Tensor([0, count], ms.int64)


def _one_segment(rows: Tensor) -> Tensor:
    count = rows.shape[0]
    return _span(count) if ops.isconstant(count) else _span(1) * ops.scalar_to_tensor(count, ms.int64)


def _stack_of_one(parameter: Tensor, dtype: ms.Type) -> Tensor:
    """Under `Cell.to_float`, an eager reshape casts too."""
    return to_dtype(ops.reshape(to_dtype(parameter, dtype), (1,) + parameter.shape), dtype)


def matmul(rows: Tensor, weight: Tensor) -> Tensor:
    """`rows @ weight.T`, for rows of two or three axes."""
    if rows.ndim == 3:
        return ops.reshape(matmul(_as_matrix(rows), weight), (rows.shape[0], rows.shape[1], weight.shape[0]))
    if takes_own_kernels(weight.shape):
        weights = _stack_of_one(weight, rows.dtype)
        return routes.segment_matmul("Linear", rows, _one_segment(rows), weights, transpose_weight=True)
    if is_empty(rows.shape):
        return ops.zeros((0, weight.shape[0]), rows.dtype)
    return ops.MatMul(transpose_b=True)(rows, _learned_from(rows, weight))


def add(one: Tensor, other: Tensor) -> Tensor:
    """The sum of two tensors of one shape."""
    if one.dtype == other.dtype and takes_own_kernels(()):
        return _stock.add(one, other)
    return ops.add(one, other)


def add_bias(rows: Tensor, bias: Tensor | None) -> Tensor:
    if bias is None:
        return rows
    if rows.ndim == 3:
        return ops.reshape(add_bias(_as_matrix(rows), bias), rows.shape)
    if takes_own_kernels(()):
        row, span = _stack_of_one(bias, rows.dtype), _one_segment(rows)
        repeated = routes.segment_gather("Linear", row, span, None, 0, rows.shape[0], layout=CSR)
        return _stock.add(rows, repeated)
    return rows if is_empty(rows.shape) else _stock.add_bias(rows, _learned_from(rows, bias))
