"""Lets a loader advance under GeneratorDataset, which tells a source of no epoch, and reads ahead of its consumer."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from functools import cache, wraps
from typing import Any

from mindspore.dataset import GeneratorDataset
from mindspore.dataset.engine import iterators


@cache
def adapt_sources(is_ours: Callable[[Any], bool], adapt: Callable[..., dict[str, Any]]) -> None:
    """Where `is_ours(source)`, GeneratorDataset takes the arguments that `adapt` makes of those it was given."""
    original = GeneratorDataset.__init__

    @wraps(original)
    def init(self: Any, source: Any, *args: Any, **kwargs: Any) -> None:
        if not is_ours(source):
            return original(self, source, *args, **kwargs)
        given = inspect.signature(original).bind(self, source, *args, **kwargs).arguments
        return original(given.pop("self"), **adapt(**given))

    GeneratorDataset.__init__ = init


def _samplers(dataset: Any, kind: type) -> Iterator[Any]:
    sampler = outermost = getattr(dataset, "sampler", None)
    while sampler is not None:
        if isinstance(ours := getattr(sampler, "sampler", None), kind):
            if sampler is not outermost:
                raise ValueError(
                    "split() and add_sampler() pick batches, which hold other items in each epoch. Make a loader of "
                    "each part of the data, or write loader.dataset(num_shards=..., shard_id=...)"
                )
            yield ours
        sampler = getattr(sampler, "child_sampler", None)
    for child in getattr(dataset, "children", ()):
        yield from _samplers(child, kind)


@cache
def report_reading(kind: type) -> None:
    """An iterator tells each sampler of this kind in its pipeline when it opens, gives a row, and ends an epoch."""
    original = iterators.Iterator.__next__

    @wraps(original)
    def read(self: Any) -> Any:
        if not hasattr(self, "_gnn_samplers"):
            self._gnn_samplers = list(_samplers(getattr(self, "dataset", None), kind))
            for sampler in self._gnn_samplers:
                sampler.on_open()
        try:
            row = original(self)
        except StopIteration:
            for sampler in self._gnn_samplers:
                sampler.on_end()
            raise
        for sampler in self._gnn_samplers:
            sampler.on_row()
        return row

    iterators.Iterator.__next__ = read
