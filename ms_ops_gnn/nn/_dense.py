"""The layers' dense work, on our kernels where they are quicker, and safe for empty tensors."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import Tensor, ops

from ms_ops_gnn import _C, spmm_csr
from ms_ops_gnn._dispatch._routing import is_native
from ms_ops_gnn._enums import MEAN, SUM
from ms_ops_gnn._functions.transposed import Transposed, split_transposed
from ms_ops_gnn._generated import routes
from ms_ops_gnn._tensors import _stock
from ms_ops_gnn._tensors._dtypes import to_dtype
from ms_ops_gnn._tensors._shapes import is_empty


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
def on_cpu() -> bool:
    return _C.device() == "CPU"


def takes_own_kernels() -> bool:
    """On CPU ours are quicker, and keep a step to one pool of threads, where two would spin against each other."""
    return on_cpu() and is_native("segment_matmul", "Linear")


def _like(parameter: Tensor | None, rows: Tensor) -> Tensor | None:
    return None if parameter is None else to_dtype(parameter, rows.dtype)


def _product(rows: Tensor, weight: Tensor, bias: Tensor | None, relu: bool) -> Tensor:
    if takes_own_kernels():
        return routes.dense_product(
            "Linear", rows, _like(weight, rows), _like(bias, rows), transpose_weight=True, relu=relu
        )
    if is_empty(rows.shape):
        return ops.zeros((0, weight.shape[0]), rows.dtype)
    return add_bias(ops.MatMul(transpose_b=True)(rows, _learned_from(rows, weight)), bias, relu)


def matmul(rows: Tensor, weight: Tensor, bias: Tensor | None = None, relu: bool = False) -> Tensor:
    """`rows @ weight.T + bias`, for rows of two or three axes, and then a ReLU."""
    if rows.ndim == 2:
        return _product(rows, weight, bias, relu)
    return ops.reshape(_product(_as_matrix(rows), weight, bias, relu), (rows.shape[0], rows.shape[1], weight.shape[0]))


def add(one: Tensor, other: Tensor) -> Tensor:
    """The sum of two tensors of one shape."""
    if one.dtype == other.dtype and takes_own_kernels():
        return _stock.add(one, other)
    return ops.add(one, other)


def _with_bias(rows: Tensor, bias: Tensor | None, relu: bool) -> Tensor:
    if takes_own_kernels():
        return routes.bias_relu("Linear", rows, _like(bias, rows), relu=relu)
    if is_empty(rows.shape):
        return rows
    out = rows if bias is None else _stock.add_bias(rows, _learned_from(rows, bias))
    return ops.relu(out) if relu else out


def add_bias(rows: Tensor, bias: Tensor | None, relu: bool = False) -> Tensor:
    if bias is None and not relu:
        return rows
    if rows.ndim == 2:
        return _with_bias(rows, bias, relu)
    return ops.reshape(_with_bias(_as_matrix(rows), bias, relu), rows.shape)


def fuses(rows: Tensor, aggr: str) -> bool:
    """Whether `aggregate` takes these rows in one pass."""
    return aggr not in ("min", "max") and rows.ndim == 2 and takes_own_kernels()


def aggregate(
    rows: Tensor,
    graph: Any,
    transposed: Transposed,
    aggr: str,
    weight: Tensor | None = None,
    addend: Tensor | None = None,
    bias: Tensor | None = None,
    eps: Tensor | None = None,
    relu: bool = False,
) -> Tensor:
    """`spmm_csr(rows) + addend + bias + (1 + eps) * rows`, and then a ReLU. Only where it `fuses` is there an `eps`."""
    if not fuses(rows, aggr):
        out = add_bias(spmm_csr(rows, graph.indptr, graph.indices, weight, aggr, transposed), bias)
        return add_bias(out if addend is None else add(out, addend), None, relu)
    t_indptr, t_indices, t_perm = split_transposed("spmm_csr", transposed, weight)
    return routes.spmm_add(
        "spmm_csr", rows, graph.indptr, graph.indices, weight, t_indptr, t_indices, t_perm,
        _like(addend, rows), _like(eps, rows), _like(bias, rows), reduce=MEAN if aggr == "mean" else SUM, relu=relu,
    )  # fmt: skip
