"""Adds and removes the edges from a node to itself."""

from __future__ import annotations

from typing import Any, Optional, Union

from mindspore import Tensor, ops

from .._enums import MAX
from .._functions.arguments import Size
from .._tensors import _stock
from .._tensors._compiling import is_compiling
from . import _on_host
from ._arguments import as_index, check_edge_index, ends, per_edge, to_optional_size
from ._fill import filled_rows
from ._groups import reduce_groups, to_kind
from ._padding import edges_at, entries_at, is_padded, kept_positions, layout_of, real_rows, rows_at
from ._steps import cat, implied_size, join, positions, reduce_rows, take, zeros

Fill = Optional[Union[float, Tensor, str]]


def _node_count(caller: str, edge_index: Tensor, num_nodes: Size) -> Any:
    size = implied_size(edge_index, to_optional_size(caller, "num_nodes", num_nodes))
    return zeros(size, edge_index.dtype, caller).shape[0]


def _loop_attr(
    caller: str, edge_attr: Tensor, col: Tensor, fill_value: Fill, count: int, targets: int, padded: bool
) -> Tensor:
    if not isinstance(fill_value, str):
        return filled_rows(caller, 1 if fill_value is None else fill_value, count, edge_attr)
    reduced = reduce_groups(edge_attr, col, 0, targets, to_kind(caller, "fill_value", fill_value), caller, padded)
    if ops.isconstant(count + targets) and count == targets:
        return reduced
    return take(reduced, _stock.arange(0, count), caller)


def _followed_by(edge_attr: Tensor, loop_attr: Tensor) -> Tensor:
    """A mean of integers makes them all floats."""
    return cat(edge_attr if edge_attr.dtype == loop_attr.dtype else ops.cast(edge_attr, loop_attr.dtype), loop_attr)


def _without_loops(caller: str, edge_index: Tensor, padded: bool) -> tuple[Tensor, Tensor]:
    row, col = ends(caller, edge_index, None, None, padded)
    kept = kept_positions(ops.not_equal(row, col), row.dtype, caller, padded)
    return edges_at(row, col, kept, caller, padded), kept


def remove_self_loops(
    edge_index: Tensor, edge_attr: Tensor | None = None, ignore_negative: bool = False
) -> tuple[Tensor, Tensor | None]:
    """The edges between two different nodes, in their order, and their rows of `edge_attr`."""
    caller = "remove_self_loops"
    edge_index, padded = as_index(edge_index), is_padded(caller, ignore_negative)
    found = None if is_compiling() or padded else _on_host.without_loops(edge_index, edge_attr is not None)
    edges, kept = _without_loops(caller, edge_index, padded) if found is None else found
    if edge_attr is None:
        return edges, None
    return edges, rows_at(per_edge(caller, "edge_attr", edge_attr, edge_index), kept, caller, padded)


def add_self_loops(
    edge_index: Tensor,
    edge_attr: Tensor | None = None,
    fill_value: Fill = None,
    num_nodes: Size | tuple[int, int] = None,
    ignore_negative: bool = False,
) -> tuple[Tensor, Tensor | None]:
    """Appends a loop for every node, even one that has a loop. Returns (edge_index, edge_attr).

    Args:
        edge_index: `[2, E]`.
        edge_attr: `[E, ...]`, or None.
        fill_value: The loops' rows of `edge_attr`: a number, by default 1; a Tensor that broadcasts to them; or the
            name of a reduction over the edges that reach the node.
        num_nodes: By default the largest end + 1. With a pair, (sources, targets), the smaller number get loops.
        ignore_negative: Whether an edge with a negative end is padding, and not an error.
    """
    caller = "add_self_loops"
    padded = is_padded(caller, ignore_negative)
    found = None if is_compiling() or edge_attr is not None else _on_host.with_loops(edge_index, num_nodes, False)
    if found is not None:
        return found, None
    edge_index = as_index(edge_index)
    check_edge_index(caller, edge_index)
    if isinstance(num_nodes, (tuple, list)):
        if len(num_nodes) != 2:
            raise ValueError(f"{caller}: num_nodes must be an int or a pair, got {len(num_nodes)} numbers")
        sources, targets = _node_count(caller, edge_index, num_nodes[0]), _node_count(caller, edge_index, num_nodes[1])
        # `min` of open lengths would run as Python.
        count = sources - (sources - targets) * (sources > targets)
    else:
        count = _node_count(caller, edge_index, num_nodes)
        sources, targets = count, count
    row, col = ends(caller, edge_index, sources, targets, padded)
    nodes = positions(count, row)
    edges = join(cat(row, nodes), cat(col, nodes))
    if edge_attr is None:
        return edges, None
    edge_attr = real_rows(per_edge(caller, "edge_attr", edge_attr, edge_index), row, caller, padded)
    return edges, _followed_by(edge_attr, _loop_attr(caller, edge_attr, col, fill_value, count, targets, padded))


def with_one_loop_each(
    caller: str, edge_index: Tensor, edge_attr: Tensor | None, fill_value: Fill, num_nodes: Size, padded: bool
) -> tuple[Tensor, Tensor | None]:
    is_plain = not (is_compiling() or padded) and edge_attr is None
    found = _on_host.with_loops(edge_index, num_nodes, True) if is_plain else None
    if found is not None:
        return found, None
    edge_index = as_index(edge_index)
    check_edge_index(caller, edge_index)
    count = _node_count(caller, edge_index, num_nodes)
    row, col = ends(caller, edge_index, count, count, padded)
    kept, nodes = kept_positions(ops.not_equal(row, col), row.dtype, caller, padded), positions(count, row)
    edges = join(cat(entries_at(row, kept, caller, padded), nodes), cat(entries_at(col, kept, caller, padded), nodes))
    if edge_attr is None:
        return edges, None
    edge_attr = per_edge(caller, "edge_attr", edge_attr, edge_index)
    # The new rows come first in the pool, so that any old loop has a larger number than its node's new one.
    pool = cat(_loop_attr(caller, edge_attr, col, fill_value, count, count, padded), edge_attr)
    numbers = _stock.arange(count, count + row.shape[0], row.dtype)
    of_loops = numbers * ops.cast(ops.equal(row, col), row.dtype)
    loops = reduce_rows(of_loops, row, nodes, None, MAX, caller, 0, layout_of(padded))
    return edges, rows_at(pool, cat(entries_at(numbers, kept, caller, padded), loops), caller, padded)


def add_remaining_self_loops(
    edge_index: Tensor,
    edge_attr: Tensor | None = None,
    fill_value: Fill = None,
    num_nodes: Size = None,
    ignore_negative: bool = False,
) -> tuple[Tensor, Tensor | None]:
    """The edges that are no loops, then one loop for every node. Arguments as for :func:`add_self_loops`.

    A node that had loops keeps the row of `edge_attr` of its last.
    """
    caller = "add_remaining_self_loops"
    return with_one_loop_each(caller, edge_index, edge_attr, fill_value, num_nodes, is_padded(caller, ignore_negative))
