"""What the loaders share: which items a batch has, and which epoch comes next, however they are read.

A batch is a function of a seed and a step, which counts batches from the start of epoch 0. So workers and shards need
not talk: the process that reads them counts the epochs, and sends both numbers as one index.
"""

from __future__ import annotations

import operator
import os
from collections.abc import Iterator
from typing import Any

import numpy as np
from mindspore.dataset import GeneratorDataset
from mindspore.dataset.engine.datasets import TransferDataset

from ms_ops_gnn._hooks import datasets
from ms_ops_gnn._tensors._seeds import draws
from ms_ops_gnn.data._buckets import Buckets
from ms_ops_gnn.data._checks import to_count, to_flag

Batch = tuple[np.ndarray, ...]
Shard = tuple[int, int]

_WHOLE = 1, 0
# An index of 63 bits holds a step, whether it only fills a shard up, and a seed that was drawn.
_STEPS, _DRAWN_SEEDS = 2**38, 2**24


class Loader:
    """Batches, each a tuple of NumPy arrays in the order of `column_names`. Each pass over them is a new epoch."""

    column_names: list[str]
    buckets: Buckets | None
    # What pads the columns that 0 does not.
    _fills: dict[str, Any]

    def __init__(
        self,
        items: np.ndarray,
        unit: str,
        batch_size: int,
        shuffle: bool,
        seed: int | None,
        drop_last: bool,
        epochs: int,
    ) -> None:
        self._name = name = type(self).__name__
        self._items, self._batch_size = items, to_count(name, "batch_size", batch_size, 1)
        self._is_random = self._shuffle = to_flag(name, "shuffle", shuffle)
        self._seed = None if seed is None else to_count(name, "seed", seed)
        self._epochs = to_count(name, "epochs", epochs, 1)
        whole, left = divmod(len(items), self._batch_size)
        self._batches = whole + (not to_flag(name, "drop_last", drop_last) and left > 0)
        if self._batches == 0:
            raise ValueError(f"{name}: {len(items)} {unit} make no batch of {self._batch_size}")
        self._last_order, self._restarts, self._drawn_seed = ((-1, -1), items), -1, 0
        self.set_epoch(0)
        self._coming(_WHOLE)
        datasets.adapt_sources(_is_loader, _dataset_arguments)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        datasets.adapt_sources(_is_loader, _dataset_arguments)

    def _make(self, seed: int, step: int) -> Batch:
        raise NotImplementedError

    def _order(self, seed: int, epoch: int) -> np.ndarray:
        last = self._last_order
        if self._shuffle and last[0] != (seed, epoch):
            # One assignment, because threads may share the loader.
            self._last_order = last = (seed, epoch), np.random.default_rng([seed, epoch]).permutation(self._items)
        return last[1][: self._batches * self._batch_size]

    def _items_of(self, seed: int, step: int) -> np.ndarray:
        epoch, batch = divmod(step, self._batches)
        return self._order(seed, epoch)[batch * self._batch_size :][: self._batch_size]

    def _batch(self, drawn_seed: int, step: int, is_filler: bool = False) -> Batch:
        batch = self._make(drawn_seed if self._seed is None else self._seed, step)
        if not is_filler:
            return batch
        # A model for unpadded batches takes neither -1 nor an empty graph, so it gets a real batch, masked.
        fills = (self._fills.get(name, 0) for name in self.column_names)
        return tuple(np.full_like(c, fill) if self.buckets or fill is False else c for c, fill in zip(batch, fills))

    def _coming(self, shard: Shard) -> tuple[int, int]:
        """The drawn seed and the first step of that shard's next pass."""
        # Shards draw none: they must agree, and their processes may have been seeded differently.
        if shard == _WHOLE and self._seed is None and self._restarts != draws().restarts:
            self._restarts, self._drawn_seed = draws().restarts, draws().next("loaders") % _DRAWN_SEEDS
            self._next_steps.pop(shard, None)
        return self._drawn_seed if shard == _WHOLE else 0, self._next_steps.get(shard, self._first_step)

    def _advance(self, shard: Shard, step: int) -> None:
        self._next_steps[shard], self._indexed = max(step, self._next_steps.get(shard, 0)), 0

    def set_epoch(self, epoch: int) -> None:
        """Makes this the epoch of the next loop or new iterator, in every shard. Later ones follow it."""
        caller, most = f"{self._name}.set_epoch", _STEPS // 2 // self._batches
        if to_count(caller, "epoch", epoch) > most:
            raise ValueError(f"{caller}: epoch must be at most {most}, not {epoch}")
        self._first_step, self._indexed, self._process = int(epoch) * self._batches, 0, os.getpid()
        self._next_steps: dict[Shard, int] = {}

    def dataset(self, num_workers: int = 1, num_shards: int = 1, shard_id: int = 0) -> GeneratorDataset:
        """A MindSpore dataset of `column_names`, in which each pass is a new epoch.

        Args:
            num_workers: From 2 on, that many processes make the batches, which are the same for any number.
            num_shards: How many share the batches. Wholly masked ones make the shards equally long.
            shard_id: Which of them this is.
        """
        caller = f"{self._name}.dataset"
        # MindSpore refuses more workers than cores.
        workers = min(to_count(caller, "num_workers", num_workers, 1), os.cpu_count() or 1)
        source, sampler = _Source(self), _Sampler(self, _to_shard(caller, num_shards, shard_id))
        return GeneratorDataset(source, self.column_names, num_parallel_workers=workers, sampler=sampler)

    def __len__(self) -> int:
        return self._epochs * self._batches

    def __iter__(self) -> Iterator[Batch]:
        seed, first = self._coming(_WHOLE)
        self._advance(_WHOLE, first + len(self))
        for step in range(first, first + len(self)):
            yield self._batch(seed, step)

    def __getitem__(self, index: int) -> Batch:
        """A look at a batch of the coming epoch."""
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"{self._name}: batch {index} is out of range for {len(self)} batches")
        self._indexed += 1
        if self._is_random and (self._indexed >= 2 * len(self) or self._process != os.getpid()):
            raise RuntimeError(
                f"{self._name}: loader[i] cannot advance, and would repeat one epoch. Write `for batch in loader` or "
                "loader.dataset(num_workers), or call loader.set_epoch(epoch) in this process before each epoch"
            )
        seed, first = self._coming(_WHOLE)
        return self._batch(seed, first + operator.index(index) % len(self))


