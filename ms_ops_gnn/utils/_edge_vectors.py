"""The vectors of a graph on points, in open space or across periodic cells."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import Tensor, ops

from .._enums import PADDED_SCATTER, SCATTER
from .._functions.arguments import FLOAT_DTYPES, NUMERIC_DTYPES, require_tensor, to_flag
from .._tensors import _stock
from .._tensors._degrees import weight_dtype
from .._tensors._dtypes import to_dtype
from .._tensors._shapes import differ, is_empty
from ._arguments import check_edge_index, check_index, check_length
from ._steps import line

_CALLER = "edge_vectors"


def _check_images(pos: Tensor, edges: int, shifts: Any, cell: Any, batch: Any) -> None:
    axes = pos.shape[1]
    require_tensor(_CALLER, "shifts", shifts, NUMERIC_DTYPES, "integers or floats")
    if shifts.ndim != 2 or differ(shifts.shape[0], edges) or differ(shifts.shape[1], axes):
        raise ValueError(f"{_CALLER}: shifts must have shape [{edges}, {axes}], not {shifts.shape}")
    require_tensor(_CALLER, "cell", cell, FLOAT_DTYPES, "floats")
    if cell.ndim not in (2, 3) or differ(cell.shape[-2], axes) or differ(cell.shape[-1], axes):
        raise ValueError(f"{_CALLER}: cell must have shape [{axes}, {axes}] or [B, {axes}, {axes}], not {cell.shape}")
    if batch is not None:
        check_index(_CALLER, "batch", batch)
        check_length(_CALLER, "batch", batch, "pos", pos, 0)
    elif cell.ndim == 3 and differ(cell.shape[0], 1):
        raise ValueError(f"{_CALLER}: there are {cell.shape[0]} cells, so batch must say which one each point is in")


def _cell_of_each_point(pos: Tensor, cell: Any, batch: Any, layout: int) -> Tensor:
    cells, axes = to_dtype(cell, pos.dtype), pos.shape[1]
    if batch is None or cell.ndim == 2:
        return _stock.take(ops.reshape(cells, (1, axes, axes)), _stock.full((pos.shape[0],), 0, ms.int32))
    return _stock.take(cells, batch, _CALLER + ": batch[{}] = {}", 0, layout)


def edge_vectors(
    pos: Tensor,
    edge_index: Tensor,
    shifts: Tensor | None = None,
    cell: Tensor | None = None,
    batch: Tensor | None = None,
    ignore_negative: bool = False,
) -> Tensor:
    """`pos[source] + shifts @ cell - pos[target]` for each edge, in the dtype of `pos`. `cell` has a gradient too.

    Args:
        pos: The points, [N, 3].
        edge_index: [2, E], the source and the target of each edge.
        shifts: [E, 3], as `radius_graph_pbc` gives them. They come with `cell`.
        cell: A lattice vector in each row: [3, 3], or [B, 3, 3] with one cell for each cloud.
        batch: The cloud that each point is in, which several cells need.
        ignore_negative: Whether an edge with a negative end is padding, which gives 0, and not an error. A point
            whose `batch` is negative is then padding too, which no real edge may reach.
    """
    require_tensor(_CALLER, "pos", pos, FLOAT_DTYPES, "floats")
    if pos.ndim != 2:
        raise ValueError(f"{_CALLER}: pos must have shape [points, axes], not {pos.shape}")
    check_edge_index(_CALLER, edge_index)
    if (shifts is None) != (cell is None):
        raise ValueError(f"{_CALLER}: shifts and cell go together, but {'cell' if cell is None else 'shifts'} is None")
    is_padded = to_flag(_CALLER, "ignore_negative", ignore_negative)
    if shifts is not None:
        _check_images(pos, edge_index.shape[1], shifts, cell, batch)
    source, target = line(edge_index, 0, _CALLER), line(edge_index, 1, _CALLER)
    if is_empty(source.shape):
        return _stock.take(pos, source)
    if is_padded:
        lower = ops.minimum(source, target)
        source, target = ops.select(lower < 0, lower, source), ops.select(lower < 0, lower, target)
    # The second derivative of gathers compiles three times as quickly as that of the fused products.
    layout = PADDED_SCATTER if is_padded else SCATTER
    points = to_dtype(pos, weight_dtype(pos.dtype))
    start = _stock.take(points, source, _CALLER + ": edge_index[0, {}] = {}", 0, layout)
    vectors = ops.sub(start, _stock.take(points, target, _CALLER + ": edge_index[1, {}] = {}", 0, layout))
    if shifts is not None:
        cells = _stock.take(_cell_of_each_point(points, cell, batch, layout), target, _CALLER, 0, layout)
        counts = ops.reshape(to_dtype(shifts, points.dtype), (source.shape[0], pos.shape[1], 1))
        vectors = ops.add(vectors, ops.mul(counts, cells).sum(1))
    return to_dtype(vectors, pos.dtype)
