"""Joins many graphs into one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ms_ops_gnn.data._buckets import Buckets, mask, pad
from ms_ops_gnn.data._checks import to_count

_OWN_COLUMNS = ("batch", "ptr", "node_mask", "edge_mask", "graph_mask")


def check_buckets(caller: str, buckets: Any) -> None:
    if not isinstance(buckets, Buckets):
        raise TypeError(f"{caller}: buckets must be a Buckets, not {buckets!r}")
    if len(buckets.sizes[0]) > 2:
        raise ValueError(f"{caller}: each size of buckets must be (nodes, edges) or (nodes,), not {buckets.sizes[0]}")


def _is_index(values: np.ndarray) -> bool:
    return values.dtype.kind == "i" and values.itemsize >= 4


class Collator:
    """Knows which attributes are by node, by edge and by graph. Its errors quote the graphs' `numbers`."""

    def __init__(self, caller: str, node: Sequence[str], edge: Sequence[str], graph: Sequence[str]) -> None:
        self._caller, self._node, self._edge, self._graph = caller, *[self._listed(n) for n in (node, edge, graph)]
        taken = {"edge_index", *_OWN_COLUMNS}
        for kind, names in (("node", self._node), ("edge", self._edge), ("graph", self._graph)):
            for position, name in enumerate(names):
                if not isinstance(name, str):
                    raise TypeError(f"{caller}: {kind}[{position}] must be an attribute's name, not {name!r}")
                if name in taken:
                    raise ValueError(f"{caller}: {kind}[{position}] = {name!r} is already a column of the batch")
                taken.add(name)
        self.column_names = [*self._node, "edge_index", *self._edge, *self._graph, *_OWN_COLUMNS]

    @staticmethod
    def _listed(names: Any) -> tuple[Any, ...]:
        return (names,) if isinstance(names, str) or not np.iterable(names) else tuple(names)

    def _read(self, graph: Any, number: int, name: str) -> np.ndarray:
        if name not in graph:
            raise ValueError(f"{self._caller}: graphs[{number}] has no {name!r}, only {list(graph)}")
        try:
            values = np.asarray(graph[name])
        except ValueError as error:
            raise ValueError(f"{self._caller}: graphs[{number}][{name!r}] is not an array: {error}") from None
        if values.dtype.kind in "OSU":
            raise TypeError(f"{self._caller}: graphs[{number}][{name!r}] must hold numbers, not {values.dtype}")
        return values

    def lengths(self, graph: Any, number: int) -> tuple[int, int]:
        """Its numbers of nodes and edges."""
        caller = self._caller
        if not isinstance(graph, Mapping):
            raise TypeError(f"{caller}: graphs[{number}] must be a dict of arrays, not {type(graph).__name__}")
        edges = self._read(graph, number, "edge_index") if "edge_index" in graph else np.zeros(0)
        count = edges.size // 2
        if edges.shape not in ((2, count), (0,)):
            raise ValueError(f"{caller}: graphs[{number}]['edge_index'] must have shape [2, edges], not {edges.shape}")
        if count and not _is_index(edges):
            raise TypeError(f"{caller}: graphs[{number}]['edge_index'] must be int32 or int64, not {edges.dtype}")
        if "num_nodes" in graph:
            return to_count(caller, f"graphs[{number}]['num_nodes']", graph["num_nodes"]), count
        if not self._node:
            # The largest index would miss a last node that has no edges.
            raise ValueError(f"{caller}: graphs[{number}] needs a 'num_nodes', because node names no attribute")
        rows = self._read(graph, number, self._node[0])
        if rows.ndim == 0:
            raise ValueError(f"{caller}: graphs[{number}][{self._node[0]!r}] = {rows} has no row for each node")
        return len(rows), count

    def _column(self, graphs: list[Any], numbers: Sequence[int], name: str, unit: str, counts: Any) -> np.ndarray:
        """The graphs' rows of one attribute, joined."""
        parts = [self._read(graph, number, name) for graph, number in zip(graphs, numbers)]
        for part, number, count in zip(parts, numbers, counts):
            if part.shape[:1] != (count,):
                raise ValueError(
                    f"{self._caller}: graphs[{number}][{name!r}] has shape {part.shape}, "
                    f"but that graph has {count} {unit}s"
                )
        if unit == "graph":
            return np.array(self._alike(parts, numbers, name, slice(None)))
        # An empty list says nothing of its dtype or of its rows' shape.
        kept = [at for at, part in enumerate(parts) if len(part)]
        kept = kept or [max(range(len(parts)), key=lambda at: (parts[at].ndim, parts[at].dtype != float))]
        return np.concatenate(
            self._alike([parts[at] for at in kept], [numbers[at] for at in kept], name, slice(1, None))
        )

    def _alike(self, parts: list[np.ndarray], numbers: Sequence[int], name: str, axes: slice) -> list[np.ndarray]:
        """NumPy would promote their dtypes, and a batch of another dtype is another compilation."""
        for part, number in zip(parts, numbers):
            if part.shape[axes] != parts[0].shape[axes]:
                kind, fault = ValueError, f"has shape {part.shape}, which does not go with {parts[0].shape}"
            elif part.dtype != parts[0].dtype:
                kind, fault = TypeError, f"is {part.dtype}, but {parts[0].dtype}"  # type: ignore[assignment]
            else:
                continue
            raise kind(f"{self._caller}: graphs[{number}][{name!r}] {fault} in graphs[{numbers[0]}]")
        return parts

    def _edges(self, graphs: list[Any], numbers: Sequence[int], nodes: Any, edges: Any, room: int) -> np.ndarray:
        parts = {at: np.asarray(graph.get("edge_index", ())) for at, graph in zip(numbers, graphs)}
        parts = {at: part for at, part in parts.items() if part.ndim == 2 and _is_index(part)}
        alike = self._alike(list(parts.values()), list(parts), "edge_index", slice(1))
        joined = np.concatenate(alike or [np.zeros((2, 0), np.int64)], 1)
        if room > np.iinfo(joined.dtype).max:
            raise ValueError(f"{self._caller}: {room} nodes are too many for an edge_index of {joined.dtype}")
        # Unchecked, an index past its graph's nodes would be an edge to the next graph.
        is_bad = (joined < 0) | (joined >= np.repeat(nodes, edges))
        if is_bad.any():
            edge, end = np.argwhere(is_bad.T)[0]
            owner = int(np.searchsorted(np.cumsum(edges), edge, "right"))
            raise ValueError(
                f"{self._caller}: graphs[{numbers[owner]}]['edge_index'][{end}, {edge - sum(edges[:owner])}] = "
                f"{joined[end, edge]} is out of range for {nodes[owner]} nodes"
            )
        return joined + np.repeat(np.cumsum(nodes) - nodes, edges).astype(joined.dtype)

    def _rooms(self, buckets: Buckets | None, nodes: int, edges: int) -> tuple[int, ...]:
        if buckets is None:
            return nodes, edges
        if len(buckets.sizes[0]) == 2:
            return buckets.fit(nodes, edges)
        if edges:
            raise ValueError(
                f"{self._caller}: a batch has {edges} edges, so each size of buckets must be (nodes, edges), "
                f"not {buckets.sizes[0]}"
            )
        return *buckets.fit(nodes), 0

    def join(
        self, graphs: list[Any], numbers: Sequence[int], buckets: Buckets | None, graph_room: int
    ) -> dict[str, np.ndarray]:
        nodes, edges = zip(*map(self.lengths, graphs, numbers))
        node_room, edge_room = self._rooms(buckets, sum(nodes), sum(edges))
        edge_index = self._edges(graphs, numbers, nodes, edges, node_room)
        ptr = np.cumsum((0, *nodes), dtype=edge_index.dtype)
        columns = {
            "edge_index": pad(edge_index, edge_room, -1, 1),
            "batch": pad(np.repeat(np.arange(len(graphs), dtype=ptr.dtype), nodes), node_room, -1),
            "ptr": pad(ptr, graph_room + 1, ptr[-1]),
            "node_mask": mask(sum(nodes), node_room),
            "edge_mask": mask(sum(edges), edge_room),
            "graph_mask": mask(len(graphs), graph_room),
        }
        kinds = (self._node, "node", nodes, node_room), (self._edge, "edge", edges, edge_room)
        for names, unit, counts, room in (*kinds, (self._graph, "graph", (), graph_room)):
            for name in names:
                columns[name] = pad(self._column(graphs, numbers, name, unit, counts), room)
        return {name: columns[name] for name in self.column_names}


