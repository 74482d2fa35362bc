"""Results here depend on a whole example, and on its seed, so examples are not joined: each gets a call."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, ops

from .._generated import primitives
from .rule import Mapped, batching
from .sampling import _example


def _each(primitive: Any, batch: int, arguments: tuple[Mapped, ...]) -> tuple[Tensor, int]:
    results: tuple[Tensor, ...] = ()
    for number in range(batch):
        result = primitive(*[_example(mapped, number, batch, arguments[-1][0]) for mapped in arguments])
        results += (ops.expand_dims(result, 0),)
    return ops.cat(results), 0


def _require(is_fixed: bool, name: str, caller: Mapped) -> None:
    if not is_fixed:
        raise ValueError(f"{caller[0]}: under vmap it needs {name}, so that all results have one shape")


@batching("fps")
def fps(
    batch: int,
    x: Mapped,
    clouds: Mapped,
    seed: Mapped,
    numerator: Mapped,
    denominator: Mapped,
    count: Mapped,
    size: Mapped,
    caller: Mapped,
) -> Any:
    _require(clouds[0] is None or size[0] is not None, "size", caller)
    return _each(primitives.fps, batch, (x, clouds, seed, numerator, denominator, count, size, caller))


@batching("grid_cluster")
def grid_cluster(batch: int, pos: Mapped, size: Mapped, start: Mapped, end: Mapped, caller: Mapped) -> Any:
    return _each(primitives.grid_cluster, batch, (pos, size, start, end, caller))


@batching("graclus_cluster")
def graclus_cluster(
    batch: int, row: Mapped, col: Mapped, seed: Mapped, weight: Mapped, num_nodes: Mapped, caller: Mapped
) -> Any:
    _require(num_nodes[0] is not None, "num_nodes", caller)
    return _each(primitives.graclus_cluster, batch, (row, col, seed, weight, num_nodes, caller))


@batching("shifted_triplets")
def shifted_triplets(
    batch: int,
    edge_index: Mapped,
    shifts: Mapped,
    num_nodes: Mapped,
    size: Mapped,
    ignore_negative: Mapped,
    caller: Mapped,
) -> Any:
    _require(size[0] is not None, "size", caller)
    return _each(primitives.shifted_triplets, batch, (edge_index, shifts, num_nodes, size, ignore_negative, caller))
