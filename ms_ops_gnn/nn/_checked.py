"""Operators whose index errors are in a layer's own words, which kernel/common/error.h explains."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor

from ms_ops_gnn import _stock
from ms_ops_gnn._enums import SCATTER
from ms_ops_gnn._fallback import reductions
from ms_ops_gnn._generated import primitives
from ms_ops_gnn._routing import is_native


def take(table: Tensor, index: Tensor, words: str) -> Tensor:
    gather = primitives.segment_gather if is_native("gather_coo", 0) else reductions.segment_gather
    return gather(table, index, None, SCATTER, 0, None, False, words)


def below(index: Tensor, size: int, words: str) -> Tensor:
    """The index itself, so that whatever uses it waits for the check and a graph cannot drop it."""
    return take(_stock.arange(0, size, index.dtype), index, words)


def scatter(src: Tensor, index: Tensor, dim: int, size: Any, reduce: int, words: str) -> Tensor:
    run = primitives.segment_reduce if is_native("scatter", 0) else reductions.segment_reduce
    return run(src, index, None, SCATTER, dim, size, reduce, False, words)[0]
