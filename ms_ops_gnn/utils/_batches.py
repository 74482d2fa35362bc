"""From the nodes and edges of many graphs in one list to a padded block for each graph."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import Tensor, ops

from .._enums import PADDED_SCATTER, SCATTER, SUM
from .._fallback.tensors import as_scalar
from .._functions.arguments import Size
from .._tensors import _stock
from .._tensors._dtypes import restored, to_dtype, working
from ._arguments import (
    as_index,
    check_data,
    check_edge_index,
    check_index,
    check_length,
    ends,
    per_edge,
    to_optional_size,
)
from ._fill import filled_rows
from ._groups import reduce_groups
from ._padding import by_group, entries_at, is_padded, layout_of, only_where, rows_at
from ._steps import add, count_each, implied_size, largest, positions, reduce_rows, take, to_length


def _places(caller: str, graphs: Tensor, size: Any, most: Any, padded: bool) -> tuple[Tensor, int, int]:
    """Each node's place in its graph, or -1 for one that does not fit; and how many graphs and places there are."""
    words, count = caller + ": batch[{}] = {}", graphs.shape[0]
    offsets, order = by_group(graphs, size, words, padded)
    width = largest(count_each(graphs, size, words, layout_of(padded))) if most is None else to_length(most)
    places = reduce_rows(positions(count, graphs), order, None, count, SUM, words, 0, SCATTER)
    places = places - rows_at(offsets, graphs, words, padded)
    return only_where(ops.logical_and(places < as_scalar(width), graphs >= 0), places), offsets.shape[0] - 1, width


def _in_blocks(rows: Tensor, blocks: tuple[int, ...]) -> Tensor:
    return restored(ops.reshape(working(rows), blocks + rows.shape[1:]), rows.dtype)


def to_dense_batch(
    x: Tensor,
    batch: Tensor | None = None,
    fill_value: float | Tensor = 0.0,
    max_num_nodes: Size = None,
    batch_size: Size = None,
    ignore_negative: bool = False,
) -> tuple[Tensor, Tensor]:
    """Returns `[B, M, ...]`, with each graph's nodes in their order, and the bools `[B, M]` of which rows are nodes.

    Args:
        x: `[N, ...]`.
        batch: The graph of each node, in any order. None is one graph.
        fill_value: What the other rows hold.
        max_num_nodes: M, by default the size of the largest graph. A graph's nodes after the first M are left out.
        batch_size: B, by default the largest number in `batch` + 1.
        ignore_negative: Whether a node whose `batch` is negative is padding, and not an error.
    """
    caller = "to_dense_batch"
    check_data(caller, "x", x)
    if x.ndim == 0:
        raise ValueError(f"{caller}: x must have an axis of nodes")
    size = to_optional_size(caller, "batch_size", batch_size)
    most = to_optional_size(caller, "max_num_nodes", max_num_nodes)
    if batch is None:
        graphs = _stock.zeros_like(_stock.arange(0, x.shape[0]))
        size = 1 if size is None or most is None else size
        most = x.shape[0] if most is None else most
    else:
        batch = as_index(batch)
        check_index(caller, "batch", batch)
        check_length(caller, "batch", batch, "x", x, 0)
        graphs = to_dtype(batch, ms.int64)
        size = implied_size(graphs, size)
    places, height, width = _places(caller, graphs, size, most, is_padded(caller, ignore_negative))
    slots = only_where(places >= 0, graphs * as_scalar(width) + places)

    # Only our primitives make what is as large as the result, since they say so if it does not fit in memory.
    values = ops.cast(x, ms.int32) if x.dtype == ms.bool_ else x
    fill = to_dtype(filled_rows(caller, fill_value, 1, x), values.dtype)
    marks = _stock.full((slots.shape[0],), -1, ms.int32)
    taken = reduce_rows(marks, slots, None, height * width, SUM, caller, 0, PADDED_SCATTER)
    is_zero = not isinstance(fill_value, Tensor) and fill_value == 0
    start = None if is_zero else take(fill, taken, caller, 0, PADDED_SCATTER)
    rows = reduce_rows(values, slots, start, taken.shape[0], SUM, caller, 0, PADDED_SCATTER)
    dense = _in_blocks(rows, (height, width))
    return dense > 0 if x.dtype == ms.bool_ else dense, ops.reshape(taken, (height, width)) < 0


def _graphs_of_edges(caller: str, graphs: Tensor, row: Tensor, col: Tensor, padded: bool) -> Tensor:
    one, other = entries_at(graphs, row, caller, padded), entries_at(graphs, col, caller, padded)
    lower = ops.minimum(one, other)
    words = caller + ": edge {} joins two graphs: the lower `batch` of its ends minus the higher = {}"
    gaps = (lower - ops.maximum(one, other)) * ops.cast(lower >= 0, ms.int64)
    return add(one, take(_stock.full((1,), 0, ms.int64), gaps, words))


def to_dense_adj(
    edge_index: Tensor,
    batch: Tensor | None = None,
    edge_attr: Tensor | None = None,
    max_num_nodes: Size = None,
    batch_size: Size = None,
    ignore_negative: bool = False,
) -> Tensor:
    """Each graph's adjacency matrix, `[B, M, M, ...]`, with a row for each source. Equal edges add up.

    Args:
        edge_index: `[2, E]`.
        batch: The graph of each node, in any order. None is one graph.
        edge_attr: `[E, ...]`; by default float32 ones.
        max_num_nodes: M, by default the size of the largest graph. A graph's nodes after the first M are left out.
        batch_size: B, by default the largest number in `batch` + 1.
        ignore_negative: Whether negative ends and entries of `batch` are padding, and not an error.
    """
    caller = "to_dense_adj"
    edge_index, padded = as_index(edge_index), is_padded(caller, ignore_negative)
    check_edge_index(caller, edge_index)
    size = to_optional_size(caller, "batch_size", batch_size)
    most = to_optional_size(caller, "max_num_nodes", max_num_nodes)
    if batch is None:
        row, col = ends(caller, edge_index, None, None, padded)
        row, col = to_dtype(row, ms.int64), to_dtype(col, ms.int64)
        height, width = 1 if size is None else to_length(size), to_length(implied_size(edge_index, most))
        lines = only_where(ops.maximum(row, col) < as_scalar(width), row)
    else:
        batch = as_index(batch)
        check_index(caller, "batch", batch)
        graphs = to_dtype(batch, ms.int64)
        size = ops.maximum(implied_size(graphs, None), as_scalar(1)) if size is None else size
        places, height, width = _places(caller, graphs, size, most, padded)
        row, col = ends(caller, edge_index, graphs.shape[0], graphs.shape[0], padded)
        starts = _graphs_of_edges(caller, graphs, row, col, padded) * as_scalar(width)
        row, col = entries_at(places, row, caller, padded), entries_at(places, col, caller, padded)
        lines = only_where(ops.minimum(row, col) >= 0, starts + row)
    slots = only_where(lines >= 0, lines * as_scalar(width) + col)
    if edge_attr is None:
        values = _stock.full((slots.shape[0],), 1, ms.float32)
    else:
        values = per_edge(caller, "edge_attr", edge_attr, edge_index)
    return _in_blocks(
        reduce_groups(values, slots, 0, height * width * width, SUM, caller, True), (height, width, width)
    )