def collate(
    graphs: Sequence[Mapping[str, Any]],
    node: Sequence[str] = (),
    edge: Sequence[str] = (),
    graph: Sequence[str] = (),
    buckets: Buckets | None = None,
    num_graphs: int | None = None,
) -> dict[str, np.ndarray]:
    """Joins graphs into one, with no edges between them. Attributes that are not named are left out.

    Args:
        graphs: Dicts of arrays, each with a `num_nodes` if `node` is empty. One with no `edge_index` has no edges.
        node: The names of the attributes that have a row for each node.
        edge: Of those that have a row for each edge.
        graph: Of those that belong to a whole graph. They gain a first axis.
        buckets: Sizes of `(nodes, edges)` to pad to: attributes with 0, and `edge_index` and `batch` with -1.
            With no edges, `(nodes,)` will do.
        num_graphs: Pads to this many graphs, with empty ones.

    Returns:
        In this order: the `node` attributes, `edge_index`, the `edge` and `graph` attributes, `batch` (each node's
        graph), `ptr` (each graph's first node, then the number of real nodes), and `node_mask`, `edge_mask` and
        `graph_mask`, which are False for padding.
    """
    collator = Collator("collate", node, edge, graph)
    if isinstance(graphs, Mapping) or not np.iterable(graphs):
        raise TypeError(f"collate: graphs must be a list of dicts, not {type(graphs).__name__}")
    graphs = list(graphs)
    if not graphs:
        raise ValueError("collate: graphs is empty")
    if buckets is not None:
        check_buckets("collate", buckets)
    room = len(graphs) if num_graphs is None else to_count("collate", "num_graphs", num_graphs, len(graphs))
    return collator.join(graphs, range(len(graphs)), buckets, room)
