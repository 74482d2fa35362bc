"""Sorts edges and indices, and merges equal edges. Every sort is stable."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, ops

from .._enums import CSR, MUL
from .._functions.arguments import NUMERIC_DTYPES, Size, require_tensor, to_flag
from .._functions.segment_topk import segment_topk_csr
from .._generated import routes
from .._tensors import _stock
from .._tensors._compiling import is_compiling
from . import _on_host
from ._arguments import (
    MISSING,
    as_index,
    check_edge_index,
    check_index,
    check_length,
    ends,
    of_length,
    per_edge,
    to_optional_size,
)
from ._groups import reduce_groups, to_kind
from ._padding import by_group, edges_at, entries_at, is_padded, layout_of, only_where, real_rows, rows_at
from ._steps import bucket, cat, implied_size, last_from_one, less_one, line, positions, rank, take


def _raised(caller: str, end: Tensor) -> Tensor:
    """With the largest entry in the place of padding, which then sorts before no real edge."""
    top = ops.cast(routes.index_size(caller, end, layout=CSR), end.dtype)
    return ops.select(end >= 0, end, ops.broadcast_to(top, end.shape))


def _rank_edges(caller: str, row: Tensor, col: Tensor, sort_by_row: bool, padded: bool) -> Tensor:
    major, minor = (row, col) if sort_by_row else (col, row)
    if not padded:
        return rank(major, minor, caller)
    return only_where(row >= 0, rank(_raised(caller, major), _raised(caller, minor), caller))


def _attributes(caller: str, edge_attr: Any, edge_index: Tensor) -> list[Tensor]:
    """The tensors in an `edge_attr` of any form, checked."""
    check_edge_index(caller, edge_index)
    if isinstance(edge_attr, (list, tuple)):
        return [per_edge(caller, f"edge_attr[{i}]", edge_attr[i], edge_index) for i in range(len(edge_attr))]
    if edge_attr is None or (isinstance(edge_attr, str) and edge_attr == MISSING):
        return []
    return [per_edge(caller, "edge_attr", edge_attr, edge_index)]


def _in_the_form_of(edge_attr: Any, edge_index: Tensor, attributes: list[Tensor]) -> Any:
    if isinstance(edge_attr, (list, tuple)):
        return edge_index, attributes
    if isinstance(edge_attr, Tensor):
        return edge_index, attributes[0]
    return (edge_index, None) if edge_attr is None else edge_index


def _in_order(
    caller: str,
    edge_index: Tensor,
    size: Size,
    by_row: bool,
    mirrors: bool,
    merges: bool,
    with_order: bool,
    padded: bool,
) -> tuple[Tensor, Tensor]:
    """The sorted edges, and where each came from or, if equal ones are merged, where each went."""
    size, by_row = to_optional_size(caller, "num_nodes", size), to_flag(caller, "sort_by_row", by_row)
    if not (is_compiling() or padded):
        found = _on_host.in_order(edge_index, size, by_row, mirrors, merges, with_order)
        if found is not None:
            return found
    row, col = ends(caller, edge_index, size, size, padded)
    if mirrors:
        row, col = cat(row, col), cat(col, row)
    ranks = _rank_edges(caller, row, col, by_row, padded)
    if merges:
        count = row.shape[0] if padded else implied_size(ranks, None)
        members = less_one(last_from_one(ranks, count, caller, layout_of(padded)))
        return edges_at(row, col, members, caller, padded), ranks
    order = by_group(ranks, row.shape[0], caller, padded)[1]
    order = only_where(take(row, order, caller) >= 0, order) if padded else order
    return edges_at(row, col, order, caller, padded), order


def _merged(
    caller: str, edge_index: Tensor, edge_attr: Any, size: Size, reduce: str, by_row: bool, mirrors: bool, padded: bool
) -> Any:
    kind, attributes = to_kind(caller, "reduce", reduce), _attributes(caller, edge_attr, edge_index)
    edges, ranks = _in_order(caller, edge_index, size, by_row, mirrors, True, len(attributes) > 0, padded)
    if mirrors and len(attributes) > 0:
        numbers = positions(edge_index.shape[1], edge_index)
        attributes = [take(attr, cat(numbers, numbers), caller) for attr in attributes]
    merged = [reduce_groups(attr, ranks, 0, edges.shape[1], kind, caller, padded) for attr in attributes]
    if padded and kind == MUL:  # Only the product of nothing is not 0.
        merged = [real_rows(attr, line(edges, 0, caller), caller, True) for attr in merged]
    return _in_the_form_of(edge_attr, edges, merged)


def sort_edge_index(
    edge_index: Tensor,
    edge_attr: Any = MISSING,
    num_nodes: Size = None,
    sort_by_row: bool = True,
    ignore_negative: bool = False,
) -> Any:
    """Sorts the edges by row and then column, or the reverse. With `ignore_negative`, padding comes last.

    `edge_attr` is a Tensor, a list of them or None, and the result is then (edge_index, edge_attr). If it is left out,
    the result is edge_index alone. `num_nodes` only bounds the ends.
    """
    caller = "sort_edge_index"
    edge_index, padded = as_index(edge_index), is_padded(caller, ignore_negative)
    attributes = _attributes(caller, edge_attr, edge_index)
    edges, order = _in_order(caller, edge_index, num_nodes, sort_by_row, False, False, len(attributes) > 0, padded)
    return _in_the_form_of(edge_attr, edges, [rows_at(attr, order, caller, padded) for attr in attributes])


def coalesce(
    edge_index: Tensor,
    edge_attr: Any = MISSING,
    num_nodes: Size = None,
    reduce: str = "sum",
    is_sorted: bool = False,
    sort_by_row: bool = True,
    ignore_negative: bool = False,
) -> Any:
    """As :func:`sort_edge_index`, and merges equal edges, reducing their attributes. `is_sorted` changes nothing."""
    padded = is_padded("coalesce", ignore_negative)
    return _merged("coalesce", as_index(edge_index), edge_attr, num_nodes, reduce, sort_by_row, False, padded)


def to_undirected(
    edge_index: Tensor,
    edge_attr: Any = MISSING,
    num_nodes: Size = None,
    reduce: str = "add",
    ignore_negative: bool = False,
) -> Any:
    """Adds the reverse of every edge, with its attributes, and then does as :func:`coalesce`."""
    padded = is_padded("to_undirected", ignore_negative)
    # PyG still takes the order of arguments from before it had edge_attr.
    given, size = (MISSING, edge_attr) if isinstance(edge_attr, int) else (edge_attr, num_nodes)
    return _merged("to_undirected", as_index(edge_index), given, size, reduce, True, True, padded)


def index_sort(inputs: Tensor, max_value: int | None = None, stable: bool = False) -> tuple[Tensor, Tensor]:
    """Sorts 1-D integers that are not negative. Returns (values, perm). `max_value` and `stable` change nothing."""
    caller = "index_sort"
    inputs = as_index(inputs)
    check_index(caller, "inputs", inputs)
    ranks = rank(inputs, _stock.zeros_like(inputs), caller + ": inputs[{}] = {}")
    _, values, order = bucket(ranks, inputs, inputs.shape[0], caller + ": inputs[{}] = {}")
    return values, order


def group_argsort(
    src: Tensor,
    index: Tensor,
    dim: int = 0,
    num_groups: Size = None,
    descending: bool = False,
    return_consecutive: bool = False,
    stable: bool = False,
    ignore_negative: bool = False,
) -> Tensor:
    """The place of each value of the 1-D `src` in its sorted group. Equal values keep their order, and NaN is largest.

    Args:
        src: The values.
        index: The group of each, in any order.
        dim: 0 or -1.
        num_groups: By default the largest index + 1.
        descending: Whether the largest of a group comes first.
        return_consecutive: Whether places count on through the groups, and not from 0 in each.
        stable: Changes nothing.
        ignore_negative: Whether a negative entry of `index` is padding, whose place is -1.
    """
    caller = "group_argsort"
    require_tensor(caller, "src", src, NUMERIC_DTYPES, "floats or integers")
    index = as_index(index)
    check_index(caller, "index", index)
    if src.ndim != 1:
        raise ValueError(f"{caller}: src must have 1 axis, not shape {src.shape}")
    check_length(caller, "index", index, "src", src, dim)
    count, groups = index.shape[0], implied_size(index, to_optional_size(caller, "num_groups", num_groups))
    words, padded = caller + ": index[{}] = {}", is_padded(caller, ignore_negative)
    offsets, members = by_group(index, groups, words, padded)
    is_descending = to_flag(caller, "descending", descending)
    values = take(of_length(src, count, caller), members, caller)
    order = entries_at(members, segment_topk_csr(values, offsets, count, is_descending, count)[1], caller, padded)
    places = less_one(last_from_one(order, count, caller, layout_of(padded)))
    is_consecutive = to_flag(caller, "return_consecutive", return_consecutive)
    return places if is_consecutive else places - rows_at(offsets, index, words, padded)
