"""Random parts of a graph."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from mindspore import Tensor, ops

from .._generated import routes
from .._tensors._seeds import Seed, seed_tensor
from .arguments import Size, checked_size, required_size, to_flag


def sample_neighbors_csr(
    indptr: Tensor,
    indices: Tensor,
    nodes: Tensor,
    fanout: int | Tensor,
    replace: bool = False,
    weight: Tensor | None = None,
    seed: Seed = None,
    size: Size = None,
) -> tuple[Tensor, Tensor, Tensor]:
    """Draws up to `fanout` edges from the row of each of `nodes`. Returns (indptr, indices, edge_id), a row for each.

    Args:
        indptr: The graph's offsets.
        indices: The graph's neighbours. The result's are `indices[edge_id]`.
        nodes: The rows to draw from, 1-D, in any order. A repeated one is drawn from afresh.
        fanout: How many to draw from each row; -1 takes all.
        replace: Whether an edge may be drawn again. Each row that has edges then gives exactly `fanout`.
        weight: One float for each edge, to which its chance is proportional. One of 0 is never drawn.
        seed: An int or a one-element integer Tensor. None draws afresh on every call.
        size: A fixed length for the last two results, which then end in -1.
    """
    caller = "sample_neighbors_csr"
    count, length = required_size(caller, "fanout", fanout), checked_size(caller, "size", size)
    repeats = to_flag(caller, "replace", replace)
    return routes.sample_neighbors(
        caller, indptr, indices, nodes, seed_tensor(caller, seed), weight, count, length, replace=repeats
    )


def checked_fanouts(caller: str, num_neighbors: Any) -> tuple[int, ...]:
    fanouts = num_neighbors.tolist() if isinstance(num_neighbors, np.ndarray) else num_neighbors
    if not isinstance(fanouts, (tuple, list)):
        raise TypeError(f"{caller}: num_neighbors must be a list with an int for each hop, got {num_neighbors!r}")
    for hop, fanout in enumerate(fanouts):
        if isinstance(fanout, bool) or not isinstance(fanout, (int, np.integer)):
            raise TypeError(f"{caller}: num_neighbors[{hop}] must be an int, and constant in a graph; got {fanout!r}")
        if not -(2**63) < fanout < 2**63:
            raise ValueError(f"{caller}: num_neighbors[{hop}] = {fanout} is not a 64-bit integer")
    return tuple(map(operator.index, fanouts))


@ops.constexpr(reuse_result=False)
def _to_fanouts(caller: str, num_neighbors: Any) -> tuple[int, ...]:
    return checked_fanouts(caller, num_neighbors)


def neighbor_sample(
    indptr: Tensor,
    indices: Tensor,
    seeds: Tensor,
    num_neighbors: Sequence[int],
    replace: bool = False,
    weight: Tensor | None = None,
    seed: Seed = None,
    size: Size | tuple[int, int] = None,
) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor, Tensor]:
    """Samples the subgraph around `seeds`, hop by hop, and numbers its nodes. Each node is expanded once.

    Returns (row, col, node_id, edge_id, nodes_per_hop, edges_per_hop), as pyg-lib does. `node_id` is the seeds and then
    the other nodes as they were met. Edge k is `edge_id[k]`, from row `node_id[row[k]]` to `node_id[col[k]]`.

    Args:
        indptr: The graph's offsets, with a row for every node.
        indices: The graph's neighbours.
        seeds: Distinct nodes to start from, 1-D.
        num_neighbors: For each hop, how many edges to draw from each node that is new; -1 takes all.
        replace: Whether an edge may be drawn again.
        weight: One float for each edge, to which its chance is proportional. One of 0 is never drawn.
        seed: An int or a one-element integer Tensor. None draws afresh on every call.
        size: (nodes, edges), fixed lengths for `node_id` and for `row`, `col` and `edge_id`, which then end in -1.
            One number stands for both.
    """
    caller = "neighbor_sample"
    if not isinstance(size, (tuple, list)):
        nodes = edges = checked_size(caller, "size", size)
    elif len(size) == 2:
        nodes, edges = required_size(caller, "size[0]", size[0]), required_size(caller, "size[1]", size[1])
    else:
        raise TypeError(f"{caller}: size must be an int or a pair, (nodes, edges), got {size}")
    fanouts, repeats = _to_fanouts(caller, num_neighbors), to_flag(caller, "replace", replace)
    return routes.neighbor_sample(
        caller, indptr, indices, seeds, seed_tensor(caller, seed), weight, fanouts, nodes, edges, replace=repeats
    )