class _Source:
    """A loader's batches, by the indices of `_Sampler`."""

    def __init__(self, loader: Loader) -> None:
        self._loader = loader

    def __len__(self) -> int:
        return len(self._loader)

    def __getitem__(self, index: int) -> Batch:
        rest, drawn_seed = divmod(int(index), _DRAWN_SEEDS)
        return self._loader._batch(drawn_seed, rest // 2, rest % 2 == 1)


class _Sampler:
    """One shard's indices in one pipeline.

    A pipeline reads ahead by a number of epochs that depends on timing, and output_shapes() runs one of its own. So the
    loader advances only by what an iterator hands out. A sink to a device has none, and advances by what it asks for.
    """

    def __init__(self, loader: Loader, shard: Shard, is_sunk: bool = False) -> None:
        self._loader, self._shard, self._is_sunk = loader, shard, is_sunk
        self._start: tuple[int, int] | None = None
        self._made = self._ended = self._rows = 0
        datasets.report_reading(_Sampler)

    def __deepcopy__(self, memo: dict[int, Any]) -> _Sampler:
        """Each pipeline is a deep copy of the datasets, from the last one down."""
        return _Sampler(self._loader, self._shard, any(isinstance(copy, TransferDataset) for copy in memo.values()))

    def __len__(self) -> int:
        return -(-len(self._loader) // self._shard[0])

    def __iter__(self) -> Iterator[int]:
        (seed, first), count, (shards, shard_id) = self.on_open(), len(self._loader), self._shard
        first, self._made = first + self._made * count, self._made + 1
        if self._is_sunk:
            self._loader._advance(self._shard, first + count)
        for at in range(shard_id, shards * len(self), shards):
            yield (2 * (first + at % count) + (at >= count)) * _DRAWN_SEEDS + seed

    def on_open(self) -> tuple[int, int]:
        self._start = self._start or self._loader._coming(self._shard)
        return self._start

    def on_row(self) -> None:
        # After take() an epoch has fewer rows than a pass, and after repeat() more.
        passes = max(self._ended, self._rows // len(self)) + 1
        self._loader._advance(self._shard, self.on_open()[1] + passes * len(self._loader))
        self._rows += 1

    def on_end(self) -> None:
        self._ended += 1


def _to_shard(caller: str, num_shards: Any, shard_id: Any) -> Shard:
    shard = to_count(caller, "num_shards", num_shards, 1), to_count(caller, "shard_id", shard_id)
    if shard_id >= num_shards:
        raise ValueError(f"{caller}: shard_id = {shard_id} is out of range for {num_shards} shards")
    return shard


def _is_loader(source: Any) -> bool:
    return isinstance(source, Loader) or getattr(source, "gi_code", None) is Loader.__iter__.__code__


def _dataset_arguments(
    source: Any, shuffle: Any = None, num_shards: Any = None, shard_id: Any = None, **others: Any
) -> dict[str, Any]:
    """Makes GeneratorDataset(loader, ...) what loader.dataset(...) is, or refuses it."""
    if not isinstance(source, Loader):
        raise TypeError("GeneratorDataset would repeat one epoch of iter(loader). Write loader.dataset()")
    caller = f"GeneratorDataset of a {source._name}"
    for name in ("sampler", "batch_sampler", "num_samples"):
        if others.get(name) is not None:
            raise ValueError(f"{caller}: {name} would repeat one epoch. Write loader.dataset(), or .take(count) of it")
    if shuffle and not source._shuffle:
        raise ValueError(f"{caller}: shuffle would only reorder whole batches. Give shuffle=True to the loader")
    shard = _WHOLE if num_shards is None and shard_id is None else (num_shards, shard_id)
    sampler = _Sampler(source, _to_shard(caller, *shard))
    if len(source) % shard[0]:
        raise ValueError(
            f"{caller}: {len(source)} batches do not divide among {num_shards} shards. Write loader.dataset(num_shards="
            f"{num_shards}, shard_id={shard_id}), which adds wholly masked ones, and divide a loss by at least 1"
        )
    return {**others, "source": _Source(source), "sampler": sampler}
