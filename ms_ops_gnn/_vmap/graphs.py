"""Joins a batch of graphs into one, whose rows and columns are those of the examples in turn."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import Tensor, ops

from .. import _stock
from .._enums import CSR, SCATTER
from .._generated import primitives
from .._gradients.dtypes import is_float, reshape
from .._shapes import shape_of
from .axes import batch_at, in_turn, merged
from .rule import Mapped


def numbers(first: int, count: int) -> Tensor:
    """first, first + 1, ... as int64."""
    return _stock.arange(first, first + count)


def take(table: Tensor, index: Tensor, caller: str) -> Tensor:
    """table[b, index[b, e]]. An entry outside its own example's range is an error."""
    return primitives.segment_gather(table, index, None, SCATTER, 1, None, False, caller)


def spread(table: Tensor, indptr: Tensor, edges: int, caller: str) -> Tensor:
    """table[b, the row of edge e], or 0 outside indptr, which this checks."""
    return primitives.segment_gather(table, indptr, None, CSR, 0, edges, False, caller)


def reordered(edges: Tensor | None, order: Tensor, caller: str) -> Any:
    if edges is None:
        return None
    return primitives.segment_gather(edges, order, None, SCATTER, 0, None, False, caller)


def join(batch: int, indptr: Mapped, indices: Mapped, columns: int, caller: str) -> tuple[Tensor, Tensor, Tensor]:
    """Returns (indptr, indices, order): edge k of the joint graph is edge order[k] of the examples' edges in turn.

    Edges outside an example's indptr are padding, and may hold anything. They come first, outside the joint indptr.
    """
    offsets, sources = batch_at(indptr, 0, batch), batch_at(indices, 0, batch)
    rows = offsets.shape[1] - 1
    row = spread(numbers(1, batch * rows).reshape(batch, rows), offsets, sources.shape[1], caller)
    sources = ops.cast(sources, ms.int64) * ops.cast(row > 0, ms.int64)
    col = take(numbers(0, batch * columns).reshape(batch, columns), sources, caller)
    joint, col, order = primitives.coo_to_csr(merged(row, 0), merged(col, 0), batch * rows + 1, caller)
    return _stock.narrow(joint, 1, batch * rows + 1), col, order


def is_shared(indptr: Mapped, indices: Mapped) -> bool:
    return indptr[1] is None and indices[1] is None


def shared_transposed(t_indptr: Mapped, t_indices: Mapped, t_perm: Mapped) -> tuple[Any, Any, Any]:
    """It only saves time, so a batched one is left out."""
    if (
        t_indptr[1] is None
        and t_indices[1] is None
        and t_perm[1] is None
        and (t_perm[0] is None or not is_float(t_perm[0]))
    ):
        return t_indptr[0], t_indices[0], t_perm[0]
    return None, None, None


def own_edges(arg: Tensor, order: Tensor, batch: int, caller: str) -> Tensor:
    """Renumbers a joint graph's winners within their examples."""
    edges = order.shape[0] // batch
    own = reordered(in_turn((numbers(0, edges), None), batch), order, caller)
    return reshape(reordered(ops.cat((own, numbers(edges, 1))), reshape(arg, (-1,)), caller), shape_of(arg))
