"""Graphs from points: each one's nearest neighbours, or those within a radius."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from mindspore import Tensor
from mindspore.ops.primitive import constexpr

from .._generated import routes
from .arguments import FLOAT_DTYPES, Size, checked_size, float_bits, require_tensor, required_size, to_flag

_FLOATS = "float32, float16, bfloat16 or float64"


@constexpr
def _neighbors_first(caller: str, flow: Any) -> bool:
    if not isinstance(flow, str) or flow not in ("source_to_target", "target_to_source"):
        raise ValueError(f"{caller}: unknown flow {flow!r}; expected one of source_to_target, target_to_source")
    return flow == "source_to_target"


@constexpr
def _periodic_axes(pbc: Any) -> int:
    flags = pbc.tolist() if hasattr(pbc, "tolist") and not isinstance(pbc, Tensor) else pbc
    flags = (flags,) * 3 if isinstance(flags, bool) else flags
    if not isinstance(flags, (tuple, list)) or len(flags) != 3 or any(flag not in (True, False) for flag in flags):
        raise TypeError(f"radius_graph_pbc: pbc must be three bools, and constant in a graph; got {pbc!r}")
    return sum(bool(flag) << axis for axis, flag in enumerate(flags))


def knn(
    x: Tensor,
    y: Tensor,
    k: int | Tensor,
    batch_x: Tensor | None = None,
    batch_y: Tensor | None = None,
    cosine: bool = False,
    size: Size = None,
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
    """
    caller = "knn"
    require_tensor(caller, "y", y, FLOAT_DTYPES, _FLOATS)
    count, length = required_size(caller, "k", k), checked_size(caller, "size", size)
    by_angle = to_flag(caller, "cosine", cosine)
    return routes.neighbor_search(caller, x, y, batch_x, batch_y, count, None, length, loop=True, cosine=by_angle)


def knn_graph(
    x: Tensor,
    k: int | Tensor,
    batch: Tensor | None = None,
    loop: bool = False,
    flow: str = "source_to_target",
    cosine: bool = False,
    size: Size = None,
) -> Tensor:
    """Joins each point to its `k` nearest. Returns [2, E]: the neighbour and the centre, ordered by centre as in `knn`.

    With `loop`, a point may be its own neighbour. `flow="target_to_source"` swaps the rows.
    """
    caller = "knn_graph"
    count, length = required_size(caller, "k", k), checked_size(caller, "size", size)
    loops, by_angle = to_flag(caller, "loop", loop), to_flag(caller, "cosine", cosine)
    flip = _neighbors_first(caller, flow)
    return routes.neighbor_search(
        caller, x, None, batch, None, count, None, length, loop=loops, cosine=by_angle, flip=flip
    )


def radius(
    x: Tensor,
    y: Tensor,
    r: float,
    batch_x: Tensor | None = None,
    batch_y: Tensor | None = None,
    max_num_neighbors: Size = None,
    size: Size = None,
) -> Tensor:
    """Finds the points of `x` that are nearer than `r` to each point of `y`. Returns [2, E], as `knn` does.

    The edges are ordered by `y`, then by index. Of more than `max_num_neighbors`, the nearest stay; None keeps all.
    """
    caller = "radius"
    require_tensor(caller, "y", y, FLOAT_DTYPES, _FLOATS)
    cap, length = checked_size(caller, "max_num_neighbors", max_num_neighbors), checked_size(caller, "size", size)
    return routes.neighbor_search(caller, x, y, batch_x, batch_y, cap, float_bits(caller, "r", r), length, loop=True)


def radius_graph(
    x: Tensor,
    r: float,
    batch: Tensor | None = None,
    loop: bool = False,
    max_num_neighbors: Size = None,
    flow: str = "source_to_target",
    size: Size = None,
) -> Tensor:
    """Joins each point to those nearer than `r`. Returns [2, E], as `knn_graph` does, in the order of `radius`.

    Without `loop`, the point itself does not count towards `max_num_neighbors`.
    """
    caller = "radius_graph"
    cap, length = checked_size(caller, "max_num_neighbors", max_num_neighbors), checked_size(caller, "size", size)
    loops, flip = to_flag(caller, "loop", loop), _neighbors_first(caller, flow)
    return routes.neighbor_search(
        caller, x, None, batch, None, cap, float_bits(caller, "r", r), length, loop=loops, flip=flip
    )


def radius_graph_pbc(
    pos: Tensor,
    r: float,
    cell: Tensor,
    pbc: Sequence[bool] | bool = (True, True, True),
    batch: Tensor | None = None,
    max_num_neighbors: Size = None,
    size: Size = None,
) -> tuple[Tensor, Tensor]:
    """Joins each atom to the periodic images that are nearer than `r`, its own too. Returns (edge_index, shifts).

    `edge_index` is (source, target), and an edge's vector is
    `pos[source] + shifts.astype(cell.dtype) @ cell - pos[target]`. The order is by target, source and shift.

    Args:
        pos: The atoms, [N, 3], inside the cell or not.
        r: The cutoff, which may be longer than the cell.
        cell: A lattice vector in each row: [3, 3], or [B, 3, 3] with one cell for each cloud.
        pbc: Whether each lattice vector repeats. One that does not may be 0.
        batch: The sorted number of the cloud that each atom is in.
        max_num_neighbors: Of more edges to one target, the shortest stay. None keeps all.
        size: A fixed number of edges, of which the last are then -1, with shifts of 0.
    """
    caller = "radius_graph_pbc"
    cap, length = checked_size(caller, "max_num_neighbors", max_num_neighbors), checked_size(caller, "size", size)
    return routes.periodic_search(
        caller, pos, cell, batch, float_bits(caller, "r", r), _periodic_axes(pbc), cap, length
    )


def nearest(x: Tensor, y: Tensor, batch_x: Tensor | None = None, batch_y: Tensor | None = None) -> Tensor:
    """For each point of `x`, the index of the nearest point of `y` in its cloud. A tie goes to the lowest."""
    require_tensor("nearest", "x", x, FLOAT_DTYPES, _FLOATS)
    return routes.neighbor_search("nearest", y, x, batch_y, batch_x, 1, loop=True, is_nearest=True)
