"""A row's draws follow from its position and its seed, so examples are not joined: each gets a call of its own."""

from __future__ import annotations

from typing import Any

from mindspore import ops

from .._generated import primitives
from .._gradients.dtypes import reshape
from .axes import batch_at, example_shape
from .graphs import numbers, reordered
from .rule import Mapped, batching


def _example(mapped: Mapped, number: int, batch: int, caller: str) -> Any:
    if mapped[1] is None:
        return mapped[0]
    return reshape(reordered(batch_at(mapped, 0, batch), numbers(number, 1), caller), example_shape(mapped))


def _stacked(samples: tuple[Any, ...]) -> Any:
    parts = range(len(samples[0]))
    return tuple([(ops.cat([ops.expand_dims(sample[part], 0) for sample in samples]), 0) for part in parts])


@batching("sample_neighbors")
def sample_neighbors(
    batch: int,
    indptr: Mapped,
    indices: Mapped,
    nodes: Mapped,
    seed: Mapped,
    weight: Mapped,
    fanout: Mapped,
    replace: Mapped,
    size: Mapped,
    caller: Mapped,
) -> Any:
    name = caller[0]
    if size[0] is None:
        raise ValueError(f"{name}: under vmap it needs size, so that all results have one shape")
    samples: tuple[Any, ...] = ()
    for number in range(batch):
        tensors = [_example(mapped, number, batch, name) for mapped in (indptr, indices, nodes, seed, weight)]
        samples += (primitives.sample_neighbors(*tensors, fanout[0], replace[0], size[0], name),)
    return _stacked(samples)


@batching("neighbor_sample")
def neighbor_sample(
    batch: int,
    indptr: Mapped,
    indices: Mapped,
    seeds: Mapped,
    seed: Mapped,
    weight: Mapped,
    num_neighbors: Mapped,
    replace: Mapped,
    node_size: Mapped,
    edge_size: Mapped,
    caller: Mapped,
) -> Any:
    name = caller[0]
    if node_size[0] is None or edge_size[0] is None:
        raise ValueError(f"{name}: under vmap it needs size, so that all results have one shape")
    options = (num_neighbors[0], replace[0], node_size[0], edge_size[0], name)
    samples: tuple[Any, ...] = ()
    for number in range(batch):
        tensors = [_example(mapped, number, batch, name) for mapped in (indptr, indices, seeds, seed, weight)]
        samples += (primitives.neighbor_sample(*tensors, *options),)
    return _stacked(samples)
