"""Mini-batches sampled from one large graph with types of node and of edge.

The kernel sees one graph, in which each type has a range of the nodes' or the edges' numbers.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ms_ops_gnn._functions.sampling import checked_fanouts
from ms_ops_gnn.data._arrays import to_edges, to_nodes, to_tables, to_times, to_weights
from ms_ops_gnn.data._buckets import Buckets
from ms_ops_gnn.data._checks import to_count
from ms_ops_gnn.data._node_loader import NodeLoader
from ms_ops_gnn.data._sampled_graph import Edges, Nodes, Timeline, sort_graph
from ms_ops_gnn.data._subgraph_loader import Kind

EdgeType = tuple[str, str, str]

_CALLER = "HeteroNeighborLoader"
# Of the mean room of a type: the least that a rare one gets.
_LEAST_SHARE = 1 / 8


def _to_dict(name: str, given: Any, keys: str) -> Mapping[Any, Any]:
    if not isinstance(given, Mapping):
        raise TypeError(f"{_CALLER}: {name} must be a dict by {keys}, not {type(given).__name__}")
    return given


def _entries(name: str, given: Any, types: Mapping[Any, Any], unit: str, absent: str = "") -> list[tuple[str, Any]]:
    """For each type, what to call its entry, and the entry. With `absent`, which says what to write, all need one."""
    entries = {} if given is None else _to_dict(name, given, f"{unit} type")
    for key in entries:
        if key not in types:
            raise ValueError(f"{_CALLER}: {name} has the unknown {unit} type {key!r}. Write one of {list(types)}")
    for key in types:
        if absent and key not in entries:
            raise ValueError(f"{_CALLER}: {name} lacks the {unit} type {key!r}. Write {absent}")
    return [(f"{name}[{key!r}]", entries.get(key)) for key in types]


def _to_counts(num_nodes: Any) -> dict[str, int]:
    for key in _to_dict("num_nodes", num_nodes, "node type"):
        if not isinstance(key, str):
            raise TypeError(f"{_CALLER}: a node type of num_nodes must be a str, not {key!r}")
    return {key: to_count(_CALLER, f"num_nodes[{key!r}]", count) for key, count in num_nodes.items()}


def _to_relations(edge_index: Any, counts: dict[str, int]) -> dict[EdgeType, np.ndarray]:
    relations: dict[EdgeType, np.ndarray] = {}
    names: dict[str, EdgeType] = {}
    for key, edges in _to_dict("edge_index", edge_index, "(source, relation, target)").items():
        if not (isinstance(key, tuple) and len(key) == 3 and all(isinstance(name, str) for name in key)):
            raise TypeError(
                f"{_CALLER}: a key of edge_index must be three str, (source, relation, target), not {key!r}"
            )
        for end in key[::2]:
            if end not in counts:
                raise ValueError(
                    f"{_CALLER}: edge_index[{key!r}] has the unknown node type {end!r}. Add it to num_nodes, which has "
                    f"{list(counts)}"
                )
        if names.setdefault("__".join(key), key) != key:
            raise ValueError(f"{_CALLER}: {names['__'.join(key)]} and {key} would have the same columns. Rename one")
        relations[key] = to_edges(_CALLER, f"edge_index[{key!r}]", edges, counts[key[0]], counts[key[2]])
    if not relations:
        raise ValueError(f"{_CALLER}: edge_index has no edge type")
    return relations


def _to_fanouts(num_neighbors: Any, relations: Mapping[EdgeType, Any]) -> Sequence[Any]:
    """For each hop, a fan-out for all types or one for each."""
    if not isinstance(num_neighbors, Mapping):
        return checked_fanouts(_CALLER, num_neighbors)
    columns: list[list[int]] = []
    for name, given in _entries("num_neighbors", num_neighbors, relations, "edge", "0 for each hop to leave it out"):
        if not isinstance(given, (list, tuple, np.ndarray)):
            raise TypeError(f"{_CALLER}: {name} must be a list with an int for each hop, not {given!r}")
        columns.append([to_count(_CALLER, f"{name}[{hop}]", fanout, -1) for hop, fanout in enumerate(given)])
        if len(given) != len(columns[0]):
            raise ValueError(
                f"{_CALLER}: {name} has {len(given)} hops, but {next(iter(relations))} has {len(columns[0])}. "
                "Write 0 for a hop that a type skips"
            )
    return list(zip(*columns))


def _to_weights(weight: Any, relations: Mapping[EdgeType, np.ndarray]) -> np.ndarray | None:
    if weight is None:
        return None
    parts = [
        np.ones(edges.shape[1], np.float32) if given is None else to_weights(_CALLER, name, given, edges.shape[1])
        for (name, given), edges in zip(_entries("weight", weight, relations, "edge"), relations.values())
    ]
    return np.concatenate([part.astype(np.float64 if part.itemsize > 4 else np.float32) for part in parts])


def _to_ranks(edge_time: Any, relations: Mapping[EdgeType, np.ndarray]) -> tuple[Timeline | None, np.ndarray | None]:
    if edge_time is None:
        return None, None
    # A type that was only forgotten would show the future.
    entries = _entries("edge_time", edge_time, relations, "edge", "None for it if its edges are there at all times")
    counts = {name: edges.shape[1] for (name, _), edges in zip(entries, relations.values())}
    times = {name: to_times(_CALLER, name, given, counts[name], "edge") for name, given in entries if given is not None}
    times = {name: time for name, time in times.items() if len(time)}
    dtypes = {time.dtype: name for name, time in times.items()}
    if len(dtypes) > 1:
        found = " and ".join(f"{name} is {dtype}" for dtype, name in dtypes.items())
        raise TypeError(f"{_CALLER}: {found}. Give all in one dtype")
    timeline = Timeline(_CALLER, np.concatenate([*times.values()] or [np.arange(0)]))
    ranks = [timeline.ranks(name, times[name]) if name in times else np.zeros(n, int) for name, n in counts.items()]
    return timeline, np.concatenate(ranks)


def _to_input(input_nodes: Any, counts: dict[str, int]) -> tuple[str, Any]:
    pair = (input_nodes, None) if isinstance(input_nodes, str) else input_nodes
    if not (isinstance(pair, (tuple, list)) and len(pair) == 2 and isinstance(pair[0], str)):
        raise TypeError(
            f"{_CALLER}: input_nodes must be (type, nodes), or a type for all its nodes, not {type(pair).__name__}"
        )
    if pair[0] not in counts:
        raise ValueError(f"{_CALLER}: input_nodes has the unknown node type {pair[0]!r}. Write one of {list(counts)}")
    return pair[0], pair[1]


def _split(part: Nodes | Edges, starts: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For each type: the places of its entries, their numbers within the type, and how many each hop has."""
    # NumPy sorts such narrow integers by radix.
    types = (np.searchsorted(starts, part.ids, "right") - 1).astype(np.min_scalar_type(len(starts)))
    ends, hop_ends = np.cumsum(np.bincount(types, minlength=len(starts))), np.cumsum([0, *part.per_hop])
    for places, start in zip(np.split(np.argsort(types, kind="stable"), ends[:-1]), starts):
        yield places, part.ids[places] - start, np.diff(np.searchsorted(places, hop_ends)).astype(part.per_hop.dtype)


