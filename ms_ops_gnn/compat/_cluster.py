"""torch_cluster 1.6.3's functions, with its signatures. `num_workers` and `batch_size` are ignored."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import mindspore as ms
import numpy as np
from mindspore import Tensor, ops

from .._enums import MIN, SCATTER
from .._functions.arguments import FLOAT_DTYPES, NUMERIC_DTYPES, Size, require_tensor, to_flag
from .._functions.clustering import PerAxis, _to_fraction
from .._generated import exports as _gnn
from .._tensors import _stock
from .._tensors._dtypes import to_dtype, working
from ..utils import _steps
from ..utils._arguments import check_index, check_length, in_range, to_index, to_optional_size


def _floats(value: Any) -> Any:
    is_integer = isinstance(value, Tensor) and value.dtype in NUMERIC_DTYPES and value.dtype not in FLOAT_DTYPES
    return ops.cast(value, ms.float32) if is_integer else value


def _flat(points: Any) -> Any:
    """One row of coordinates for each point."""
    if not isinstance(points, Tensor) or points.ndim <= 2:
        return points
    width = 1
    for length in points.shape[1:]:
        width = width * length
    return ops.reshape(working(points), (points.shape[0], width))


def _one_cloud(points: Any, batch: Tensor | None, other: Tensor | None) -> Tensor | None:
    """`batch`, or zeros if only the other set of points has one."""
    if batch is None and isinstance(other, Tensor) and isinstance(points, Tensor) and points.ndim > 0:
        return _stock.zeros_like(_steps.positions(points.shape[0], other))
    return batch


def knn(
    x: Tensor,
    y: Tensor,
    k: int,
    batch_x: Tensor | None = None,
    batch_y: Tensor | None = None,
    cosine: bool = False,
    num_workers: int = 1,
    batch_size: int | None = None,
) -> Tensor:
    """The `k` nearest points of `x` to each of `y`, as [2, E]: row 0 indexes `y`, and row 1 `x`."""
    return _gnn.knn(x, y, k, batch_x, batch_y, cosine)


def knn_graph(
    x: Tensor,
    k: int,
    batch: Tensor | None = None,
    loop: bool = False,
    flow: str = "source_to_target",
    cosine: bool = False,
    num_workers: int = 1,
    batch_size: int | None = None,
) -> Tensor:
    """The edges to each point from its `k` nearest."""
    return _gnn.knn_graph(x, k, batch, loop, flow, cosine)


def radius(
    x: Tensor,
    y: Tensor,
    r: float,
    batch_x: Tensor | None = None,
    batch_y: Tensor | None = None,
    max_num_neighbors: int = 32,
    num_workers: int = 1,
    batch_size: int | None = None,
) -> Tensor:
    """The points of `x` that are nearer than `r` to each of `y`, as in `knn`. Over the cap, the nearest stay."""
    return _gnn.radius(x, y, r, batch_x, batch_y, max_num_neighbors)


def radius_graph(
    x: Tensor,
    r: float,
    batch: Tensor | None = None,
    loop: bool = False,
    max_num_neighbors: int = 32,
    flow: str = "source_to_target",
    num_workers: int = 1,
    batch_size: int | None = None,
) -> Tensor:
    """The edges to each point from those nearer than `r`. Over the cap, the nearest stay."""
    return _gnn.radius_graph(x, r, batch, loop, max_num_neighbors, flow)


def nearest(x: Tensor, y: Tensor, batch_x: Tensor | None = None, batch_y: Tensor | None = None) -> Tensor:
    """For each point of `x`, the index of the nearest of `y` in its cloud."""
    return _gnn.nearest(x, y, _one_cloud(x, batch_x, batch_y), _one_cloud(y, batch_y, batch_x))


@ops.constexpr(reuse_result=False)
def _fractions(ratio: Any) -> tuple[Any, Tensor, Tensor]:
    """The largest of the clouds' ratios, and the numerator and the denominator of each."""
    values = np.asarray(ratio.asnumpy() if isinstance(ratio, Tensor) else None)
    if values.ndim != 1 or not values.size:
        raise TypeError(f"fps: ratio must be one number or one for each cloud, and constant in a graph; got {ratio!r}")
    terms = np.array([_to_fraction(value) for value in values], np.int64)
    return Tensor(values.max()), Tensor(terms[:, 0].copy()), Tensor(terms[:, 1].copy())


def _sample(points: Tensor, batch: Tensor | None, ratio: Any, random_start: bool) -> Tensor:
    if batch is None or not isinstance(ratio, Tensor) or ratio.size == 1:
        return _gnn.fps(points, batch, 0.5 if ratio is None else ratio, random_start)
    # A cloud's smaller sample is the start of its larger one.
    most, numerators, denominators = _fractions(ratio)
    picks, count = _gnn.fps(points, batch, most, random_start), numerators.shape[0]
    sizes = to_dtype(_steps.count_each(batch, count, "fps: for the entries of ratio, batch[{}] = {}"), ms.int64)
    clouds = _steps.take(batch, picks, "fps")
    starts = _steps.take(_steps.bucket(clouds, clouds, count, "fps")[0], clouds, "fps")
    places = to_dtype(_steps.positions(picks.shape[0], starts) - starts, ms.int64)
    is_kept = places * _steps.take(denominators, clouds, "fps") < _steps.take(sizes * numerators, clouds, "fps")
    return _steps.take(picks, _steps.true_positions(is_kept, picks.dtype, "fps"), "fps")


