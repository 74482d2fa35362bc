"""Fewer points or nodes from many: by sampling, by voxel, or by matching."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, Union

import mindspore as ms
import numpy as np
from mindspore import Tensor

from .._generated import routes
from .._hooks.floats import exact_constexpr
from .._tensors._seeds import Seed, seed_tensor
from .arguments import Size, checked_size, to_flag

PerAxis = Union[Tensor, float, Sequence[float]]

_LARGEST_TERM = 2**31 - 1


@lru_cache(maxsize=256)
def _simple_fraction(ratio: float, precision: float) -> tuple[int, int]:
    """The fraction that `ratio` was meant to be: a simple one within its rounding, or else the closest."""
    exact = Fraction(ratio)
    for bits in range(1, 32):
        near = exact.limit_denominator(2**bits - 1)
        if abs(near - exact) <= exact * Fraction(precision):
            break
    return (near.numerator, near.denominator) if near else (1, _LARGEST_TERM)


@exact_constexpr
def _to_fraction(ratio: Any) -> tuple[int, int]:
    value = np.asarray(ratio.asnumpy() if isinstance(ratio, Tensor) else ratio)
    if value.dtype.kind not in "fiu" or value.size != 1:
        raise TypeError(f"fps: ratio must be one number, and constant in a graph; got {ratio!r}")
    if not 0 < value.item() <= 1:
        raise ValueError(f"fps: ratio = {value.item()} must be above 0 and at most 1")
    return _simple_fraction(value.item(), float(np.finfo(value.dtype).eps) if value.dtype.kind == "f" else 0.0)


def fps(
    x: Tensor,
    batch: Tensor | None = None,
    ratio: float = 0.5,
    random_start: bool = True,
    count: Size = None,
    seed: Seed = None,
    size: Size = None,
    ignore_negative: bool = False,
) -> Tensor:
    """Farthest-point sampling. Returns distinct rows of `x`, cloud by cloud, in the order that they were chosen.

    Each is the point farthest from those before it, and the lowest row among equals.

    Args:
        x: Points, `[N, D]`.
        batch: The cloud of each point, sorted. None is one cloud.
        ratio: A cloud of n points gives `ceil(ratio * n)`, with no rounding error.
        random_start: Whether each cloud starts at a random point, or at its first.
        count: In place of `ratio`, a cloud gives `min(count, n)`.
        seed: An int or a one-element integer Tensor. None draws afresh on every call.
        size: A fixed length for the result, which then ends in -1.
        ignore_negative: Whether a point whose batch entry is negative is padding, and so in no cloud.
    """
    each, length = checked_size("fps", "count", count), checked_size("fps", "size", size)
    fraction = _to_fraction(ratio) if count is None else (1, 1)
    start = seed_tensor("fps", seed) if to_flag("fps", "random_start", random_start) else None
    is_padded = to_flag("fps", "ignore_negative", ignore_negative)
    return routes.padded_fps("fps", x, batch, start, fraction[0], fraction[1], each, length, ignore_negative=is_padded)


@exact_constexpr
def _numbers_to_tensor(name: str, numbers: Any, is_double: bool) -> Tensor:
    try:
        values = np.asarray(numbers)
    except ValueError:
        values = np.asarray(None)
    if values.dtype.kind not in "fiu":
        raise TypeError(
            f"grid_cluster: {name} must be a Tensor, or numbers that are constant in a graph; got {numbers!r}"
        )
    return Tensor(values.astype(np.float64 if is_double else np.float32))


def _per_axis(name: str, value: Any, pos: Tensor) -> Any:
    if isinstance(value, Tensor):
        return value
    return _numbers_to_tensor(name, value, isinstance(pos, Tensor) and pos.dtype == ms.float64)


def grid_cluster(pos: Tensor, size: PerAxis, start: PerAxis | None = None, end: PerAxis | None = None) -> Tensor:
    """The int64 number of each point's voxel, with the first axis counting fastest.

    Args:
        pos: Points, `[N, D]`.
        size: The voxel's edges. Like `start` and `end`, it has one number for each axis, or one for all.
        start: The grid's first corner; by default the points' lowest coordinates.
        end: Its last corner; by default their highest.
    """
    first = None if start is None else _per_axis("start", start, pos)
    last = None if end is None else _per_axis("end", end, pos)
    return routes.grid_cluster("grid_cluster", pos, _per_axis("size", size, pos), first, last)


def graclus_cluster(
    row: Tensor, col: Tensor, weight: Tensor | None = None, num_nodes: Size = None, seed: Seed = None
) -> Tensor:
    """Pairs nodes along edges, heaviest first, until no edge joins two single nodes. Returns each node's label.

    A label is the lower number of the node's pair, or its own.

    Args:
        row: One end of each edge. Direction does not matter.
        col: The other end.
        weight: One float for each edge. NaN is the heaviest.
        num_nodes: By default, one more than the largest end.
        seed: Orders edges of equal weight: an int or a one-element integer Tensor. None draws afresh on every call.
    """
    nodes = checked_size("graclus_cluster", "num_nodes", num_nodes)
    return routes.graclus_cluster("graclus_cluster", row, col, seed_tensor("graclus_cluster", seed), weight, nodes)
