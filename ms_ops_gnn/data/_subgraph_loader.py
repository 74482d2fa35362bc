"""What the loaders of one large graph share: how a sample becomes a batch's columns, and how those are padded.

Nodes and edges come in types, each with a prefix for its columns. A graph with no types has one of each, with none.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ms_ops_gnn.data._arrays import Tables, to_tables, to_times
from ms_ops_gnn.data._buckets import Buckets, mask, pad
from ms_ops_gnn.data._checks import to_count, to_flag
from ms_ops_gnn.data._loader import Batch, Loader
from ms_ops_gnn.data._sampled_graph import Edges, Nodes, SampledGraph

_PLANNED_BATCHES = 32


class Kind(NamedTuple):
    """A type of node or of edge. `argument` is where the caller gave its attributes."""

    prefix: str
    argument: str
    tables: Tables


class Sample(NamedTuple):
    """The nodes and the edges of each type, and the columns that have an entry for each input node or link."""

    nodes: Sequence[Nodes]
    edges: Sequence[Edges]
    inputs: Tables


def untyped(graph: SampledGraph, node: Any, edge: Any) -> tuple[list[Kind], list[Kind]]:
    nodes = Kind("", "node", to_tables(graph.caller, "node", node, len(graph.indptr) - 1, "node"))
    return [nodes], [Kind("", "edge", to_tables(graph.caller, "edge", edge, len(graph.indices), "edge"))]


def _rows(table: np.ndarray, positions: np.ndarray, room: int) -> np.ndarray:
    """Those rows, and then zeros."""
    out, count = np.empty((room, *table.shape[1:]), table.dtype), len(positions)
    if table.flags.c_contiguous and table.flags.aligned:
        # The positions have been checked, and checking them here would cost a second copy.
        np.take(table, positions, 0, out[:count], "clip")
    else:  # np.take would copy the whole table.
        out[:count] = table[positions]
    out[count:] = 0
    return out


class SubgraphLoader(Loader):
    """A subclass gives `_sample` and these attributes, and then calls `_arrange`."""

    _graph: SampledGraph
    # What a whole batch has, and the type of its seeds.
    _most_inputs: int
    _most_seeds: int
    _seed_type = 0

    def _sample(self, items: np.ndarray, key: int, epoch: Any) -> Sample:
        raise NotImplementedError

    def _take_times(self, name: str, times: Any, count: int, unit: str, meaning: str, is_strict: bool) -> None:
        """Keeps and ranks the times of `count` inputs, which must be given exactly if the edges have times."""
        if self._graph.timeline is not None:
            if times is None:
                raise ValueError(f"{self._name}: edge_time needs {name}, {meaning}")
            self._times = to_times(self._name, name, times, count, unit).copy()
            self._ranks = self._graph.timeline.ranks(name, self._times, is_strict)
        elif times is not None:
            raise ValueError(f"{self._name}: {name} needs edge_time, a time for each edge")

    def _arrange(
        self, nodes: Sequence[Kind], edges: Sequence[Kind], inputs: Mapping[str, Any], layered: bool, buckets: Any
    ) -> None:
        """Names the columns and chooses the sizes. `inputs` has what pads each of a sample's."""
        self._nodes, self._edges, self._hops = nodes, edges, len(self._graph.num_neighbors)
        self._layers = self._hops * to_flag(self._name, "layered", layered)
        self._is_random |= any(np.any(np.greater(fanout, 0)) for fanout in self._graph.num_neighbors)
        own = [(nodes, "node_id", -1), (edges, "edge_id", -1), (nodes, "nodes_per_hop", 0), (edges, "edges_per_hop", 0)]
        own += [
            (nodes, "node_mask", False),
            (edges, "edge_mask", False),
            ([nodes[self._seed_type]], "seed_mask", False),
        ]
        for layer in range(self._layers):
            own += [(edges, f"edge_index_{layer}", -1), (nodes, f"target_mask_{layer}", False)]
        own += [(nodes, "batch", -1)] * (self._graph.timeline is not None)
        last = {kind.prefix + name: fill for kinds, name, fill in own for kind in kinds} | dict(inputs)
        indices = {f"{kind.prefix}edge_index": -1 for kind in edges}
        self._fills, taken = indices | last, {*indices, *last}
        self.column_names = [*self._attributes(nodes, taken), *indices, *self._attributes(edges, taken), *last]
        if isinstance(buckets, (int, np.integer)):
            buckets = self._planned(to_count(self._name, "buckets", buckets, 1))
        elif buckets is not None:
            self._check_buckets(buckets)
        self.buckets = buckets

    def _attributes(self, kinds: Sequence[Kind], taken: set[str]) -> Iterator[str]:
        for prefix, argument, tables in kinds:
            for name in tables:
                if not isinstance(name, str) or prefix + name in taken:
                    raise ValueError(f"{self._name}: {argument}[{name!r}] needs a name that no other column has")
                taken.add(prefix + name)
                yield prefix + name

    def _check_buckets(self, buckets: Any) -> None:
        if not isinstance(buckets, Buckets):
            raise TypeError(f"{self._name}: buckets must be a Buckets or a number, not {buckets!r}")
        axes = [f"{kind.prefix}nodes" for kind in self._nodes] + [f"{kind.prefix}edges" for kind in self._edges]
        layers = max(self._layers, 1)
        for size in buckets.sizes:
            if len(size) != len(axes) * layers or any(b > a for a, b in zip(size, size[len(axes) :])):
                each = f" for each of {layers} layers, from the largest down" if layers > 1 else ""
                raise ValueError(f"{self._name}: each size of buckets must be ({', '.join(axes)}){each}, not {size}")

    def _sample_at(self, seed: int, step: int, is_plan: bool = False) -> Sample:
        epoch, batch = divmod(step, self._batches)
        state = np.random.SeedSequence(seed, spawn_key=(epoch, batch)).generate_state(1, np.uint64)
        return self._sample(self._items_of(seed, step), int(state[0]) >> 1, (seed, epoch, is_plan))

    def _lengths(self, sample: Sample, layers: int) -> list[list[int]]:
        """Each layer's sources and edges, by type. It leaves out one more of the outer hops than the layer before."""
        return [
            [int(nodes.per_hop[: hops + 1].sum()) for nodes in sample.nodes]
            + [int(edges.per_hop[:hops].sum()) for edges in sample.edges]
            for hops in range(self._hops, self._hops - layers, -1)
        ]

    def _needs(self, sample: Sample) -> list[int]:
        """What a size must hold. A short batch gets room for a whole one's seeds, which are the last layer's rows."""
        lengths = self._lengths(sample, max(self._layers, 1))
        for layer in lengths:
            layer[self._seed_type] = max(layer[self._seed_type], self._most_seeds)
        return [length for layer in lengths for length in layer]

    def _planned(self, count: int) -> Buckets:
        steps = np.linspace(0, max(self._batches, _PLANNED_BATCHES) - 1, _PLANNED_BATCHES).round()
        needs = np.array([self._needs(self._sample_at(self._seed or 0, int(step), is_plan=True)) for step in steps])
        return Buckets.from_samples(self._with_headroom(needs), count)

    def _with_headroom(self, needs: np.ndarray) -> np.ndarray:
        return needs

    def _make(self, seed: int, step: int) -> Batch:
        sample = self._sample_at(seed, step)
        # With `layered`, a last row has the seeds: each layer's targets are the next one's sources.
        rooms = lengths = self._lengths(sample, self._layers + 1)
        if self.buckets is not None:
            seeds = [self._most_seeds if at == self._seed_type else 1 for at in range(len(self._nodes))]
            rooms = [*np.reshape(self.buckets.fit(*self._needs(sample)), (-1, len(lengths[0]))).tolist(), seeds]
        columns: Tables = {}
        for at, (kind, nodes) in enumerate(zip(self._nodes, sample.nodes)):
            room = rooms[0][at]
            own = {name: _rows(table, nodes.ids, room) for name, table in kind.tables.items()}
            own |= {"node_id": pad(nodes.ids, room, -1), "nodes_per_hop": nodes.per_hop}
            own["node_mask"] = mask(len(nodes.ids), room)
            if at == self._seed_type:
                own["seed_mask"] = mask(nodes.per_hop[0], room)
            if nodes.batch is not None:
                own["batch"] = pad(nodes.batch, room, -1)
            for k in range(self._layers):
                own[f"target_mask_{k}"] = mask(lengths[k + 1][at], rooms[k + 1][at])
            columns |= {kind.prefix + name: column for name, column in own.items()}
        for at, (kind, edges) in enumerate(zip(self._edges, sample.edges), len(self._nodes)):
            room = rooms[0][at]
            own = {name: _rows(table, edges.ids, room) for name, table in kind.tables.items()}
            own |= {"edge_id": pad(edges.ids, room, -1), "edges_per_hop": edges.per_hop}
            own |= {"edge_index": pad(edges.edge_index, room, -1, 1), "edge_mask": mask(len(edges.ids), room)}
            for k in range(self._layers):
                own[f"edge_index_{k}"] = pad(edges.edge_index[:, : lengths[k][at]].copy(), rooms[k][at], -1, 1)
            columns |= {kind.prefix + name: column for name, column in own.items()}
        for name, column in sample.inputs.items():
            axis = int(name == "edge_label_index")
            columns[name] = column if self.buckets is None else pad(column, self._most_inputs, self._fills[name], axis)
        return tuple(columns[name] for name in self.column_names)
