"""On a shared graph the batch becomes the first axis of the features. A batch of graphs becomes one graph."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import Tensor, ops

from .._enums import COLUMN, EDGE, PADDED_SCATTER, ROW, SCATTER, SHARED
from .axes import batch_at, by_example, example_shape, in_turn, merged, second_axis
from .graphs import is_shared, join, numbers, own_edges, pick, reordered
from .rule import Mapped, Run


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
    return merged(pick(table, batch_at(index, 0, batch), caller, 1, layout), 0) - 1


def _joint_graph(batch: int, graph: tuple[Mapped, ...], is_csr: bool, is_padded: bool, known: Any) -> tuple[Any, ...]:
    """(rows, columns, perm). `known` is what `_count` takes after the side."""
    rows, columns, perm = graph
    cols, caller = _count(COLUMN, *known), known[-1]
    if not is_csr:
        row = _joint_numbers(batch, rows, _count(ROW, *known), is_padded, caller)
        return row, _joint_numbers(batch, columns, cols, is_padded, caller), None
    ends = columns if cols is not None else (columns[0] * 0, columns[1])
    offsets, sources, order = join(batch, rows, ends, 1 if cols is None else cols, caller)
    if perm[0] is not None:
        order = reordered(_joint_numbers(batch, perm, example_shape(columns)[0], False, caller), order, caller)
    return offsets, sources, order


def _joint_winners(batch: int, winners: Mapped, edges: int) -> Any:
    """E, which names no edge, becomes an edge of the next example, and so of another row."""
    if winners[0] is None:
        return None
    own = ops.cast(batch_at(winners, 0, batch), ms.int64)
    return merged(own + (numbers(0, batch) * edges).reshape((batch,) + (1,) * (own.ndim - 1)), 0)


def edge_product(
    batch: int,
    run: Run,
    rows: Mapped,
    columns: Mapped,
    perm: Mapped,
    factor: Mapped,
    by_row: Mapped,
    by_column: Mapped,
    by_edge: Mapped,
    gate_row: Mapped,
    gate_column: Mapped,
    gate_edge: Mapped,
    winners: Mapped,
    is_csr: bool,
    ignore_negative: bool,
    factor_by: int,
    target: int,
    size: Any,
    rank: Any,
    with_arg: bool,
    caller: str,
) -> Any:
    parts = (by_row, by_column, by_edge, gate_row, gate_column, gate_edge)
    if is_shared(rows, columns) and perm[1] is None:
        tensors = [batch_at(part, 1, batch) for part in parts + (winners,)]
        factors = batch_at(factor, 0 if factor_by == SHARED else 1, batch)
        options = (is_csr, ignore_negative, factor_by, target, size, rank if rank is None or rank == -1 else rank + 1)
        out, arg = run(rows[0], columns[0], perm[0], factors, *tensors, *options, with_arg)
        return second_axis(out, batch), (arg, 1 if with_arg else None)

    edges, sides = example_shape(columns)[0], (factor_by, ROW, COLUMN, EDGE, ROW, COLUMN, EDGE, ROW)
    known = ((factor,) + parts + (winners,), sides, target, size, caller)
    graph = _joint_graph(batch, (rows, columns, perm), is_csr, ignore_negative, known)
    if factor_by == SHARED and factor[0] is not None:
        factor_by, copies = (ROW, example_shape(rows)[0] - 1) if is_csr else (EDGE, edges)
        factor = (batch_at((batch_at(factor, 0, batch), None), 1, copies), 0)
    tensors = [in_turn(part, batch) for part in (factor,) + parts]
    options = (is_csr, ignore_negative, factor_by, target, None if size is None else batch * size, rank)
    out, arg = run(*graph, *tensors, _joint_winners(batch, winners, edges), *options, with_arg)
    order = numbers(0, batch * edges) if with_arg else None
    return by_example(out, batch), own_edges(arg, order, batch, rows[0].dtype, caller)
