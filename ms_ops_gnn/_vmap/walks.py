"""A draw follows from its position and its seed, so examples are not joined: each gets a call of its own."""

from __future__ import annotations

from typing import Any

from .._generated import primitives
from .clustering import _each, _require
from .rule import Mapped, batching


@batching("random_walk")
def random_walk(
    batch: int,
    indptr: Mapped,
    indices: Mapped,
    start: Mapped,
    seed: Mapped,
    walk_length: Mapped,
    p_bits: Mapped,
    q_bits: Mapped,
    caller: Mapped,
) -> Any:
    return _each(primitives.random_walk, batch, (indptr, indices, start, seed, walk_length, p_bits, q_bits, caller))


@batching("negative_sampling")
def negative_sampling(
    batch: int,
    edge_index: Mapped,
    seed: Mapped,
    num_nodes: Mapped,
    num_targets: Mapped,
    num_neg_samples: Mapped,
    size: Mapped,
    caller: Mapped,
) -> Any:
    _require(size[0] is not None, "size", caller)
    arguments = (edge_index, seed, num_nodes, num_targets, num_neg_samples, size, caller)
    return _each(primitives.negative_sampling, batch, arguments)
