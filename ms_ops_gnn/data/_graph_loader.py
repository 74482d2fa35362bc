"""Mini-batches of whole graphs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ms_ops_gnn.data._buckets import Buckets
from ms_ops_gnn.data._checks import to_count
from ms_ops_gnn.data._collate import Collator, check_buckets
from ms_ops_gnn.data._loader import Batch, Loader

_PLANNED_BATCHES = 512


class GraphLoader(Loader):
    """Batches, each a tuple of `collate`'s arrays in the order of `column_names`. Each pass over them is a new epoch.

    Args:
        graphs: Dicts of arrays: a list, or anything with `__len__` and `__getitem__`.
        batch_size: The graphs of a batch.
        node, edge, graph: As for `collate`.
        shuffle: Whether each epoch has its own order.
        seed: Decides those orders. With None, `ms.set_seed` does, except in shards, which take 0.
        buckets: Pads each batch to `batch_size` graphs, and its nodes and edges to these `Buckets`. A number reads
            every graph once, and chooses at most that many sizes, which hold any batch.
        drop_last: Leaves out an epoch's last batch if it is short.
        epochs: How many epochs one pass runs through.

    Attributes:
        column_names: The names of a batch's arrays.
        buckets: The `Buckets` in use, or None.
    """

    def __init__(
        self,
        graphs: Sequence[Mapping[str, Any]],
        batch_size: int,
        node: Sequence[str] = (),
        edge: Sequence[str] = (),
        graph: Sequence[str] = (),
        shuffle: bool = False,
        seed: int | None = None,
        buckets: Buckets | int | None = None,
        drop_last: bool = False,
        epochs: int = 1,
    ) -> None:
        if isinstance(graphs, Mapping) or not (hasattr(graphs, "__len__") and hasattr(graphs, "__getitem__")):
            raise TypeError(f"GraphLoader: graphs must be a list of dicts, not {type(graphs).__name__}")
        super().__init__(np.arange(len(graphs)), "graphs", batch_size, shuffle, seed, drop_last, epochs)
        self._graphs, self._collator = graphs, Collator("GraphLoader", node, edge, graph)
        self.column_names = self._collator.column_names
        self._fills = {"edge_index": -1, "batch": -1, "node_mask": False, "edge_mask": False, "graph_mask": False}
        if isinstance(buckets, (int, np.integer)):
            buckets = self._planned(to_count("GraphLoader", "buckets", buckets, 1))
        elif buckets is not None:
            check_buckets("GraphLoader", buckets)
        self.buckets = buckets

    def _planned(self, count: int) -> Buckets:
        lengths = np.array([self._collator.lengths(self._graphs[i], i) for i in range(len(self._graphs))])
        epochs = -(-_PLANNED_BATCHES // self._batches) if self._shuffle else 1
        orders, starts = (self._order(self._seed or 0, e) for e in range(epochs)), np.arange(self._batches)
        samples = np.concatenate([np.add.reduceat(lengths[order], starts * self._batch_size) for order in orders])
        # The last size holds the largest batch that there can be. It costs nothing unless it is needed.
        largest = np.sort(lengths, 0)[-self._batch_size :].sum(0) if self._shuffle else samples.max(0)
        largest = np.maximum(largest, 1)
        for usual in range(count, 0, -1):
            sizes = np.unique([*np.minimum(Buckets.from_samples(samples, usual).sizes, largest), largest], axis=0)
            if len(sizes) <= count:
                return Buckets(sizes.tolist())
        return Buckets([largest.tolist()])

    def _make(self, seed: int, step: int) -> Batch:
        numbers = self._items_of(seed, step).tolist()
        room = len(numbers) if self.buckets is None else self._batch_size
        return tuple(self._collator.join([self._graphs[i] for i in numbers], numbers, self.buckets, room).values())
