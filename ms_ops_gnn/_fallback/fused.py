"""The fused ops, unfused: each builds a row per edge. MindSpore's gradients need no transposed graph."""

from __future__ import annotations

from mindspore import Tensor, ops

from .._enums import EDGE_ADD, EDGE_DOT, EDGE_SUB, SOFTMAX, SUM
from .._shapes import is_empty
from .products import by_head, leaky_relu, sum_groups
from .reductions import reduce_rows
from .segments import clear_outside, from_rows, spread, to_rows
from .statistics import exponential_statistic
from .structure import edge_ids
from .tensors import filled


def spmm(
    x: Tensor,
    indptr: Tensor,
    indices: Tensor,
    weight: Tensor | None,
    t_indptr: Tensor | None,
    t_indices: Tensor | None,
    t_perm: Tensor | None,
    transpose_to: None,
    reduce: int,
    with_arg: bool,
    caller: str,
) -> tuple[Tensor, Tensor]:
    rows = indptr.shape[0] - 1
    row, col = edge_ids(caller, indptr, indices, x.shape[0])
    shape = (rows,) + x.shape[1:]
    if is_empty(shape):
        return ops.depend(filled(shape, 0, x.dtype), col), filled(shape if with_arg else (0,), 0, indptr.dtype)
    messages = spread(to_rows(x, 0), col)
    if weight is not None:
        messages = by_head(ops.mul, messages, clear_outside(to_rows(weight, 0), row, rows))
    out, arg = reduce_rows(messages, row, rows, None, reduce)
    arg = from_rows(arg, shape, 0, indptr.dtype) if with_arg else filled((0,), 0, indptr.dtype)
    return from_rows(out, shape, 0, x.dtype), arg


def sddmm(
    a: Tensor,
    b: Tensor,
    indptr: Tensor,
    indices: Tensor,
    edge_scale: None,
    t_indptr: Tensor | None,
    t_indices: Tensor | None,
    t_perm: Tensor | None,
    op: int,
    negative_slope: float,
    caller: str,
) -> Tensor:
    row, col = edge_ids(caller, indptr, indices, b.shape[0])
    shape = indices.shape + (a.shape[1:-1] if op == EDGE_DOT else a.shape[1:])
    if is_empty(shape + a.shape[1:]):
        return ops.depend(filled(shape, 0, a.dtype), col)
    left, right = spread(to_rows(a, 0), row), spread(to_rows(b, 0), col)
    out = left + right if op == EDGE_ADD else left - right if op == EDGE_SUB else left * right
    if op == EDGE_DOT:
        out = sum_groups(out, a.shape[-1])
    return from_rows(out, shape, 0, a.dtype)


def gat_attention(
    x: Tensor,
    score_src: Tensor,
    score_dst: Tensor,
    indptr: Tensor,
    indices: Tensor,
    edge_scale: Tensor | None,
    t_indptr: Tensor | None,
    t_indices: Tensor | None,
    t_perm: Tensor | None,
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
