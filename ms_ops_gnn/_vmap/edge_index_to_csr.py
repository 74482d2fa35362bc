"""Finds each edge's row with stock integer ops, and then sorts the whole batch at once."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import Tensor, ops

from .._enums import MAX, PADDED_SCATTER, SCATTER
from .._generated import primitives
from .axes import batch_at, merged
from .graphs import numbers, pick
from .rule import Mapped, Run
from .structure import sort_each


def _for_each(batch: int, first: int, count: int) -> Tensor:
    return batch_at((numbers(first, count), None), 0, batch)


def _ends(edge_index: Tensor, row: int, size: int, layout: int, words: str) -> Tensor:
    """One more than each entry of that row, which is checked, or 0 for padding."""
    ends = merged(pick(edge_index, numbers(row, 1), words, 1), 0)
    return pick(_for_each(ends.shape[0], 1, size), ends, words, 1, layout)


def edge_index_to_csr(
    batch: int,
    run: Run,
    edge_index: Mapped,
    num_sources: int,
    num_targets: int,
    add_self_loops: bool,
    ignore_negative: bool,
    with_origin: bool,
    caller: str,
) -> Any:
    """Nodes and edges are counted from 1 here, so that a product with a mask leaves 0 for none."""
    given, sources, targets = batch_at(edge_index, 0, batch), num_sources, num_targets
    layout = PADDED_SCATTER if ignore_negative else SCATTER
    source = _ends(given, 0, sources, layout, caller + ": edge_index[0, {}] = {}")
    target = _ends(ops.depend(given, source), 1, targets, layout, caller + ": edge_index[1, {}] = {}")
    source, edge = source * ops.cast(target > 0, ms.int64), _for_each(batch, 1, given.shape[2])
    is_kept = ops.cast(source > 0, ms.int64)
    is_loop = is_kept * ops.cast(source == target, ms.int64)
    is_kept = is_kept - is_loop if add_self_loops else is_kept
    row, origin = is_kept * (target - 1) + (1 - is_kept) * targets, is_kept * edge
    if add_self_loops:
        loops = min(sources, targets)
        nodes = _for_each(batch, 0, loops)
        row, source = ops.cat((row, nodes), 1), ops.cat((source, nodes + 1), 1)
        last = primitives.segment_reduce(edge, is_loop * target - 1, None, PADDED_SCATTER, 1, loops, MAX, False, caller)
        origin = ops.cat((origin, last[0]), 1)
    keys = row + numbers(0, batch).reshape(batch, 1) * (targets + 1)
    indptr, indices, perm = sort_each(keys, source, targets, given.dtype, caller)
    origin = pick(origin, perm[0], caller, 1) - 1 if with_origin else _for_each(batch, 0, 0)
    return indptr, (ops.cast(indices[0] - 1, given.dtype), 0), perm, (ops.cast(origin, given.dtype), 0)
