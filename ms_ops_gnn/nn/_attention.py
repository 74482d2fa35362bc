"""What the attention layers share."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, nn

from ms_ops_gnn import _stock, csr_transpose, gather_rows, ptr2ind, scatter_sum, segment_mean_csr
from ms_ops_gnn.nn._arguments import to_size
from ms_ops_gnn.nn._dense import reshape, restored, to_dtype
from ms_ops_gnn.nn._edges import Edges, edge_list


def to_dropout(caller: str, chance: float) -> nn.Dropout | None:
    if not 0 <= chance < 1:
        raise ValueError(f"{caller}: dropout must be at least 0 and below 1, not {chance}")
    return nn.Dropout(p=float(chance)) if chance else None


def to_edge_dim(caller: str, edge_dim: int | None) -> int | None:
    return None if edge_dim is None else to_size(caller, "edge_dim", edge_dim)


def check_edge_dim(caller: str, edge_dim: int | None, edge_attr: Tensor | None) -> None:
    """A Graph's edge_attr may be meant for other layers, but one that is passed to this layer is meant for it."""
    if edge_dim is None and edge_attr is not None:
        raise ValueError(f"{caller}: edge_attr was given, but the layer was built without edge_dim")


def dropout_scale(dropout: Any, is_training: bool, edges: Edges, values: Tensor) -> Tensor | None:
    """The `edge_scale` for `values`, which are [N, H, F]."""
    if dropout is None or not is_training:
        return None
    return to_dtype(_stock.dropout_scale(dropout, (edges[1].shape[0], values.shape[1]), values.dtype), values.dtype)


def by_head(rows: Tensor, heads: int) -> Tensor:
    return reshape(rows, (rows.shape[0], heads, rows.shape[1] // heads))


def joined(out: Tensor, concat: bool) -> Tensor:
    targets, heads, width = out.shape
    if concat or heads == 1:
        return reshape(out, (targets, heads * width))
    return segment_mean_csr(reshape(out, (targets * heads, width)), _stock.arange(0, targets + 1) * heads)


def listed_weights(edges: Edges, weights: Tensor, dtype: Any) -> tuple[Tensor, Tensor]:
    """(edge_index, weights) in the caller's order. Replaced loops are left out, unless there is padding."""
    indptr, indices, perm = edges[0], edges[1], edges[2]
    count = indices.shape[0]
    edge_index, weights = edge_list(indptr, indices, perm), scatter_sum(weights, perm, 0, None, count)
    if edges[6] and not edges[7]:
        # As columns, the numbers of the edges within indptr have one entry each, and the others have none.
        kept = ptr2ind(csr_transpose(indptr, perm, count)[0])
        edge_index, weights = gather_rows(edge_index, kept, 1), gather_rows(weights, kept)
    return edge_index, restored(weights, dtype)
