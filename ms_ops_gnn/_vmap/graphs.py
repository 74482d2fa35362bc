"""Joins a batch of graphs into one, whose rows and columns are those of the examples in turn."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import Tensor, ops

from .._enums import CSR, SCATTER
from .._generated import primitives
from .._gradients.dtypes import reshape
from .._tensors import _stock
from .._tensors._shapes import shape_of
from .axes import batch_at, by_example, in_turn, merged
from .rule import Mapped


def numbers(first: int, count: int) -> Tensor:
    """first, first + 1, ... as int64."""
    return _stock.arange(first, first + count)


def pick(table: Tensor, index: Tensor, caller: str, dim: int = 0, layout: int = SCATTER) -> Tensor:
    """With a `dim` of 1, table[b, index[b, e]]: an entry outside its own example's range is an error."""
    return primitives.segment_gather(table, index, None, layout, dim, None, False, caller)


def spread(table: Tensor, indptr: Tensor, edges: int, caller: str) -> Tensor:
    """table[b, the row of edge e], or 0 outside indptr, which this checks."""
    return primitives.segment_gather(table, indptr, None, CSR, 0, edges, False, caller)


def reordered(edges: Tensor | None, order: Tensor, caller: str) -> Any:
    return None if edges is None else pick(edges, order, caller)


def join(batch: int, indptr: Mapped, indices: Mapped, columns: int, caller: str) -> tuple[Tensor, Tensor, Tensor]:
    """Returns (indptr, indices, order): edge k of the joint graph is edge order[k] of the examples' edges in turn.

    Edges outside an example's indptr are padding, and may hold anything. They come first, outside the joint indptr.
    """
    offsets, sources = batch_at(indptr, 0, batch), batch_at(indices, 0, batch)
    rows = offsets.shape[1] - 1
    row = spread(numbers(1, batch * rows).reshape(batch, rows), offsets, sources.shape[1], caller)
    sources = ops.cast(sources, ms.int64) * ops.cast(row > 0, ms.int64)
    col = pick(numbers(0, batch * columns).reshape(batch, columns), sources, caller, 1)
    joint, col, order = primitives.coo_to_csr(merged(row, 0), merged(col, 0), batch * rows + 1, caller)
    return _stock.narrow(joint, 1, batch * rows + 1), col, order


def is_shared(indptr: Mapped, indices: Mapped) -> bool:
    return indptr[1] is None and indices[1] is None


def own_edges(arg: Tensor, order: Tensor | None, batch: int, dtype: Any, caller: str) -> Mapped:
    """Renumbers a joint graph's winners within their examples. With no `order`, none were asked for."""
    if order is None:
        return ops.cast(arg, dtype), None
    edges = order.shape[0] // batch
    own = reordered(in_turn((numbers(0, edges), None), batch), order, caller)
    winners = reordered(ops.cat((own, numbers(edges, 1))), reshape(arg, (-1,)), caller)
    return by_example(ops.cast(reshape(winners, shape_of(arg)), dtype), batch)
