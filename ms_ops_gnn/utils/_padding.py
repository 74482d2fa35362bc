"""Steps on indices that may hold -1. Where `padded`, no length depends on data: what is dropped becomes -1 instead."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, ops

from .._enums import PADDED_SCATTER, SCATTER
from .._functions.arguments import to_flag
from .._generated import routes
from .._tensors import _stock
from ._steps import bucket, join, positions, take, true_positions


def is_padded(caller: str, ignore_negative: bool) -> bool:
    return False if ignore_negative is False else to_flag(caller, "ignore_negative", ignore_negative)


def layout_of(padded: bool) -> int:
    return PADDED_SCATTER if padded else SCATTER


def only_where(mask: Tensor, index: Tensor) -> Tensor:
    """The 1-D `index`, with -1 where `mask` is false."""
    return ops.select(mask, index, _stock.full((index.shape[0],), -1, index.dtype))


def kept_positions(mask: Tensor, dtype: Any, words: str, padded: bool) -> Tensor:
    return only_where(mask, _stock.arange(0, mask.shape[0], dtype)) if padded else true_positions(mask, dtype, words)


def true_first(mask: Tensor, dtype: Any, words: str) -> Tensor:
    """The positions where `mask` is true, and then -1 for each of the others."""
    is_false = ops.cast(ops.logical_not(mask), dtype)
    _, flags, order = bucket(is_false, is_false, 2, words)
    return only_where(flags < 1, order)


def rows_at(table: Tensor, kept: Tensor, words: str, padded: bool) -> Tensor:
    return take(table, kept, words, 0, layout_of(padded))


def entries_at(index: Tensor, kept: Tensor, words: str, padded: bool) -> Tensor:
    entries = rows_at(index, kept, words, padded)
    return only_where(kept >= 0, entries) if padded else entries


def edges_at(row: Tensor, col: Tensor, kept: Tensor, words: str, padded: bool) -> Tensor:
    return join(entries_at(row, kept, words, padded), entries_at(col, kept, words, padded))


def real_rows(table: Tensor, index: Tensor, words: str, padded: bool) -> Tensor:
    """`table`, with zeros in the rows where `index` is negative, whatever they held."""
    return rows_at(table, kept_positions(index >= 0, index.dtype, words, True), words, True) if padded else table


def by_group(index: Tensor, size: Any, words: str, padded: bool) -> tuple[Tensor, Tensor]:
    """The offsets of the groups, and their members in order. Padding follows the last offset."""
    if padded:
        found = routes.edge_index_to_csr(words, join(index, index), size, size, ignore_negative=True)
    else:
        found = bucket(index, positions(index.shape[0], index), size, words)
    return found[0], found[2]