def fps(
    src: Tensor,
    batch: Tensor | None = None,
    ratio: Tensor | float | None = None,
    random_start: bool = True,
    batch_size: int | None = None,
    ptr: Tensor | Sequence[int] | None = None,
) -> Tensor:
    """Farthest-point sampling of `[N, ...]`. Returns rows of `src`, cloud by cloud.

    `ratio` is one number, by default 0.5, or a Tensor with one for each cloud. The offsets `ptr` replace `batch`.
    """
    caller = "fps"
    require_tensor(caller, "src", src, FLOAT_DTYPES, "floats")
    if src.ndim == 0:
        raise ValueError(f"{caller}: src must have an axis of points")
    if ptr is None:
        return _sample(_flat(src), batch, ratio, random_start)
    offsets = to_index(caller, "ptr", ptr)
    numbers = _stock.arange(1, offsets.shape[0], offsets.dtype)
    clouds = _steps.repeat(numbers, offsets, src.shape[0], caller + ": ptr[{}] = {}")
    inside = _steps.true_positions(clouds > 0, offsets.dtype, caller)
    points = _steps.take(_flat(src), inside, caller)
    picks = _sample(points, _steps.less_one(_steps.take(clouds, inside, caller)), ratio, random_start)
    return _steps.take(inside, picks, caller)


def grid_cluster(pos: Tensor, size: PerAxis, start: PerAxis | None = None, end: PerAxis | None = None) -> Tensor:
    """The number of each point's voxel, for voxels with edges `size` from `start` to `end`."""
    return _gnn.grid_cluster(_flat(_floats(pos)), _floats(size), _floats(start), _floats(end))


def graclus_cluster(row: Tensor, col: Tensor, weight: Tensor | None = None, num_nodes: Size = None) -> Tensor:
    """Pairs nodes along edges, heaviest first. Each node's label is the lower number of its pair, or its own."""
    return _gnn.graclus_cluster(row, col, _floats(weight), num_nodes)


def _edges_taken(walks: Tensor, row: Tensor, col: Tensor) -> Tensor:
    """The first edge between the two nodes of each step, or -1."""
    caller = "random_walk"
    count, steps, edges = walks.shape[0], walks.shape[1] - 1, row.shape[0]
    origins = ops.reshape(_steps.take(walks, _stock.arange(0, steps), caller, 1), (count * steps,))
    goals = ops.reshape(_steps.take(walks, _stock.arange(1, steps + 1), caller, 1), (count * steps,))
    ranks = _steps.rank(_steps.cat(row, origins), _steps.cat(col, goals), caller)
    of_edges = _steps.take(ranks, _stock.arange(0, edges), caller)
    of_steps = _steps.take(ranks, _stock.arange(edges, edges + count * steps), caller)
    numbers = _stock.arange(1, edges + 1, row.dtype)
    first = _steps.reduce_rows(numbers, of_edges, None, ranks.shape[0], MIN, caller, 0, SCATTER)
    return ops.reshape(_steps.less_one(_steps.take(first, of_steps, caller)), (count, steps))


def random_walk(
    row: Tensor,
    col: Tensor,
    start: Tensor,
    walk_length: int,
    p: float = 1,
    q: float = 1,
    coalesced: bool = True,
    num_nodes: Size = None,
    return_edge_indices: bool = False,
) -> Any:
    """A walk from each of `start` along the edges from `row` to `col`, as `[len(start), walk_length + 1]` nodes.

    Args:
        row: Each edge's source.
        col: Its target.
        start: The walks' first nodes.
        walk_length: The number of steps. A walk stays at a dead end.
        p: node2vec's return parameter.
        q: Its in-out parameter.
        coalesced: Whether edges are numbered after sorting them by (row, col), or as they are given.
        num_nodes: By default the largest number + 1.
        return_edge_indices: Whether a second result has the edge of each step, or -1 at a dead end.
    """
    caller = "random_walk"
    check_index(caller, "row", row)
    check_index(caller, "col", col)
    check_index(caller, "start", start)
    check_length(caller, "row", row, "col", col, 0)
    count = to_optional_size(caller, "num_nodes", num_nodes)
    if count is None:
        count = ops.maximum(_steps.implied_size(row, None), _steps.implied_size(col, None))
        count = ops.maximum(count, _steps.implied_size(start, None))
    sources, targets = in_range(row, count, caller + ": row[{}] = {}"), in_range(col, count, caller + ": col[{}] = {}")
    if to_flag(caller, "coalesced", coalesced):
        _, sources, order = _steps.bucket(targets, sources, count, caller)
        targets = _steps.take(targets, order, caller)
    indptr, indices, order = _steps.bucket(sources, targets, count, caller)
    walks = _gnn.random_walk(indptr, indices, start, walk_length, p, q)
    if not to_flag(caller, "return_edge_indices", return_edge_indices):
        return walks
    if coalesced:
        return walks, _edges_taken(walks, _steps.take(sources, order, caller), indices)
    return walks, _edges_taken(walks, sources, targets)
