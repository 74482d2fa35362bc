"""Graphs from points: each one's nearest neighbours, or those within a radius."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from mindspore import Tensor
from mindspore.ops.primitive import constexpr

from .._generated import routes
from .arguments import FLOAT_DTYPES, Size, checked_size, float_bits, require_tensor, required_size, to_flag

_FLOATS = "float32, float16, bfloat16 or float64"
_ALL_AXES = 7


@constexpr
def _neighbors_first(caller: str, flow: Any) -> bool:
    if not isinstance(flow, str) or flow not in ("source_to_target", "target_to_source"):
        raise ValueError(f"{caller}: unknown flow {flow!r}; expected one of source_to_target, target_to_source")
    return flow == "source_to_target"


@constexpr
def _periodic_axes(pbc: Any) -> tuple[int, Tensor | None]:
    """As bits that all clouds share, and flags for each if they have their own."""
    flags = np.asarray(pbc, object)
    if flags.ndim > 2 or flags.shape[-1:] not in ((), (3,)) or not all(_is_flag(flag) for flag in flags.flat):
        raise TypeError(
            f"radius_graph_pbc: pbc must be three bools, or three for each cloud: a Tensor, or constant in a graph; "
            f"got {pbc!r}"
        )
    if flags.ndim == 2:
        return _ALL_AXES, Tensor(flags.astype(bool))
    return sum(bool(flag) << axis for axis, flag in enumerate(np.broadcast_to(flags, 3))), None


def _is_flag(value: Any) -> bool:
    return isinstance(value, (int, float, np.generic)) and value in (True, False)


def knn(
    x: Tensor,
    y: Tensor,
    k: int | Tensor,
    batch_x: Tensor | None = None,
    batch_y: Tensor | None = None,
    cosine: bool = False,
    size: Size = None,
    ignore_negative: bool = False,
) -> Tensor:
    """Finds the `k` nearest points of `x` to each point of `y`. Returns [2, E]: row 0 indexes `y`, and row 1 `x`.

    The edges are ordered by `y`, then by distance, then by index. A cloud with fewer than `k` points gives all.

    Args:
        x: The points to search, [N, D].
        y: The points to search from, [M, D].
        k: How many neighbours each gets.
        batch_x: The sorted number of the cloud that each of `x` is in. Clouds are kept apart.
        batch_y: The same for `y`.
        cosine: Whether to rank by angle, and not by Euclidean distance.
        size: A fixed number of edges, of which the last are then -1.
        ignore_negative: Whether a point whose batch entry is negative is padding, and so in no edge.
    """
    caller = "knn"
    require_tensor(caller, "y", y, FLOAT_DTYPES, _FLOATS)
    count, length = required_size(caller, "k", k), checked_size(caller, "size", size)
    by_angle = to_flag(caller, "cosine", cosine)
    is_padded = to_flag(caller, "ignore_negative", ignore_negative)
    return routes.padded_search(
        caller, x, y, batch_x, batch_y, count, None, length, loop=True, cosine=by_angle, ignore_negative=is_padded
    )


def knn_graph(
    x: Tensor,
    k: int | Tensor,
    batch: Tensor | None = None,
    loop: bool = False,
    flow: str = "source_to_target",
    cosine: bool = False,
    size: Size = None,
    ignore_negative: bool = False,
) -> Tensor:
    """Joins each point to its `k` nearest. Returns [2, E]: the neighbour and the centre, ordered by centre as in `knn`.

    With `loop`, a point may be its own neighbour. `flow="target_to_source"` swaps the rows.
    """
    caller = "knn_graph"
    count, length = required_size(caller, "k", k), checked_size(caller, "size", size)
    loops, by_angle = to_flag(caller, "loop", loop), to_flag(caller, "cosine", cosine)
    flip = _neighbors_first(caller, flow)
    is_padded = to_flag(caller, "ignore_negative", ignore_negative)
    return routes.padded_search(
        caller,
        x,
        None,
        batch,
        None,
        count,
        None,
        length,
        loop=loops,
        cosine=by_angle,
        flip=flip,
        ignore_negative=is_padded,
    )


def radius(
    x: Tensor,
    y: Tensor,
    r: float,
    batch_x: Tensor | None = None,
    batch_y: Tensor | None = None,
    max_num_neighbors: Size = None,
    size: Size = None,
    ignore_negative: bool = False,
) -> Tensor:
    """Finds the points of `x` that are nearer than `r` to each point of `y`. Returns [2, E], as `knn` does.

    The edges are ordered by `y`, then by index. Of more than `max_num_neighbors`, the nearest stay; None keeps all.
    """
    caller = "radius"
    require_tensor(caller, "y", y, FLOAT_DTYPES, _FLOATS)
    cap, length = checked_size(caller, "max_num_neighbors", max_num_neighbors), checked_size(caller, "size", size)
    is_padded = to_flag(caller, "ignore_negative", ignore_negative)
    return routes.padded_search(
        caller, x, y, batch_x, batch_y, cap, float_bits(caller, "r", r), length, loop=True, ignore_negative=is_padded
    )


def radius_graph(
    x: Tensor,
    r: float,
    batch: Tensor | None = None,
    loop: bool = False,
    max_num_neighbors: Size = None,
    flow: str = "source_to_target",
    size: Size = None,
    ignore_negative: bool = False,
) -> Tensor:
    """Joins each point to those nearer than `r`. Returns [2, E], as `knn_graph` does, in the order of `radius`.

    Without `loop`, the point itself does not count towards `max_num_neighbors`.
    """
    caller = "radius_graph"
    cap, length = checked_size(caller, "max_num_neighbors", max_num_neighbors), checked_size(caller, "size", size)
    loops, flip = to_flag(caller, "loop", loop), _neighbors_first(caller, flow)
    is_padded = to_flag(caller, "ignore_negative", ignore_negative)
    return routes.padded_search(
        caller,
        x,
        None,
        batch,
        None,
        cap,
        float_bits(caller, "r", r),
        length,
        loop=loops,
        flip=flip,
        ignore_negative=is_padded,
    )


def radius_graph_pbc(
    pos: Tensor,
    r: float,
    cell: Tensor,
    pbc: Tensor | Sequence[Sequence[bool]] | Sequence[bool] | bool = (True, True, True),
    batch: Tensor | None = None,
    max_num_neighbors: Size = None,
    size: Size = None,
    keep_ties: bool = False,
    ignore_negative: bool = False,
) -> tuple[Tensor, Tensor]:
    """Joins each atom to the periodic images that are nearer than `r`, its own too. Returns (edge_index, shifts).

    `edge_index` is (source, target), and an edge's vector is
    `pos[source] + shifts.astype(cell.dtype) @ cell - pos[target]`. The order is by target, source and shift.

    Args:
        pos: The atoms, [N, 3], inside the cell or not.
        r: The cutoff, which may be longer than the cell.
        cell: A lattice vector in each row: [3, 3], or [B, 3, 3] with one cell for each cloud.
        pbc: Whether each lattice vector repeats: [3], or [B, 3] for each cloud. One that does not may be 0.
        batch: The sorted number of the cloud that each atom is in.
        max_num_neighbors: Of more edges to one target, the shortest stay. None keeps all.
        size: A fixed number of edges, of which the last are then -1, with shifts of 0.
        keep_ties: Whether the cap also keeps the edges that are as short as its last, up to the positions' rounding.
        ignore_negative: Whether an atom whose batch entry is negative is padding, and so in no edge.
    """
    caller = "radius_graph_pbc"
    cap, length = checked_size(caller, "max_num_neighbors", max_num_neighbors), checked_size(caller, "size", size)
    axes = (_ALL_AXES, pbc) if isinstance(pbc, Tensor) else _periodic_axes(pbc)
    has_ties, is_padded = to_flag(caller, "keep_ties", keep_ties), to_flag(caller, "ignore_negative", ignore_negative)
    r_bits = float_bits(caller, "r", r)
    return routes.cell_search(
        caller, pos, cell, batch, axes[1], r_bits, axes[0], cap, length, keep_ties=has_ties, ignore_negative=is_padded
    )


def nearest(
    x: Tensor, y: Tensor, batch_x: Tensor | None = None, batch_y: Tensor | None = None, ignore_negative: bool = False
) -> Tensor:
    """For each point of `x`, the index of the nearest point of `y` in its cloud. A tie goes to the lowest.

    With `ignore_negative`, a point whose batch entry is negative is padding: it is never chosen, and its own is -1.
    """
    caller = "nearest"
    require_tensor(caller, "x", x, FLOAT_DTYPES, _FLOATS)
    is_padded = to_flag(caller, "ignore_negative", ignore_negative)
    return routes.padded_search(
        caller, y, x, batch_y, batch_x, 1, loop=True, is_nearest=True, ignore_negative=is_padded
    )