class HeteroNeighborLoader(NodeLoader):
    """Subgraphs sampled around nodes of one type, with columns for each type. Each pass is a new epoch.

    A node's neighbours are the sources of the edges that end at it. Nodes and edges are numbered within their type.
    The arguments that are not listed here are those of `NeighborLoader.from_edge_index`.

    Args:
        edge_index: For each edge type, `(source, relation, target)`, its `[2, E]` edges.
        num_nodes: For each node type, how many there are.
        num_neighbors: For each hop, how many edges of each type to draw from a node; or such a list for each edge type.
        input_nodes: `(type, nodes)`, or a type for all its nodes.
        node, edge: For some types, a dict of arrays with a row for each node or edge.
        weight: For some edge types, the chances of their edges. The others are drawn evenly.
        buckets: A size has the nodes of each type and then the edges of each type, in the order of the first two dicts.
        edge_time: For every edge type its times, or None if its edges are there at all times.

    Attributes:
        column_names: Those of `NeighborLoader` for each type, such as `paper.node_id` and
            `author__writes__paper.edge_index`. Only the input type has `seed_mask`, `input_id` and `input_time`.
        buckets: The `Buckets` in use, or None.
    """

    def __init__(
        self,
        edge_index: Mapping[EdgeType, Any],
        num_nodes: Mapping[str, int],
        num_neighbors: Sequence[int] | Mapping[EdgeType, Sequence[int]],
        batch_size: int,
        input_nodes: str | tuple[str, Any],
        node: Mapping[str, Mapping[str, Any]] | None = None,
        edge: Mapping[EdgeType, Mapping[str, Any]] | None = None,
        replace: bool = False,
        weight: Mapping[EdgeType, Any] | None = None,
        shuffle: bool = False,
        seed: int | None = None,
        buckets: Buckets | int | None = None,
        drop_last: bool = False,
        epochs: int = 1,
        layered: bool = False,
        edge_time: Mapping[EdgeType, Any] | None = None,
        input_time: Any = None,
        temporal_strategy: str = "uniform",
    ) -> None:
        counts = _to_counts(num_nodes)
        relations = _to_relations(edge_index, counts)
        seed_type, seeds = _to_input(input_nodes, counts)
        seeds = to_nodes(_CALLER, "input_nodes[1]", seeds, counts[seed_type], may_repeat=input_time is not None)
        nodes = [
            Kind(f"{key}.", name, to_tables(_CALLER, name, given, count, "node"))
            for (key, count), (name, given) in zip(counts.items(), _entries("node", node, counts, "node"))
        ]
        edges = [
            Kind(f"{'__'.join(key)}.", name, to_tables(_CALLER, name, given, pairs.shape[1], "edge"))
            for (key, pairs), (name, given) in zip(relations.items(), _entries("edge", edge, relations, "edge"))
        ]
        lengths, total = [pairs.shape[1] for pairs in relations.values()], sum(counts.values())
        is_narrow = max(total, sum(lengths)) < 2**31 and all(pairs.dtype == np.int32 for pairs in relations.values())
        dtype = np.int32 if is_narrow else np.int64
        self._node_starts, self._edge_starts = (
            np.cumsum([0, *n][:-1], dtype=dtype) for n in (counts.values(), lengths)
        )
        self._seed_type, starts = list(counts).index(seed_type), dict(zip(counts, self._node_starts))
        joined = np.hstack([pairs + np.array([[starts[key[0]]], [starts[key[2]]]]) for key, pairs in relations.items()])
        timeline, ranks = _to_ranks(edge_time, relations)
        graph = sort_graph(
            *(_CALLER, joined, total, _to_fanouts(num_neighbors, relations), replace, temporal_strategy, timeline),
            weight=_to_weights(weight, relations),
            edge_time=ranks,
            edge_type=np.repeat(np.arange(len(lengths), dtype=np.int32), lengths),
        )
        options = batch_size, shuffle, seed, buckets, drop_last, epochs, layered
        super().__init__(graph, nodes, edges, seeds + starts[seed_type], input_time, *options)

    def _by_type(self, nodes: Nodes, edges: Edges) -> tuple[Sequence[Nodes], Sequence[Edges]]:
        typed, numbers = [], np.empty(len(nodes.ids), edges.edge_index.dtype)
        for places, ids, per_hop in _split(nodes, self._node_starts):
            numbers[places] = np.arange(len(places))
            typed.append(Nodes(ids, per_hop, None if nodes.batch is None else nodes.batch[places]))
        edge_index = numbers.take(edges.edge_index)
        relations = _split(edges, self._edge_starts)
        return typed, [Edges(ids, per_hop, edge_index.take(places, 1)) for places, ids, per_hop in relations]

    def _with_headroom(self, needs: np.ndarray) -> np.ndarray:
        """One length that does not fit doubles them all. There are many here, and a rare type's varies most."""
        layers = needs.reshape(len(needs), -1, len(self._nodes) + len(self._edges))
        rooms = layers + 2 * layers.std(0)
        for kinds in np.split(rooms, [len(self._nodes)], 2):
            np.maximum(kinds, _LEAST_SHARE * kinds.mean(2, keepdims=True), out=kinds)
        rooms = np.maximum.accumulate(rooms[:, ::-1], 1)[:, ::-1]
        return np.ceil(rooms).astype(np.int64).reshape(needs.shape)
