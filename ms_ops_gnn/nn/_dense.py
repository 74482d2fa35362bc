"""The layers' dense work, made safe for half types, empty tensors and eager second derivatives."""

from __future__ import annotations

import functools
import math
from typing import Any

import mindspore as ms
from mindspore import CSRTensor, Tensor, ops

from ms_ops_gnn import _C, _stock
from ms_ops_gnn._compiling import is_compiling
from ms_ops_gnn._enums import CSR
from ms_ops_gnn._fallback.devices import before_view
from ms_ops_gnn._generated import routes
from ms_ops_gnn._hooks import tape
from ms_ops_gnn._routing import is_native
from ms_ops_gnn._shapes import is_empty

# In elements. segment_matmul reads the whole matrix for each few rows, so a larger one would not stay in the cache.
_LARGEST_OWN_MATRIX = 1 << 18


@ops.constexpr(reuse_result=False)
def working_dtype(dtype: Any) -> Any:
    """On CPU, stock ops lack bfloat16 and are slow in float16."""
    return ms.float32 if dtype in (ms.float16, ms.bfloat16) and _C.device() == "CPU" else dtype


def to_dtype(tensor: Tensor, dtype: Any) -> Tensor:
    return tensor if tensor.dtype == dtype else ops.cast(tensor, dtype)


def working(x: Any) -> Any:
    return x if isinstance(x, CSRTensor) else to_dtype(x, working_dtype(x.dtype))


def restored(out: Tensor, dtype: Any) -> Tensor:
    """Undoes `working`, and leaves alone a dtype that ms.amp chose."""
    return out if working_dtype(dtype) == dtype else to_dtype(out, dtype)


def guarded(tensor: Tensor) -> Tensor:
    """The same values, for an op whose backward pass may make a view.

    In an eager second derivative, a stock op that is given a view as its gradient drops the view's history, silently.
    Our operators do not, and hand on no view, so one of them is put in between.
    """
    if is_compiling() or not tape.is_nested():
        return tensor
    if not is_native("segment_gather", "gather_rows"):
        return before_view(tensor)
    return _stock.take(tensor, _stock.arange(0, tensor.shape[0]))


def reshape(tensor: Tensor, shape: tuple[int, ...]) -> Tensor:
    return ops.reshape(guarded(tensor), shape)


def transpose(tensor: Tensor, order: tuple[int, ...]) -> Tensor:
    return ops.transpose(guarded(tensor), order)


def _product(lengths: tuple[int, ...]) -> int:
    product = 1
    for length in lengths:
        product = product * length
    return product


def as_rows(x: Any) -> Any:
    """[..., N, F] as [N * batch, F], with each node's rows together."""
    if len(x.shape) == 2:
        return x
    batch, nodes, width = _product(x.shape[:-2]), x.shape[-2], x.shape[-1]
    return reshape(transpose(reshape(x, (batch, nodes, width)), (1, 0, 2)), (nodes * batch, width))


def by_node(rows: Tensor, shape: tuple[int, ...]) -> Tensor:
    """`as_rows` of features of `shape`, as [N, batch, F]. Features with no batch stay as they are."""
    return rows if len(shape) == 2 else reshape(rows, (shape[-2], _product(shape[:-2]), rows.shape[1]))


def flat(nodes: Tensor) -> Tensor:
    """Undoes `by_node`."""
    return nodes if nodes.ndim == 2 else reshape(nodes, (nodes.shape[0] * nodes.shape[1], nodes.shape[2]))


def result(rows: Tensor, like: Any) -> Tensor:
    """Undoes `as_rows(working(like))`. What the caller does with it may make a view too."""
    if len(like.shape) > 2:
        rows = reshape(transpose(by_node(rows, like.shape), (1, 0, 2)), like.shape[:-1] + (rows.shape[1],))
    return guarded(restored(rows, like.dtype))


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


def _stack_of_one(parameter: Tensor, dtype: Any) -> Tensor:
    """Under `Cell.to_float`, an eager reshape casts too."""
    return to_dtype(reshape(to_dtype(parameter, dtype), (1,) + parameter.shape), dtype)


def matmul(rows: Tensor, weight: Tensor) -> Tensor:
    """`rows @ weight.T`. The eager second derivative of the function `ops.matmul` is wrong, and this one's is not."""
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
    if takes_own_kernels(()):
        row, span = _stack_of_one(bias, rows.dtype), _one_segment(rows)
        repeated = routes.segment_gather("Linear", row, span, None, 0, rows.shape[0], layout=CSR)
        return _stock.add(rows, repeated)
    return rows if is_empty(rows.shape) else _stock.add_bias(rows, _learned_from(rows, bias))
