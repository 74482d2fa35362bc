"""Edges in CSR form, a row per target node.

They are a plain tuple because MindSpore's compiler hands any class built inside a graph back to Python, and its
gradient is then zero.
"""

from __future__ import annotations

from typing import Optional

from mindspore import Tensor, float32, ops

from ms_ops_gnn import coo_to_csr, ptr2ind, sddmm_csr, segment_max_csr, segment_sum_csr

# indptr, each edge's source, its weight, and the transposed graph.
Edges = tuple[Tensor, Tensor, Optional[Tensor], Optional[tuple[Tensor, Tensor, Tensor]]]


def from_edge_index(caller: str, edge_index: Tensor, num_targets: int, weight: Tensor | None) -> Edges:
    if not isinstance(edge_index, Tensor):
        raise TypeError(f"{caller}: edge_index must be a Tensor, not {type(edge_index)}")
    if edge_index.ndim != 2 or edge_index.shape[0] != 2:
        raise ValueError(f"{caller}: edge_index must have shape [2, edges], not {edge_index.shape}")
    indptr, indices, perm = coo_to_csr(edge_index[1], edge_index[0], num_targets)
    if weight is None:
        return indptr, indices, None, None
    if weight.ndim != 1 or weight.shape[0] != edge_index.shape[1]:
        raise ValueError(f"{caller}: edge_weight has shape {weight.shape}, but there are {edge_index.shape[1]} edges")
    return indptr, indices, ops.gather(weight, perm, 0), None


def _count_from_one(like: Tensor) -> Tensor:
    """`ops.arange` does not compile for a dynamic length."""
    return ops.cumsum(ops.ones_like(like), 0)


def with_self_loops(edges: Edges, num_sources: int, fill: float) -> Edges:
    """Gives each node exactly one loop. A loop that was there keeps its weight; a new one gets `fill`."""
    indptr, indices, weight, _ = edges
    rows, count = indptr.shape[0] - 1, indices.shape[0]
    row, nodes = ptr2ind(indptr, count), _count_from_one(indptr[1:])[:num_sources] - 1
    is_loop = ops.logical_and(row == indices, row < num_sources)
    # Old loops move to an extra row, which is then cut off, so that no shape depends on the data.
    row = ops.cat((ops.select(is_loop, ops.zeros_like(row) + rows, row), nodes))
    new_indptr, new_indices, perm = coo_to_csr(row, ops.cat((indices, nodes)), rows + 1)
    if weight is None and fill == 1:
        return new_indptr[:-1], new_indices, None, None
    if weight is None:
        weight = ops.ones(indices.shape, float32)
    place = _count_from_one(indices)
    last_loop = segment_max_csr(ops.select(is_loop, place, ops.zeros_like(place)), indptr)[:num_sources]
    loop_weight = ops.gather(ops.cat((ops.full((1,), fill, dtype=weight.dtype), weight)), last_loop, 0)
    return new_indptr[:-1], new_indices, ops.gather(ops.cat((weight, loop_weight)), perm, 0), None


def normalized(edges: Edges) -> Edges:
    """Divides each weight by the square root of both ends' in-degrees. A node of degree 0 sends nothing."""
    indptr, indices, weight, transposed = edges
    if weight is None:
        weight = ops.ones(indices.shape, float32)
    degree = segment_sum_csr(weight, indptr).reshape(-1, 1)
    isolated = ops.cast(degree == 0, degree.dtype)
    scale = ops.rsqrt(degree + isolated) - isolated
    both_ends = sddmm_csr(scale, scale, indptr, indices, transposed=transposed)
    return indptr, indices, ops.mul(weight, both_ends), transposed
