"""Mini-batches sampled from one large graph."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ms_ops_gnn import _C
from ms_ops_gnn._functions.sampling import checked_fanouts
from ms_ops_gnn.data._buckets import Buckets, mask, pad
from ms_ops_gnn.data._checks import to_count, to_flag
from ms_ops_gnn.data._loader import Batch, Loader

_CALLER = "NeighborLoader"
_OWN_COLUMNS = ("node_id", "edge_id", "nodes_per_hop", "edges_per_hop", "node_mask", "edge_mask", "seed_mask")
_PLANNED_BATCHES = 32
_NO_HUBS: tuple[Any, Any] = None, None


def _dense(values: Any) -> np.ndarray:
    """Copies only what the kernel cannot read where it lies."""
    return np.require(np.asarray(values), requirements=("C", "A"))


def _to_nodes(input_nodes: Any, count: int) -> np.ndarray:
    if input_nodes is None:
        return np.arange(count)
    nodes = np.asarray(input_nodes)
    if nodes.ndim != 1 or (nodes.dtype == bool and len(nodes) != count):
        raise ValueError(f"{_CALLER}: input_nodes must be 1-D, or a mask of {count} nodes, not of shape {nodes.shape}")
    if nodes.dtype == bool:
        return np.flatnonzero(nodes)
    if nodes.dtype.kind not in "iu" and len(nodes):
        raise TypeError(f"{_CALLER}: input_nodes must hold integers or booleans, not {nodes.dtype}")
    for at in np.flatnonzero((nodes < 0) | (nodes >= count))[:1]:
        raise ValueError(f"{_CALLER}: input_nodes[{at}] = {nodes[at]} is out of range for {count} nodes")
    is_repeat = np.ones(len(nodes), bool)
    is_repeat[np.unique(nodes, return_index=True)[1]] = False
    for at in np.flatnonzero(is_repeat)[:1]:
        raise ValueError(f"{_CALLER}: input_nodes[{at}] = {nodes[at]} repeats an earlier entry")
    return nodes.astype(np.int64)


def _to_tables(kind: str, given: Any, count: int, taken: Sequence[str]) -> dict[str, np.ndarray]:
    if given is not None and not isinstance(given, Mapping):
        raise TypeError(f"{_CALLER}: {kind} must be a dict of arrays, not {type(given).__name__}")
    tables = {name: np.asarray(values) for name, values in (given or {}).items()}
    for name, values in tables.items():
        if not isinstance(name, str) or name in ("edge_index", *taken):
            raise ValueError(f"{_CALLER}: {kind}[{name!r}] needs a name that no other column has")
        if values.dtype.kind in "OSU":
            raise TypeError(f"{_CALLER}: {kind}[{name!r}] must hold numbers, not {values.dtype}")
        if values.shape[:1] != (count,):
            raise ValueError(f"{_CALLER}: {kind}[{name!r}] has shape {values.shape}, but there are {count} {kind}s")
    return tables


def _check_buckets(buckets: Any, pairs: int) -> None:
    if not isinstance(buckets, Buckets):
        raise TypeError(f"{_CALLER}: buckets must be a Buckets or a number, not {buckets!r}")
    for size in buckets.sizes:
        if len(size) != 2 * pairs or any(later > earlier for earlier, later in zip(size, size[2:])):
            each = f" for each of {pairs} layers, from the largest down" if pairs > 1 else ""
            raise ValueError(f"{_CALLER}: each size of buckets must be (nodes, edges){each}, not {size}")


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


class NeighborLoader(Loader):
    """Sampled subgraphs, each a tuple of NumPy arrays in the order of `column_names`. Each pass is a new epoch.

    The CPU kernel of `neighbor_sample` draws them, without MindSpore's runtime. Memory-mapped arrays are not copied.

    Args:
        indptr, indices: The graph, with a row for each target that lists its sources, as `edge_index_to_csr` gives it.
        num_neighbors: For each hop, how many edges to draw from each node that is new; -1 takes all.
        batch_size: The seed nodes of a batch.
        input_nodes: The distinct nodes that an epoch takes as seeds, or a mask of them. By default, all.
        node: Arrays with a row for each node, by name. A batch has the rows of its own nodes.
        edge: The same for edges, in the order of `indices`.
        replace, weight: As for `neighbor_sample`.
        shuffle: Whether each epoch has its own order. It has its own samples in any case.
        seed: Decides both. With None, `ms.set_seed` does, except in shards, which take 0.
        buckets: Pads to these `Buckets` of `(nodes, edges)`: attributes with 0, and indices with -1. A number draws
            a few batches, and chooses at most that many sizes for them.
        drop_last: Leaves out an epoch's last batch if it is short.
        epochs: How many epochs one pass runs through.
        layered: Adds `edge_index_K` and `target_mask_K` for each layer K from 0, one for each hop. A layer need only
            compute as many first rows as its mask has. A size of `buckets` then has (sources, edges) of each in turn.

    Attributes:
        column_names: The `node` attributes, `edge_index`, the `edge` attributes, `node_id` (the seeds come first),
            `edge_id`, `nodes_per_hop`, `edges_per_hop`, `node_mask`, `edge_mask`, `seed_mask`, and those of `layered`.
        buckets: The `Buckets` in use, or None.
    """

    def __init__(
        self,
        indptr: Any,
        indices: Any,
        num_neighbors: Sequence[int],
        batch_size: int,
        input_nodes: Any = None,
        node: Mapping[str, Any] | None = None,
        edge: Mapping[str, Any] | None = None,
        replace: bool = False,
        weight: Any = None,
        shuffle: bool = False,
        seed: int | None = None,
        buckets: Buckets | int | None = None,
        drop_last: bool = False,
        epochs: int = 1,
        layered: bool = False,
    ) -> None:
        self._indptr, self._indices = _dense(indptr), _dense(indices)
        self._weight = None if weight is None else _dense(weight)
        self._fanouts, self._replace = checked_fanouts(_CALLER, num_neighbors), to_flag(_CALLER, "replace", replace)
        self._draw(np.arange(0), 0, None)  # For the shape rule's errors, here and not in a worker.
        nodes = _to_nodes(input_nodes, len(self._indptr) - 1)
        super().__init__(nodes, "input nodes", batch_size, shuffle, seed, drop_last, epochs)
        self._is_random |= any(fanout > 0 for fanout in self._fanouts)
        self._most_seeds, self._last_hubs = min(self._batch_size, len(nodes)), _NO_HUBS
        self._layers = len(self._fanouts) * to_flag(_CALLER, "layered", layered)
        own = [*_OWN_COLUMNS, *(f"{name}_{k}" for k in range(self._layers) for name in ("edge_index", "target_mask"))]
        self._node = _to_tables("node", node, len(self._indptr) - 1, own)
        self._edge = _to_tables("edge", edge, len(self._indices), [*own, *self._node])
        self.column_names = [*self._node, "edge_index", *self._edge, *own]
        self._fills = {name: False if "mask" in name else -1 for name in ("edge_index", *own) if "hop" not in name}
        if isinstance(buckets, (int, np.integer)):
            buckets = self._planned(to_count(_CALLER, "buckets", buckets, 1))
        elif buckets is not None:
            _check_buckets(buckets, max(self._layers, 1))
        self.buckets = buckets

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_last_hubs": _NO_HUBS}

    def _draw(self, seeds: np.ndarray, seed: int, hubs: Any) -> list[np.ndarray]:
        options = self._weight, self._fanouts, self._replace, hubs, _CALLER
        return _C.sample_arrays(self._indptr, self._indices, seeds, seed, *options)

    def _sample(self, seed: int, step: int) -> list[np.ndarray]:
        (epoch, batch), last = divmod(step, self._batches), self._last_hubs
        if self._weight is not None and last[0] != (seed, epoch):
            # The sums of long rows last for one epoch, since the weights may be changed for the next.
            self._last_hubs = last = (seed, epoch), _C.Hubs(len(self._indices))
        state = np.random.SeedSequence(seed, spawn_key=(epoch, batch)).generate_state(1, np.uint64)
        return self._draw(self._items_of(seed, step), int(state[0]) >> 1, last[1])

    def _lengths(self, nodes_per_hop: np.ndarray, edges_per_hop: np.ndarray) -> list[int]:
        """What a size must hold. A short batch gets room for a whole one's seeds, which are the last layer's rows."""
        lengths = []
        for layer in range(max(self._layers, 1)):
            hops = len(edges_per_hop) - layer
            lengths += [max(int(nodes_per_hop[: hops + 1].sum()), self._most_seeds), int(edges_per_hop[:hops].sum())]
        return lengths

    def _planned(self, count: int) -> Buckets:
        steps = np.linspace(0, max(self._batches, _PLANNED_BATCHES) - 1, _PLANNED_BATCHES).round()
        samples = [self._lengths(*self._sample(self._seed or 0, int(step))[4:]) for step in steps]
        self._last_hubs = _NO_HUBS
        return Buckets.from_samples(samples, count)

    def _by_layer(
        self, edge_index: np.ndarray, nodes_per_hop: np.ndarray, edges_per_hop: np.ndarray, size: Sequence[int] | None
    ) -> Iterator[np.ndarray]:
        """Each layer leaves out one more of the outer hops. Its targets are the next one's sources."""
        for layer in range(self._layers):
            hops = self._layers - layer
            edges, targets = int(edges_per_hop[:hops].sum()), int(nodes_per_hop[:hops].sum())
            edge_room, target_room = (
                (edges, targets) if size is None else (*size, self._most_seeds)[2 * layer + 1 :][:2]
            )
            yield pad(edge_index[:, :edges].copy(), edge_room, -1, 1)
            yield mask(targets, target_room)

    def _make(self, seed: int, step: int) -> Batch:
        row, col, node_id, edge_id, nodes_per_hop, edges_per_hop = self._sample(seed, step)
        size = None if self.buckets is None else self.buckets.fit(*self._lengths(nodes_per_hop, edges_per_hop))
        nodes, edges = (len(node_id), len(edge_id)) if size is None else size[:2]
        edge_index = np.stack([col, row])
        return (
            *(_rows(table, node_id, nodes) for table in self._node.values()),
            pad(edge_index, edges, -1, 1),
            *(_rows(table, edge_id, edges) for table in self._edge.values()),
            pad(node_id, nodes, -1),
            pad(edge_id, edges, -1),
            nodes_per_hop,
            edges_per_hop,
            mask(len(node_id), nodes),
            mask(len(edge_id), edges),
            mask(nodes_per_hop[0], nodes),
            *self._by_layer(edge_index, nodes_per_hop, edges_per_hop, size),
        )
