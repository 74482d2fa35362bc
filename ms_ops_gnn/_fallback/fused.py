"""The fused ops, unfused: each builds a row per edge. MindSpore's gradients need no transposed graph."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, ops

from .._enums import EDGE, EDGE_ADD, EDGE_DOT, EDGE_SUB, ROW, SOFTMAX, SUM
from .._tensors._dtypes import float_type
from .._tensors._shapes import is_empty
from .products import by_head, edge_product, leaky_relu
from .reductions import reduce_rows
from .segments import clear_outside, from_rows, spread, to_rows
from .statistics import exponential_statistic
from .structure import edge_ids
from .tensors import filled


def spmm(x: Tensor, indptr: Tensor, indices: Tensor, weight: Tensor | None, reduce: int, caller: str) -> Any:
    return edge_product(caller, indptr, indices, weight, None, x, reduce=reduce, dtype=float_type(x))


def sddmm(a: Tensor, b: Tensor, indptr: Tensor, indices: Tensor, op: int, caller: str) -> Tensor:
    factor, own = (None, a) if op in (EDGE_ADD, EDGE_SUB) else (a, None)
    rank, subtract, dtype = -1 if op == EDGE_DOT else None, op == EDGE_SUB, float_type(a)
    return edge_product(
        caller, indptr, indices, factor, own, b, factor_by=ROW, subtract=subtract, target=EDGE, rank=rank, dtype=dtype
    )[0]


def gat_attention(
    x: Tensor,
    score_src: Tensor,
    score_dst: Tensor,
    indptr: Tensor,
    indices: Tensor,
    edge_scale: Tensor | None,
    negative_slope: float,
    caller: str,
) -> Tensor:
    rows = indptr.shape[0] - 1
    row, col = edge_ids(caller, indptr, indices, x.shape[0])
    shape = (rows,) + x.shape[1:]
    if is_empty(shape):
        return ops.depend(filled(shape, 0, x.dtype), col)
    score = spread(to_rows(score_dst, 0), row) + spread(to_rows(score_src, 0), col)
    score = leaky_relu(score, negative_slope)
    attention = exponential_statistic(score, row, rows, SOFTMAX)
    if edge_scale is not None:
        attention = attention * clear_outside(to_rows(edge_scale, 0), row, rows)
    out = reduce_rows(by_head(ops.mul, spread(to_rows(x, 0), col), attention), row, rows, None, SUM)[0]
    return from_rows(out, shape, 0, x.dtype)
