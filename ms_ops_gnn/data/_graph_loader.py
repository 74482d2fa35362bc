"""Mini-batches of whole graphs, as a source for `GeneratorDataset`."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ms_ops_gnn.data._buckets import Buckets, to_count
from ms_ops_gnn.data._collate import Collator, check_buckets

_PLANNED_BATCHES = 512


def _to_flag(name: str, value: Any) -> bool:
    if not isinstance(value, (bool, np.bool_)):
        raise TypeError(f"GraphLoader: {name} must be a bool, not {value!r}")
    return bool(value)


class GraphLoader:
    """A sequence of batches, each a tuple of `collate`'s arrays in the order of `column_names`.

    A batch depends on the arguments, its epoch and its number alone, so workers and shards need not talk.

    Args:
        graphs: Dicts of arrays: a list, or anything with `__len__` and `__getitem__`.
        batch_size: The graphs of a batch.
        node, edge, graph: As for `collate`.
        shuffle: Whether each epoch has its own order.
        seed: Decides those orders. Give every shard the same.
        buckets: Pads each batch to `batch_size` graphs, and its nodes and edges to these `Buckets`. A number reads
            every graph once, and chooses at most that many sizes, which hold any batch.
        drop_last: Leaves out an epoch's last batch if it is short.
        epochs: How many epochs follow each other in the sequence.

    Attributes:
        column_names: For `GeneratorDataset`.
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
        seed: int = 0,
        buckets: Buckets | int | None = None,
        drop_last: bool = False,
        epochs: int = 1,
    ) -> None:
        if isinstance(graphs, Mapping) or not (hasattr(graphs, "__len__") and hasattr(graphs, "__getitem__")):
            raise TypeError(f"GraphLoader: graphs must be a list of dicts, not {type(graphs).__name__}")
        self._graphs, self._collator = graphs, Collator("GraphLoader", node, edge, graph)
        self._batch_size = to_count("GraphLoader", "batch_size", batch_size, 1)
        self._shuffle, self._seed = _to_flag("shuffle", shuffle), to_count("GraphLoader", "seed", seed)
        self._first_epoch, self._epochs = 0, to_count("GraphLoader", "epochs", epochs, 1)
        self._used = len(graphs) - len(graphs) % self._batch_size * _to_flag("drop_last", drop_last)
        if self._used == 0:
            raise ValueError(f"GraphLoader: {len(graphs)} graphs make no batch of {self._batch_size}")
        self._starts = range(0, self._used, self._batch_size)
        self._last_order = -1, np.arange(0)
        self.column_names = self._collator.column_names
        if isinstance(buckets, (int, np.integer)):
            buckets = self._planned(to_count("GraphLoader", "buckets", buckets, 1))
        elif buckets is not None:
            check_buckets("GraphLoader", buckets)
        self.buckets = buckets

    def _order(self, epoch: int) -> np.ndarray:
        epoch, last = epoch * self._shuffle, self._last_order
        if last[0] != epoch:
            count = len(self._graphs)
            order = np.random.default_rng([self._seed, epoch]).permutation(count) if self._shuffle else np.arange(count)
            # One assignment, because threads may share the loader.
            self._last_order = last = epoch, order[: self._used]
        return last[1]

    def _planned(self, count: int) -> Buckets:
        lengths = np.array([self._collator.lengths(self._graphs[i], i) for i in range(len(self._graphs))])
        epochs = -(-_PLANNED_BATCHES // len(self._starts)) if self._shuffle else 1
        samples = np.concatenate([np.add.reduceat(lengths[self._order(e)], self._starts) for e in range(epochs)])
        # The last size holds the largest batch that there can be. It costs nothing unless it is needed.
        largest = np.sort(lengths, 0)[-self._batch_size :].sum(0) if self._shuffle else samples.max(0)
        largest = np.maximum(largest, 1)
        for usual in range(count, 0, -1):
            sizes = np.unique([*np.minimum(Buckets.from_samples(samples, usual).sizes, largest), largest], axis=0)
            if len(sizes) <= count:
                return Buckets(sizes.tolist())
        return Buckets([largest.tolist()])

    def set_epoch(self, epoch: int) -> None:
        """Starts the sequence at this epoch. Worker processes that are already running do not see it."""
        self._first_epoch = to_count("GraphLoader.set_epoch", "epoch", epoch)

    def __len__(self) -> int:
        return self._epochs * len(self._starts)

    def __getitem__(self, index: int) -> tuple[np.ndarray, ...]:
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"GraphLoader: batch {index} is out of range for {len(self)} batches")
        epoch, batch = divmod(operator.index(index) % len(self), len(self._starts))
        numbers = self._order(self._first_epoch + epoch)[self._starts[batch] :][: self._batch_size].tolist()
        room = len(numbers) if self.buckets is None else self._batch_size
        return tuple(self._collator.join([self._graphs[i] for i in numbers], numbers, self.buckets, room).values())

    def __iter__(self) -> Iterator[tuple[np.ndarray, ...]]:
        # Python's own way would take an IndexError in the user's `graphs` for the end.
        return (self[index] for index in range(len(self)))
