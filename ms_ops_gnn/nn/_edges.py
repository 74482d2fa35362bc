"""Edges as a list, and in CSR form with a row per target node.

They are plain tuples because MindSpore's compiler hands any class built inside a graph back to Python, and its
gradient is then zero.
"""

from __future__ import annotations

from typing import Any, Optional

import mindspore as ms
from mindspore import Tensor, ops

from ms_ops_gnn import _stock, coo_to_csr, ptr2ind, scatter_max, sddmm_csr, segment_sum_csr
from ms_ops_gnn._functions.arguments import INDEX_DTYPES
from ms_ops_gnn.nn import _checked
from ms_ops_gnn.nn._arguments import differ
from ms_ops_gnn.nn._dense import reshape, to_dtype

# Each edge's source, target and weight.
EdgeList = tuple[Tensor, Tensor, Optional[Tensor]]
# indptr, each edge's source, its weight, and the transposed graph.
Edges = tuple[Tensor, Tensor, Optional[Tensor], Optional[tuple[Tensor, Tensor, Tensor]]]


def weight_dtype(dtype: Any) -> Any:
    """A hub's degree does not fit a half type."""
    return dtype if dtype == ms.float64 else ms.float32


def _listed_weight(caller: str, weight: Tensor, count: int) -> Tensor:
    if not isinstance(weight, Tensor):
        raise TypeError(f"{caller}: edge_weight must be a Tensor, not {type(weight)}")
    if weight.ndim not in (1, 2) or differ(weight.shape[0], count) or (weight.ndim == 2 and differ(weight.shape[1], 1)):
        raise ValueError(f"{caller}: edge_weight has shape {weight.shape}, but there are {count} edges")
    weight = to_dtype(weight, weight_dtype(weight.dtype))
    if weight.ndim == 1 and ops.isconstant(weight.shape[0] + count):
        return weight
    return reshape(weight, (count,))


def _ends(edge_index: Tensor, row: int, nodes: int, words: str) -> Tensor:
    """`edge_index[row]`, checked. A stock slice of no edges fails in a graph."""
    ends = _stock.take(edge_index, _stock.arange(row, row + 1))
    return _checked.below(ops.reshape(ends, edge_index.shape[1:]), nodes, words)


def from_edge_index(caller: str, edge_index: Tensor, sources: int, targets: int, weight: Tensor | None) -> EdgeList:
    if not isinstance(edge_index, Tensor):
        raise TypeError(f"{caller}: edge_index must be a Tensor, not {type(edge_index)}")
    if edge_index.dtype not in INDEX_DTYPES:
        raise TypeError(f"{caller}: edge_index must be int32 or int64, not {edge_index.dtype}")
    if edge_index.ndim != 2 or differ(edge_index.shape[0], 2):
        raise ValueError(f"{caller}: edge_index must have shape [2, edges], not {edge_index.shape}")
    return (
        _ends(edge_index, 0, sources, caller + ": edge_index[0, {}] = {}"),
        _ends(edge_index, 1, targets, caller + ": edge_index[1, {}] = {}"),
        None if weight is None else _listed_weight(caller, weight, edge_index.shape[1]),
    )


def to_list(edges: Edges) -> EdgeList:
    indptr, indices, weight, _ = edges
    return indices, ptr2ind(indptr, indices.shape[0]), weight


def to_csr(edges: EdgeList, targets: int) -> Edges:
    source, target, weight = edges
    indptr, indices, perm = coo_to_csr(target, source, targets)
    return indptr, indices, None if weight is None else _stock.take(weight, perm), None


def with_self_loops(edges: EdgeList, sources: int, targets: int, fill: float) -> Edges:
    """Gives each node exactly one loop. A loop that was there keeps its weight; a new one gets `fill`."""
    source, target, weight = edges
    # The smaller of the two: `min` of open lengths would run as Python.
    count, looped = source.shape[0], sources - (sources - targets) * (sources > targets)
    nodes, is_loop = _stock.arange(0, looped, source.dtype), ops.cast(source == target, source.dtype)
    if weight is None and fill != 1:
        weight = ops.ones((count,), ms.float32)
    if weight is not None:
        last_loop = scatter_max(_stock.arange(1, count + 1, source.dtype) * is_loop, target, dim_size=targets)
        choices = _stock.cat(_stock.full((1,), fill, weight.dtype), weight)
        weight = _stock.cat(weight, _stock.take(choices, _stock.take(last_loop, nodes)))
    # Old loops move to an extra row, which is then cut off, so that no shape depends on the data.
    target = target + is_loop * (ops.scalar_to_tensor(targets, target.dtype) - target)
    indptr, indices, weight, _ = to_csr((_stock.cat(source, nodes), _stock.cat(target, nodes), weight), targets + 1)
    return _stock.narrow(indptr, 0, targets + 1), indices, weight, None


def normalized(caller: str, edges: Edges, dtype: Any) -> Edges:
    """Divides each weight by the square root of both ends' in-degrees. A node of degree 0 sends nothing."""
    indptr, indices, weight, transposed = edges
    scaled = ops.ones(indices.shape, dtype) if weight is None else to_dtype(weight, dtype)
    degree = segment_sum_csr(scaled, indptr)
    ones = ops.ones(degree.shape, dtype)
    if weight is not None:
        # As an index into a table of one 1, a negative degree is -1.
        sign = -ops.cast(ops.less(degree, ops.zeros(degree.shape, dtype)), ms.int32)
        ones = _checked.take(ops.ones((1,), dtype), sign, caller + ": the weighted degree of node {}")
    has_edges = degree != 0
    scale = _stock.rsqrt(ops.select(has_edges, degree, ones)) * ops.cast(has_edges, dtype)
    scale = reshape(scale, (degree.shape[0], 1))
    both_ends = sddmm_csr(scale, scale, indptr, indices, transposed=transposed)
    return indptr, indices, both_ends if weight is None else scaled * both_ends, transposed
