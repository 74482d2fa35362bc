"""One stable sort serves a whole batch, when each example's keys follow those of the one before."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import Tensor, ops

from .._enums import COO, MIN
from .._generated import primitives
from .._gradients.dtypes import reshape
from .._tensors import _stock
from .._tensors._shapes import shape_of
from .axes import batch_at, in_turn, merged
from .graphs import numbers, pick, reordered, spread
from .rule import Mapped, Run


def _keys(index: Tensor, count: int, caller: str) -> Tensor:
    """Leaves one key free after each example's `count`, whose offset is the end of that example."""
    batch = index.shape[0]
    table = numbers(0, batch).reshape(batch, 1) * numbers(count + 1, 1) + numbers(0, count)
    return pick(table, index, caller, 1)


def sort_each(keys: Tensor, values: Tensor | None, count: int, dtype: Any, caller: str) -> Any:
    batch, edges = keys.shape
    indptr, ordered, perm = primitives.coo_to_csr(merged(keys, 0), merged(values, 0), batch * (count + 1), caller)
    starts = numbers(0, batch).reshape(batch, 1) * edges
    offsets = ops.cast(_stock.narrow(indptr, 0, batch * (count + 1)).reshape(batch, count + 1) - starts, dtype)
    if values is None:
        return (offsets, 0), (ops.cast(ordered, dtype), None), (ops.cast(perm, dtype), None)
    return (offsets, 0), (ordered.reshape(batch, edges), 0), (ops.cast(perm.reshape(batch, edges) - starts, dtype), 0)


def coo_to_csr(batch: int, run: Run, row: Mapped, col: Mapped, num_rows: int, caller: str) -> Any:
    keys = _keys(batch_at(row, 0, batch), num_rows, caller)
    return sort_each(keys, batch_at(col, 0, batch), num_rows, row[0].dtype, caller)


def csr_transpose(batch: int, run: Run, indptr: Mapped, indices: Mapped, num_cols: int, caller: str) -> Any:
    offsets, sources, count = batch_at(indptr, 0, batch), batch_at(indices, 0, batch), num_cols
    rows = offsets.shape[1] - 1
    row = spread(batch_at((numbers(1, rows), None), 0, batch), offsets, sources.shape[1], caller)
    inside = ops.cast(row > 0, ms.int64)
    # Edges outside indptr take the free key.
    keys = _keys(ops.cast(sources, ms.int64) * inside, count, caller) + (1 - inside) * count
    return sort_each(keys, ops.cast(row - inside, sources.dtype), count, offsets.dtype, caller)


def edge_rank(batch: int, run: Run, row: Mapped, col: Mapped, caller: str) -> Any:
    if caller == "coalesce_edges":
        raise ValueError(
            f"{caller}: under vmap row and col cannot be batched, since the results would differ in length"
        )
    rows = batch_at(row, 0, batch)
    example = ops.cast(merged(batch_at((numbers(0, batch), None), 1, rows.shape[1]), 0), rows.dtype)
    joint = primitives.edge_rank(example, primitives.edge_rank(merged(rows, 0), in_turn(col, batch), caller), caller)
    firsts = primitives.segment_reduce(joint, example, None, COO, 0, batch, MIN, False, caller)[0]
    return reshape(joint - reordered(firsts, example, caller), shape_of(rows)), 0
