"""Random parts of a graph."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from mindspore import Tensor, ops

from .. import _C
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


def _as_list(values: Any) -> Any:
    return values.tolist() if isinstance(values, np.ndarray) else values


def checked_fanouts(caller: str, num_neighbors: Any, name: str = "num_neighbors") -> tuple[int, ...]:
    fanouts = _as_list(num_neighbors)
    if not isinstance(fanouts, (tuple, list)):
        raise TypeError(f"{caller}: {name} must be a list with an int for each hop, got {num_neighbors!r}")
    for hop, fanout in enumerate(fanouts):
        if isinstance(fanout, bool) or not isinstance(fanout, (int, np.integer)):
            raise TypeError(f"{caller}: {name}[{hop}] must be an int, and constant in a graph; got {fanout!r}")
        if not -(2**63) < fanout < 2**63:
            raise ValueError(f"{caller}: {name}[{hop}] = {fanout} is not a 64-bit integer")
    return tuple(map(operator.index, fanouts))


def _typed_fanouts(caller: str, num_neighbors: Any) -> tuple[tuple[int, ...], int]:
    """The fan-outs of all hops in a row, and the number of types: 0 if no hop has a list."""
    hops = _as_list(num_neighbors)
    lists = {
        hop: checked_fanouts(caller, fanouts, f"num_neighbors[{hop}]")
        for hop, fanouts in enumerate(hops if isinstance(hops, (tuple, list)) else ())
        if isinstance(_as_list(fanouts), (tuple, list))
    }
    if not lists:
        return checked_fanouts(caller, num_neighbors), 0
    lengths = [len(fanouts) for fanouts in lists.values()]
    if not 0 < min(lengths) == max(lengths):
        raise ValueError(f"{caller}: each list in num_neighbors needs a fan-out for every type, got lengths {lengths}")
    ints = checked_fanouts(caller, [0 if hop in lists else fanout for hop, fanout in enumerate(hops)])
    return sum((lists.get(hop, (fanout,) * lengths[0]) for hop, fanout in enumerate(ints)), ()), lengths[0]


def _takes_last(caller: str, strategy: Any) -> bool:
    if not isinstance(strategy, str) or strategy not in ("uniform", "last"):
        raise ValueError(f"{caller}: unknown temporal_strategy {strategy!r}; expected one of uniform, last")
    return strategy == "last"


@ops.constexpr(reuse_result=False)
def _to_options(caller: str, num_neighbors: Any, strategy: Any) -> tuple[tuple[int, ...], int, bool]:
    return *_typed_fanouts(caller, num_neighbors), _takes_last(caller, strategy)


def neighbor_sample(
    indptr: Tensor,
    indices: Tensor,
    seeds: Tensor,
    num_neighbors: Sequence[int | Sequence[int]],
    replace: bool = False,
    weight: Tensor | None = None,
    seed: Seed = None,
    size: Size | tuple[int, int] = None,
    disjoint: bool = False,
    edge_time: Tensor | None = None,
    node_time: Tensor | None = None,
    seed_time: Tensor | None = None,
    temporal_strategy: str = "uniform",
    edge_type: Tensor | None = None,
    exclude: Tensor | None = None,
) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor, Tensor]:
    """Samples the subgraph around `seeds`, hop by hop, and numbers its nodes. Each node is expanded once.

    Returns (row, col, node_id, edge_id, nodes_per_hop, edges_per_hop), as pyg-lib does. `node_id` is the seeds and then
    the other nodes as they were met. Edge k is `edge_id[k]`, from row `node_id[row[k]]` to `node_id[col[k]]`.

    Args:
        indptr: The graph's offsets, with a row for every node.
        indices: The graph's neighbours. Each row is sorted by type, if there are types, and then by time.
        seeds: Nodes to start from, 1-D. They are distinct, unless `disjoint`.
        num_neighbors: For each hop, how many edges to draw from each node that is new; -1 takes all. With `edge_type`,
            that many of each type, or a list with a number for each type.
        replace: Whether an edge may be drawn again.
        weight: One float for each edge, to which its chance is proportional. One of 0 is never drawn.
        seed: An int or a one-element integer Tensor. None draws afresh on every call.
        size: (nodes, edges), fixed lengths for `node_id` and for `row`, `col` and `edge_id`, which then end in -1.
            One number stands for both.
        disjoint: Gives each seed a subgraph of its own. `node_id` is then `[N, 2]`: the seed's position, and the node.
        edge_time: A time for each edge. A subgraph has no edge that is later than its seed. Needs `disjoint`.
        node_time: A time for each node instead, which the edges to it have.
        seed_time: A time for each seed. With `node_time` it defaults to `node_time[seeds]`.
        temporal_strategy: "uniform" draws among the edges that are early enough, and "last" takes the latest.
        edge_type: An integer from 0 for each edge.
        exclude: Distinct positions in `indices`, ascending. The sample is drawn as if the graph lacked those edges.
    """
    caller = "neighbor_sample"
    if not isinstance(size, (tuple, list)):
        nodes = edges = checked_size(caller, "size", size)
    elif len(size) == 2:
        nodes, edges = required_size(caller, "size[0]", size[0]), required_size(caller, "size[1]", size[1])
    else:
        raise TypeError(f"{caller}: size must be an int or a pair, (nodes, edges), got {size}")
    fanouts, num_types, takes_last = _to_options(caller, num_neighbors, temporal_strategy)
    return routes.selective_sample(
        caller,
        indptr,
        indices,
        seeds,
        seed_tensor(caller, seed),
        weight,
        edge_type,
        edge_time,
        node_time,
        seed_time,
        exclude,
        fanouts,
        num_types,
        nodes,
        edges,
        replace=to_flag(caller, "replace", replace),
        disjoint=to_flag(caller, "disjoint", disjoint),
        takes_last=takes_last,
    )


def sample_arrays(
    caller: str,
    indptr: np.ndarray,
    indices: np.ndarray,
    seeds: np.ndarray,
    num_neighbors: Any,
    seed: int,
    *,
    replace: bool = False,
    weight: np.ndarray | None = None,
    hubs: Any = None,
    disjoint: bool = False,
    temporal_strategy: str = "uniform",
    edge_time: np.ndarray | None = None,
    node_time: np.ndarray | None = None,
    seed_time: np.ndarray | None = None,
    edge_type: np.ndarray | None = None,
    exclude: np.ndarray | None = None,
) -> list[np.ndarray]:
    """`neighbor_sample` on dense NumPy arrays, for the loaders. It runs without MindSpore, and copies no array."""
    fanouts, num_types = _typed_fanouts(caller, num_neighbors)
    options = {"num_types": num_types, "disjoint": disjoint, "takes_last": _takes_last(caller, temporal_strategy)}
    times = {"edge_time": edge_time, "node_time": node_time, "seed_time": seed_time}
    arguments = indptr, indices, seeds, seed, weight, fanouts, replace, hubs, caller
    return _C.sample_arrays(*arguments, edge_type=edge_type, exclude=exclude, **times, **options)
