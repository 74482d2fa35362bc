"""One large graph as the CPU kernel of `neighbor_sample` reads it, without MindSpore's runtime."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ms_ops_gnn import _C
from ms_ops_gnn._functions.sampling import sample_arrays
from ms_ops_gnn.data._arrays import to_edges, to_times, to_weights
from ms_ops_gnn.data._checks import to_flag
from ms_ops_gnn.data._search import order_of, search

_NO_HUBS: tuple[Any, Any] = None, None


class Nodes(NamedTuple):
    ids: np.ndarray
    per_hop: np.ndarray
    # Each one's seed, where every seed has its own subgraph.
    batch: np.ndarray | None


class Edges(NamedTuple):
    ids: np.ndarray
    per_hop: np.ndarray
    edge_index: np.ndarray


def _dense(values: Any) -> Any:
    """Copies only what the kernel cannot read where it lies."""
    return None if values is None else np.require(np.asarray(values), requirements=("C", "A"))


class Timeline:
    """Counts the edges' distinct times from 1, so that one test of integers serves "before" and "no later than"."""

    def __init__(self, caller: str, times: np.ndarray) -> None:
        self._caller, self._moments = caller, np.unique(times)

    def ranks(self, name: str, times: np.ndarray, is_strict: bool = False) -> np.ndarray:
        """For each time, the last rank that is no later or, strictly, that is earlier."""
        if len(self._moments) == 0:  # No times have no dtype to keep to.
            return np.zeros(len(times), np.int64)
        with np.errstate(all="ignore"):
            alike = times.astype(self._moments.dtype)
            # In float32, 0.7 is earlier than the same time in float64.
            is_changed = (alike.astype(times.dtype) != times) | (alike != times)
        for at in np.flatnonzero(is_changed)[:1]:
            raise TypeError(
                f"{self._caller}: {name}[{at}] = {times[at]} is {times.dtype}, and the {alike.dtype} of edge_time "
                "cannot hold it. Give both in one dtype"
            )
        return search(self._moments, alike, "left" if is_strict else "right")


class SampledGraph:
    """A graph with a row for each target, and how to draw from it.

    Attributes:
        order: For each of `indices`, the caller's number of that edge. None if they are the same.
        timeline: What the kernel's `edge_time` was ranked by. None without times.
    """

    def __init__(
        self, caller: str, indptr: Any, indices: Any, num_neighbors: Sequence[Any], replace: bool, **options: Any
    ) -> None:
        self.caller, self.indptr, self.indices = caller, _dense(indptr), _dense(indices)
        self.num_neighbors, self._replace = num_neighbors, to_flag(caller, "replace", replace)
        self._strategy = options.pop("temporal_strategy", "uniform")
        self._per_edge = {name: _dense(values) for name, values in options.items() if values is not None}
        self.order: np.ndarray | None = None
        self.timeline: Timeline | None = None
        self._last_hubs, none = _NO_HUBS, np.arange(0)
        # For the shape rule's errors, here and not in a worker.
        self.draw(none, 0, None, none if "edge_time" in self._per_edge else None)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_last_hubs": _NO_HUBS}

    def draw(
        self, seeds: np.ndarray, key: int, epoch: Any, seed_time: np.ndarray | None, exclude: np.ndarray | None = None
    ) -> tuple[Nodes, Edges]:
        """The sums of long rows' weights are kept while `epoch` stays the same, since they may change for the next."""
        last = self._last_hubs
        if "weight" in self._per_edge and last[0] != epoch:
            self._last_hubs = last = epoch, _C.Hubs(len(self.indices))
        row, col, node_id, edge_id, nodes_per_hop, edges_per_hop = sample_arrays(
            *(self.caller, self.indptr, self.indices, seeds, self.num_neighbors, key),
            replace=self._replace,
            hubs=last[1],
            disjoint=seed_time is not None,
            seed_time=seed_time,
            temporal_strategy=self._strategy,
            exclude=exclude,
            **self._per_edge,
        )
        batch, node_id = (None, node_id) if seed_time is None else node_id.T.copy()
        edge_id = edge_id if self.order is None else self.order[edge_id]
        return Nodes(node_id, nodes_per_hop, batch), Edges(edge_id, edges_per_hop, np.stack([col, row]))


def sort_graph(
    caller: str,
    edges: np.ndarray,
    num_nodes: int,
    num_neighbors: Sequence[Any],
    replace: bool,
    temporal_strategy: str,
    timeline: Timeline | None,
    **per_edge: np.ndarray | None,
) -> SampledGraph:
    """Orders checked edges by target, then by `edge_type`, then by the ranks in `edge_time`."""
    if timeline is None and temporal_strategy == "last":
        raise ValueError(f"{caller}: temporal_strategy='last' needs edge_time, a time for each edge")
    dtype = edges.dtype if max(num_nodes, edges.shape[1]) < 2**31 else np.dtype(np.int64)
    keys = [key for key in (per_edge.get("edge_time"), per_edge.get("edge_type"), edges[1]) if key is not None]
    order = order_of(keys[0], "stable").astype(dtype, copy=False)
    for key in keys[1:]:
        order = order[order_of(key[order], "stable")]
    indptr = np.zeros(num_nodes + 1, dtype)
    np.cumsum(np.bincount(edges[1], minlength=num_nodes), out=indptr[1:])
    options = {name: values[order] for name, values in per_edge.items() if values is not None}
    indices = edges[0][order].astype(dtype, copy=False)
    graph = SampledGraph(
        caller, indptr, indices, num_neighbors, replace, temporal_strategy=temporal_strategy, **options
    )
    graph.order, graph.timeline = order, timeline
    return graph


def from_edge_index(
    caller: str,
    edge_index: Any,
    num_nodes: int,
    num_neighbors: Sequence[int],
    replace: bool,
    weight: Any,
    edge_time: Any,
    temporal_strategy: str,
) -> SampledGraph:
    edges, timeline = to_edges(caller, "edge_index", edge_index, num_nodes, num_nodes), None
    if weight is not None:
        weight = to_weights(caller, "weight", weight, edges.shape[1])
    if edge_time is not None:
        edge_time = to_times(caller, "edge_time", edge_time, edges.shape[1], "edge")
        timeline = Timeline(caller, edge_time)
        edge_time = timeline.ranks("edge_time", edge_time)
    options = num_neighbors, replace, temporal_strategy, timeline
    return sort_graph(caller, edges, num_nodes, *options, weight=weight, edge_time=edge_time)
