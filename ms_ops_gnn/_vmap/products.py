"""On a shared graph the batch becomes the first axis of the features. A batch of graphs becomes one graph."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import Tensor, ops

from .._enums import COLUMN, EDGE, PADDED_SCATTER, ROW, SCATTER, SHARED
from .._generated import primitives
from .axes import batch_at, by_example, example_shape, in_turn, merged, second_axis
from .graphs import is_shared, join, numbers, own_edges, reordered, shared_transposed
from .rule import Mapped, batching


def _count(side: int, operands: tuple[Mapped, ...], sides: tuple[int, ...], target: int, size: Any, caller: str) -> Any:
    """How many rows or columns an example has, or None if nothing has one for each."""
    if target == side and size is not None:
        if isinstance(size, Tensor):
            raise ValueError(f"{caller}: under vmap a batched graph needs dim_size as an int")
        return size
    for slot in range(len(operands)):
        if operands[slot][0] is not None and sides[slot] == side:
            return example_shape(operands[slot])[0]
    return None


def _joint_numbers(batch: int, index: Mapped, count: Any, is_padded: bool, caller: str) -> Tensor:
    """Numbers below `count` in each example, checked, as numbers of the joint graph."""
    if count is None:
        return in_turn(index, batch)
    table, layout = numbers(1, batch * count).reshape(batch, count), PADDED_SCATTER if is_padded else SCATTER
    return (
        merged(primitives.segment_gather(table, batch_at(index, 0, batch), None, layout, 1, None, False, caller), 0) - 1
    )


def _joint_winners(batch: int, winners: Mapped, edges: int) -> Any:
    """E, which names no edge, becomes an edge of the next example, and so of another row."""
    if winners[0] is None:
        return None
    own = ops.cast(batch_at(winners, 0, batch), ms.int64)
    return merged(own + (numbers(0, batch) * edges).reshape((batch,) + (1,) * (own.ndim - 1)), 0)


@batching("edge_product")
def edge_product(
    batch: int,
    rows: Mapped,
    columns: Mapped,
    perm: Mapped,
    t_indptr: Mapped,
    t_indices: Mapped,
    t_perm: Mapped,
    factor: Mapped,
    by_row: Mapped,
    by_column: Mapped,
    by_edge: Mapped,
    gate_row: Mapped,
    gate_column: Mapped,
    gate_edge: Mapped,
    winners: Mapped,
    is_csr: Mapped,
    ignore_negative: Mapped,
    factor_by: Mapped,
    subtract: Mapped,
    scale: Mapped,
    by_root: Mapped,
    negative_slope: Mapped,
    target: Mapped,
    size: Mapped,
    rank: Mapped,
    reduce: Mapped,
    with_arg: Mapped,
    dtype: Mapped,
    names: Mapped,
    caller: Mapped,
) -> Any:
    name, side, is_padded = caller[0], factor_by[0], ignore_negative[0]
    parts = (by_row, by_column, by_edge, gate_row, gate_column, gate_edge)
    formula = (subtract[0], scale[0], by_root[0], negative_slope[0], target[0])
    options = (reduce[0], with_arg[0], dtype[0], names[0], name)
    if is_shared(rows, columns) and perm[1] is None:
        graph = (rows[0], columns[0], perm[0]) + shared_transposed(t_indptr, t_indices, t_perm)
        tensors: tuple[Any, ...] = (batch_at(factor, 0 if side == SHARED else 1, batch),)
        for part in parts + (winners,):
            tensors = tensors + (batch_at(part, 1, batch),)
        axes = rank[0] if rank[0] is None or rank[0] == -1 else rank[0] + 1
        out, arg = primitives.edge_product(
            *graph, *tensors, is_csr[0], is_padded, side, *formula, size[0], axes, *options
        )
        return second_axis(out, batch), (arg, 1 if with_arg[0] else None)

    edges = example_shape(columns)[0]
    sides = (side, ROW, COLUMN, EDGE, ROW, COLUMN, EDGE, ROW)
    known = ((factor,) + parts + (winners,), sides, target[0], size[0], name)
    cols = _count(COLUMN, *known)
    if is_csr[0]:
        ends = columns if cols is not None else (columns[0] * 0, columns[1])
        offsets, sources, order = join(batch, rows, ends, 1 if cols is None else cols, name)
        if perm[0] is not None:
            order = reordered(_joint_numbers(batch, perm, edges, False, name), order, name)
        graph = (offsets, sources, order, None, None, None)
    else:
        row = _joint_numbers(batch, rows, _count(ROW, *known), is_padded, name)
        graph = (row, _joint_numbers(batch, columns, cols, is_padded, name), None, None, None, None)
    if side == SHARED and factor[0] is not None:
        side, copies = (ROW, example_shape(rows)[0] - 1) if is_csr[0] else (EDGE, edges)
        factor = (batch_at((batch_at(factor, 0, batch), None), 1, copies), 0)
    tensors = (in_turn(factor, batch),)
    for part in parts:
        tensors = tensors + (in_turn(part, batch),)
    tensors, length = tensors + (_joint_winners(batch, winners, edges),), None if size[0] is None else batch * size[0]
    out, arg = primitives.edge_product(
        *graph, *tensors, is_csr[0], is_padded, side, *formula, length, rank[0], *options
    )
    if not with_arg[0]:
        return by_example(out, batch), (ops.cast(arg, rows[0].dtype), None)
    arg = own_edges(arg, numbers(0, batch * edges), batch, name)
    return by_example(out, batch), by_example(ops.cast(arg, rows[0].dtype), batch)
