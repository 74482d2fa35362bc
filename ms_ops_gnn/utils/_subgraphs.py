"""The edges among some of a graph's nodes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import mindspore as ms
from mindspore import Tensor, ops

from .._enums import MAX
from .._functions.arguments import Size, to_flag
from .._functions.search import _neighbors_first
from .._tensors import _stock
from .._tensors._compiling import is_compiling
from .._tensors._dtypes import to_dtype
from . import _on_host
from ._arguments import as_index, check_edge_index, ends, per_edge, to_count, to_index, to_optional_size
from ._padding import entries_at, is_padded, kept_positions, layout_of, rows_at, true_first
from ._steps import implied_size, join, last_from_one, less_one, reduce_rows, true_positions


def _node_count(caller: str, edge_index: Tensor, nodes: Tensor, num_nodes: Size) -> Any:
    if num_nodes is not None:
        return to_optional_size(caller, "num_nodes", num_nodes)
    return ops.maximum(implied_size(edge_index, None), implied_size(nodes, None))


def _are_inside(caller: str, labels: Tensor, row: Tensor, col: Tensor, padded: bool) -> Tensor:
    """`labels` has each node's place in the subgraph, counted from 1, or 0."""
    return ops.logical_and(rows_at(labels, row, caller, padded) > 0, rows_at(labels, col, caller, padded) > 0)


def _edges_at(caller: str, kept: Tensor, row: Tensor, col: Tensor, labels: Tensor, relabels: bool, padded: bool) -> Any:
    sources, targets = entries_at(row, kept, caller, padded), entries_at(col, kept, caller, padded)
    if not relabels:
        return join(sources, targets)
    places = less_one(to_dtype(labels, row.dtype))
    return join(entries_at(places, sources, caller, padded), entries_at(places, targets, caller, padded))


def _composed(caller: str, nodes: Tensor, edge_index: Tensor, num_nodes: Size, relabels: bool, padded: bool) -> Any:
    count = _node_count(caller, edge_index, nodes, num_nodes)
    labels = last_from_one(nodes, count, caller + ": subset[{}] = {}", layout_of(padded))
    row, col = ends(caller, edge_index, count, count, padded)
    mask = _are_inside(caller, labels, row, col, padded)
    kept = kept_positions(mask, row.dtype, caller, padded)
    return _edges_at(caller, kept, row, col, labels, relabels, padded), kept, mask


def edges_among(
    caller: str, nodes: Tensor, edge_index: Tensor, edge_attr: Tensor | None, size: Size, relabels: bool, padded: bool
) -> tuple[Tensor, Tensor | None, Tensor]:
    """The edges, their attributes, and their mask."""
    has_attr = edge_attr is not None
    found = None if is_compiling() or padded else _on_host.subgraph(nodes, edge_index, size, relabels, has_attr)
    edges, kept, mask = _composed(caller, nodes, edge_index, size, relabels, padded) if found is None else found
    if not has_attr:
        return edges, None, mask
    return edges, rows_at(per_edge(caller, "edge_attr", edge_attr, edge_index), kept, caller, padded), mask


def subgraph(
    subset: Tensor | Sequence[int],
    edge_index: Tensor,
    edge_attr: Tensor | None = None,
    relabel_nodes: bool = False,
    num_nodes: Size = None,
    *,
    return_edge_mask: bool = False,
    ignore_negative: bool = False,
) -> Any:
    """The edges with both ends in `subset`, in their order. Returns (edge_index, edge_attr).

    Args:
        subset: Node numbers, or a bool for each node.
        edge_index: `[2, E]`.
        edge_attr: `[E, ...]`, or None.
        relabel_nodes: Whether each end becomes its node's place in `subset`.
        num_nodes: By default the largest number + 1. Bools decide it themselves.
        return_edge_mask: Whether a third result says which edges were kept.
        ignore_negative: Whether negative ends and nodes are padding. An edge that is left out then becomes -1.
    """
    caller = "subgraph"
    edge_index = as_index(edge_index)
    check_edge_index(caller, edge_index)
    if isinstance(subset, Tensor) and subset.dtype == ms.bool_:
        if subset.ndim != 1:
            raise ValueError(f"{caller}: subset must have 1 axis, not shape {subset.shape}")
        nodes, num_nodes = true_positions(subset, edge_index.dtype, caller), subset.shape[0]
    else:
        nodes = to_index(caller, "subset", subset)
    relabels, padded = to_flag(caller, "relabel_nodes", relabel_nodes), is_padded(caller, ignore_negative)
    edges, attr, mask = edges_among(caller, nodes, edge_index, edge_attr, num_nodes, relabels, padded)
    return (edges, attr, mask) if to_flag(caller, "return_edge_mask", return_edge_mask) else (edges, attr)


def k_hop_subgraph(
    node_idx: int | Sequence[int] | Tensor,
    num_hops: int,
    edge_index: Tensor,
    relabel_nodes: bool = False,
    num_nodes: Size = None,
    flow: str = "source_to_target",
    directed: bool = False,
    ignore_negative: bool = False,
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The nodes whose messages reach `node_idx` within `num_hops` steps, and the edges among them.

    Args:
        node_idx: The nodes in the middle.
        num_hops: Each takes one pass over all edges.
        edge_index: `[2, E]`.
        relabel_nodes: Whether each end becomes its node's place in the first result.
        num_nodes: By default the largest number + 1.
        flow: Which way messages go along `edge_index`.
        directed: Whether to keep only the edges that those messages take.
        ignore_negative: As for :func:`subgraph`. The nodes then end in -1, to `num_nodes` entries.

    Returns:
        The nodes, sorted; their edge_index; the places of `node_idx` among them; and a bool for each of the E edges.
    """
    caller = "k_hop_subgraph"
    edge_index = as_index(edge_index)
    check_edge_index(caller, edge_index)
    seeds = to_index(caller, "node_idx", node_idx)
    hops, from_row = to_count(caller, "num_hops", num_hops), _neighbors_first(caller, flow)
    relabels, is_directed = to_flag(caller, "relabel_nodes", relabel_nodes), to_flag(caller, "directed", directed)
    padded = is_padded(caller, ignore_negative)
    if not (is_compiling() or padded):
        found = _on_host.k_hop_subgraph(seeds, hops, edge_index, num_nodes, relabels, from_row, is_directed)
        if found is not None:
            return found
    count = _node_count(caller, edge_index, seeds, num_nodes)
    row, col = ends(caller, edge_index, count, count, padded)
    senders, receivers = (row, col) if from_row else (col, row)
    words, layout = caller + ": node_idx[{}] = {}", layout_of(padded)
    # Both hold a positive number for yes.
    reached, crossed = last_from_one(seeds, count, words, layout), _stock.zeros_like(row)
    for _ in range(hops):
        crossed = rows_at(reached, receivers, caller, padded)
        reached = reduce_rows(crossed, senders, reached, None, MAX, caller, 0, layout)
    nodes = true_first(reached > 0, row.dtype, caller) if padded else true_positions(reached > 0, row.dtype, caller)
    labels = last_from_one(nodes, count, caller, layout)
    mask = crossed > 0 if is_directed else _are_inside(caller, labels, row, col, padded)
    edges = _edges_at(caller, kept_positions(mask, row.dtype, caller, padded), row, col, labels, relabels, padded)
    return nodes, edges, less_one(rows_at(labels, seeds, words, padded)), mask
