"""Aggregates a `message` that is `x_j` times a weight, with no row of features for each edge.

The layer's own `message` computes the weight: it is called with a single 1 in place of `x_j`. So all its other work,
its dtypes and its broadcasting are what they would have been.
"""

from __future__ import annotations

from functools import cache
from typing import Any

import mindspore as ms
from mindspore import Tensor, ops

from ms_ops_gnn import gather_rows, spmm_csr
from ms_ops_gnn._functions import products
from ms_ops_gnn._tensors import _stock
from ms_ops_gnn._tensors._compiling import is_compiling
from ms_ops_gnn._tensors._dtypes import to_dtype
from ms_ops_gnn._tensors._shapes import differ, shape_of
from ms_ops_gnn.nn._edge_features import edge_list
from ms_ops_gnn.nn._graph import as_graph
from ms_ops_gnn.nn._lifting import Call, edge_count, may_equal
from ms_ops_gnn.utils._steps import line


@ops.constexpr(reuse_result=False)
def _is_one(weight: Tensor) -> bool:
    return weight.size == 1 and float(weight.float().asnumpy().item()) == 1


def is_unit(weight: Tensor, one: Tensor) -> bool:
    if not is_compiling():
        return weight is one
    return ops.isconstant(weight) and weight.dtype == one.dtype and weight.ndim == one.ndim and _is_one(weight)


def _is_single(length: Any) -> bool:
    return ops.isconstant(length) and length == 1


@ops.constexpr
@cache
def _orders(rank: int, axis: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The transposition that puts `axis` first, and its inverse."""
    order = (axis, *(other for other in range(rank) if other != axis))
    return order, tuple(map(order.index, range(rank)))


def varying_axes(call: Call, x: Tensor, weight: Tensor) -> int | None:
    """Along how many of the axes of `x` besides the nodes' the weight varies. None unless those come first."""
    if weight.ndim != x.ndim:
        return None
    axis, varying, has_ended = call[4] % x.ndim, 0, False
    for other in _orders(x.ndim, axis)[0][1:]:
        if _is_single(weight.shape[other]):
            has_ended = True
        elif has_ended or not may_equal(weight.shape[other], x.shape[other]):
            return None
        else:
            varying += 1
    is_shared = varying == 0 and _is_single(weight.shape[axis])
    return varying if is_shared or may_equal(weight.shape[axis], edge_count(call)) else None


def check_broadcast(call: Call, rows: Tensor, weight: Tensor) -> None:
    for axis in range(1, min(rows.ndim, weight.ndim) + 1):
        one, other = rows.shape[-axis], weight.shape[-axis]
        if differ(one, other) and one != 1 and other != 1:
            raise ValueError(
                f"{call[0]}: message multiplies the edges' rows, of shape {rows.shape}, by a weight of shape "
                f"{weight.shape}. For one number an edge, write weight.view(-1, 1)"
            )


def _product(lengths: tuple[Any, ...]) -> Any:
    total = 1
    for length in lengths:
        total = total * length
    return total


def _multiplied(call: Call, counts: Any, x: Tensor, weight: Tensor | None, reduce: str, is_sorted: bool) -> Tensor:
    caller, edge_index, graph, i, _, _ = call
    if i == 0:
        listed = edge_list(graph) if graph is not None and graph.has_loops else edge_index
        is_padded = graph is not None and (graph.is_padded or graph.has_loops)
        edges = line(listed, 0, caller), line(listed, 1, caller), None, None, None, None, False, is_padded
        return products.aggregate(caller, edges, x, weight, counts[0], reduce, "mul")
    graph = as_graph(caller, edge_index if graph is None else graph, x.shape[0], counts[1])
    if weight is None or is_sorted:
        return spmm_csr(x, graph.indptr, graph.indices, weight, reduce, graph.sound_transposed)
    if weight.ndim == x.ndim:
        return spmm_csr(x, graph.indptr, graph.indices, weight, reduce, graph.sound_transposed, "mul", graph.perm)
    return spmm_csr(x, graph.indptr, graph.indices, gather_rows(weight, graph.perm), reduce, graph.sound_transposed)


def aggregate_scaled(
    call: Call, counts: Any, x: Tensor, weight: Tensor | None, varying: int, reduce: str, is_sorted: bool
) -> Tensor:
    """`weight` is in the caller's order, or if `is_sorted` in the Graph's."""
    axis, count = call[4] % x.ndim, edge_count(call)
    there, back = _orders(x.ndim, axis)
    rows = x if axis == 0 else ops.transpose(x, there)
    widths = rows.shape[1:]
    heads = (_product(widths[:varying]),) if varying > 0 else ()
    if weight is not None:
        rows, weight = (
            to_dtype(rows, weight.dtype),
            weight if axis == 0 or varying == 0 else ops.transpose(weight, there),
        )
        if varying == 0 and _is_single(_product(shape_of(weight))):
            weight = gather_rows(ops.reshape(weight, (1,)), _stock.full((count,), 0, ms.int32))
        else:
            weight = ops.reshape(weight, (count,) + heads)
    flat = heads if 0 < varying == len(widths) else heads + (_product(widths[varying:]),)
    is_flat = len(flat) == len(widths)
    rows = rows if is_flat else ops.reshape(rows, (rows.shape[0],) + flat)
    out = _multiplied(call, counts, rows, weight, reduce, is_sorted)
    out = out if is_flat else ops.reshape(out, (out.shape[0],) + widths)
    return out if axis == 0 else ops.transpose(out, back)
