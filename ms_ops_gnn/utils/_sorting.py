"""Sorts edges and indices, and merges equal edges. Every sort is stable."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor

from .._enums import MAX, SCATTER, SUM
from .._functions.arguments import NUMERIC_DTYPES, Size, require_tensor, to_flag
from .._functions.segment_topk import segment_topk_csr
from .._tensors import _stock
from ._arguments import MISSING, as_index, check_index, check_length, ends, of_length, per_edge, to_optional_size
from ._groups import reduce_groups, to_kind
from ._steps import bucket, cat, implied_size, join, positions, rank, reduce_rows, take


def _checked_ends(caller: str, edge_index: Tensor, num_nodes: Size) -> tuple[Tensor, Tensor]:
    size = to_optional_size(caller, "num_nodes", num_nodes)
    return ends(caller, as_index(edge_index), size, size)


def _rank_edges(caller: str, row: Tensor, col: Tensor, sort_by_row: bool) -> Tensor:
    return rank(row, col, caller) if to_flag(caller, "sort_by_row", sort_by_row) else rank(col, row, caller)


def _attributes(caller: str, edge_attr: Any, edge_index: Tensor) -> list[Tensor]:
    """The tensors in an `edge_attr` of any form, checked."""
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


def _merged(
    caller: str, row: Tensor, col: Tensor, ranks: Tensor, attributes: list[Tensor], reduce: str
) -> tuple[Tensor, list[Tensor]]:
    kind, count = to_kind(caller, "reduce", reduce), implied_size(ranks, None)
    edges = join(reduce_groups(row, ranks, 0, count, MAX, caller), reduce_groups(col, ranks, 0, count, MAX, caller))
    return edges, [reduce_groups(attr, ranks, 0, count, kind, caller) for attr in attributes]


def sort_edge_index(
    edge_index: Tensor, edge_attr: Any = MISSING, num_nodes: Size = None, sort_by_row: bool = True
) -> Any:
    """Sorts the edges by row and then column, or the reverse.

    `edge_attr` is a Tensor, a list of them or None, and the result is then (edge_index, edge_attr). If it is left out,
    the result is edge_index alone. `num_nodes` only bounds the ends.
    """
    caller = "sort_edge_index"
    row, col = _checked_ends(caller, edge_index, num_nodes)
    _, sorted_col, order = bucket(_rank_edges(caller, row, col, sort_by_row), col, row.shape[0], caller)
    attributes = [take(attr, order, caller) for attr in _attributes(caller, edge_attr, edge_index)]
    return _in_the_form_of(edge_attr, join(take(row, order, caller), sorted_col), attributes)


def coalesce(
    edge_index: Tensor,
    edge_attr: Any = MISSING,
    num_nodes: Size = None,
    reduce: str = "sum",
    is_sorted: bool = False,
    sort_by_row: bool = True,
) -> Any:
    """As :func:`sort_edge_index`, and merges equal edges, reducing their attributes. `is_sorted` changes nothing."""
    caller = "coalesce"
    row, col = _checked_ends(caller, edge_index, num_nodes)
    ranks = _rank_edges(caller, row, col, sort_by_row)
    edges, attributes = _merged(caller, row, col, ranks, _attributes(caller, edge_attr, edge_index), reduce)
    return _in_the_form_of(edge_attr, edges, attributes)


def to_undirected(edge_index: Tensor, edge_attr: Any = MISSING, num_nodes: Size = None, reduce: str = "add") -> Any:
    """Adds the reverse of every edge, with its attributes, and then does as :func:`coalesce`."""
    caller = "to_undirected"
    # PyG still takes the order of arguments from before it had edge_attr.
    given, size = (MISSING, edge_attr) if isinstance(edge_attr, int) else (edge_attr, num_nodes)
    sources, targets = _checked_ends(caller, edge_index, size)
    row, col, numbers = cat(sources, targets), cat(targets, sources), positions(sources.shape[0], sources)
    doubled = [take(attr, cat(numbers, numbers), caller) for attr in _attributes(caller, given, edge_index)]
    edges, attributes = _merged(caller, row, col, rank(row, col, caller), doubled, reduce)
    return _in_the_form_of(given, edges, attributes)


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
    """
    caller = "group_argsort"
    require_tensor(caller, "src", src, NUMERIC_DTYPES, "floats or integers")
    index = as_index(index)
    check_index(caller, "index", index)
    if src.ndim != 1:
        raise ValueError(f"{caller}: src must have 1 axis, not shape {src.shape}")
    check_length(caller, "index", index, "src", src, dim)
    count, groups = index.shape[0], implied_size(index, to_optional_size(caller, "num_groups", num_groups))
    words, numbers = caller + ": index[{}] = {}", positions(index.shape[0], index)
    offsets, _, by_group = bucket(index, numbers, groups, words)
    is_descending = to_flag(caller, "descending", descending)
    order = segment_topk_csr(
        take(of_length(src, count, caller), by_group, caller), offsets, count, is_descending, count
    )[1]
    places = reduce_rows(numbers, take(by_group, order, caller), None, count, SUM, caller, 0, SCATTER)
    return places if to_flag(caller, "return_consecutive", return_consecutive) else places - take(offsets, index, words)
