"""The edges among some of a graph's nodes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import mindspore as ms
from mindspore import Tensor, ops

from .._enums import MAX, SCATTER
from .._functions.arguments import Size, to_flag
from .._functions.search import _neighbors_first
from .._tensors import _stock
from .._tensors._compiling import is_compiling
from .._tensors._dtypes import to_dtype
from . import _on_host
from ._arguments import as_index, check_edge_index, ends, per_edge, to_count, to_index, to_optional_size
from ._steps import implied_size, join, last_from_one, less_one, reduce_rows, take, true_positions


def _node_count(caller: str, edge_index: Tensor, nodes: Tensor, num_nodes: Size) -> Any:
    if num_nodes is not None:
        return to_optional_size(caller, "num_nodes", num_nodes)
    return ops.maximum(implied_size(edge_index, None), implied_size(nodes, None))


def _are_inside(caller: str, labels: Tensor, row: Tensor, col: Tensor) -> Tensor:
    """`labels` has each node's place in the subgraph, counted from 1, or 0."""
    return ops.logical_and(take(labels, row, caller) > 0, take(labels, col, caller) > 0)


def _edges_at(caller: str, kept: Tensor, row: Tensor, col: Tensor, labels: Tensor, relabel_nodes: bool) -> Tensor:
    sources, targets = take(row, kept, caller), take(col, kept, caller)
    if not relabel_nodes:
        return join(sources, targets)
    places = less_one(to_dtype(labels, row.dtype))
    return join(take(places, sources, caller), take(places, targets, caller))


def _edges_among(caller: str, nodes: Tensor, edge_index: Tensor, num_nodes: Size, relabel_nodes: bool) -> Any:
    count = _node_count(caller, edge_index, nodes, num_nodes)
    labels = last_from_one(nodes, count, caller + ": subset[{}] = {}")
    row, col = ends(caller, edge_index, count, count)
    mask = _are_inside(caller, labels, row, col)
    kept = true_positions(mask, row.dtype, caller)
    return _edges_at(caller, kept, row, col, labels, relabel_nodes), kept, mask


def subgraph(
    subset: Tensor | Sequence[int],
    edge_index: Tensor,
    edge_attr: Tensor | None = None,
    relabel_nodes: bool = False,
    num_nodes: Size = None,
    *,
    return_edge_mask: bool = False,
) -> Any:
    """The edges with both ends in `subset`, in their order. Returns (edge_index, edge_attr).

    Args:
        subset: Node numbers, or a bool for each node.
        edge_index: `[2, E]`.
        edge_attr: `[E, ...]`, or None.
        relabel_nodes: Whether each end becomes its node's place in `subset`.
        num_nodes: By default the largest number + 1. Bools decide it themselves.
        return_edge_mask: Whether a third result says which edges were kept.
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
    options = num_nodes, to_flag(caller, "relabel_nodes", relabel_nodes)
    found = None if is_compiling() else _on_host.subgraph(nodes, edge_index, *options)
    edges, kept, mask = _edges_among(caller, nodes, edge_index, *options) if found is None else found
    attr = None if edge_attr is None else take(per_edge(caller, "edge_attr", edge_attr, edge_index), kept, caller)
    return (edges, attr, mask) if to_flag(caller, "return_edge_mask", return_edge_mask) else (edges, attr)


def k_hop_subgraph(
    node_idx: int | Sequence[int] | Tensor,
    num_hops: int,
    edge_index: Tensor,
    relabel_nodes: bool = False,
    num_nodes: Size = None,
    flow: str = "source_to_target",
    directed: bool = False,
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

    Returns:
        The nodes, sorted; their edge_index; the places of `node_idx` among them; and a bool for each of the E edges.
    """
    caller = "k_hop_subgraph"
    edge_index = as_index(edge_index)
    check_edge_index(caller, edge_index)
    seeds = to_index(caller, "node_idx", node_idx)
    hops, from_row = to_count(caller, "num_hops", num_hops), _neighbors_first(caller, flow)
    relabels, is_directed = to_flag(caller, "relabel_nodes", relabel_nodes), to_flag(caller, "directed", directed)
    if not is_compiling():
        found = _on_host.k_hop_subgraph(seeds, hops, edge_index, num_nodes, relabels, from_row, is_directed)
        if found is not None:
            return found
    count = _node_count(caller, edge_index, seeds, num_nodes)
    row, col = ends(caller, edge_index, count, count)
    senders, receivers = (row, col) if from_row else (col, row)
    words = caller + ": node_idx[{}] = {}"
    # Both hold a positive number for yes.
    reached, crossed = last_from_one(seeds, count, words), _stock.zeros_like(row)
    for _ in range(hops):
        crossed = take(reached, receivers, caller)
        reached = reduce_rows(crossed, senders, reached, None, MAX, caller, 0, SCATTER)
    nodes = true_positions(reached > 0, row.dtype, caller)
    labels = last_from_one(nodes, count, caller)
    mask = crossed > 0 if is_directed else _are_inside(caller, labels, row, col)
    edges = _edges_at(caller, true_positions(mask, row.dtype, caller), row, col, labels, relabels)
    return nodes, edges, less_one(take(labels, seeds, words)), mask
