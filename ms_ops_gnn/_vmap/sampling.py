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
    return tuple([(ops.cat([ops.expand_dims(sample[part], 0) for sample in samples]), 0) for part in range(3)])
