"""Sorts an edge_index. Dropped edges sort as one row past the last."""

from __future__ import annotations

import mindspore as ms
from mindspore import Tensor, ops

from .checks import checked_index, checked_size
from .devices import arange, count_below, sort, stable_order, take
from .tensors import append, as_scalar, filled, replace, replace_by_size


def _ends(words: str, ends: Tensor, positions: Tensor, size: int, ignore_negative: bool) -> Tensor:
    values = take(ends, positions)
    return checked_index(words, "edge_index", values, size, False, values < 0 if ignore_negative else None)


def _last_loops(keys: Tensor, loops: int) -> Tensor:
    """For each node, the last position that holds it, or -1. The nodes go first, so that each has a position."""
    nodes = arange(loops)
    keys = ops.concat((nodes, keys))
    last = take(stable_order(keys), count_below(sort(keys), nodes + 1) - 1) - as_scalar(loops)
    return replace(last < 0, -1, last)


def edge_index_to_csr(
    edge_index: Tensor,
    num_sources: int | Tensor,
    num_targets: int | Tensor,
    add_self_loops: bool,
    ignore_negative: bool,
    with_origin: bool,
    caller: str,
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    sources, targets = (
        checked_size(caller, "num_nodes", num_sources, False),
        checked_size(caller, "num_nodes", num_targets),
    )
    edges, dtype = edge_index.shape[1], edge_index.dtype
    ends = append(edge_index.astype(ms.int64).reshape(-1), 0)
    source = _ends(caller + ": edge_index[0, {}] = {}", ends, arange(edges), sources, ignore_negative)
    # The sources are checked first, so that the first fault is the one that is named.
    ends, positions = ops.depend(ends, source), arange(edges) + as_scalar(edges)
    target = _ends(caller + ": edge_index[1, {}] = {}", ends, positions, targets, ignore_negative)

    is_padding = ops.logical_or(source < 0, target < 0)
    source = replace(is_padding, -1, source)
    is_loop = ops.logical_and(source == target, source >= 0)
    is_dropped = ops.logical_or(is_padding, is_loop) if add_self_loops else is_padding
    keys, origin = replace_by_size(is_dropped, targets, target), replace(is_dropped, -1, arange(edges))
    if add_self_loops:
        # The smaller of the two: `min` of open lengths would run as Python.
        loops = sources - (sources - targets) * (sources > targets)
        keys, source = ops.concat((keys, arange(loops))), ops.concat((source, arange(loops)))
        if with_origin:
            origin = ops.concat((origin, _last_loops(replace(ops.logical_not(is_loop), -1, target), loops)))
    indptr, perm = count_below(sort(keys), arange(targets + 1)), stable_order(keys)
    origin = take(origin, perm).astype(dtype) if with_origin else filled((0,), 0, dtype)
    return indptr.astype(dtype), take(source, perm).astype(dtype), perm.astype(dtype), origin
