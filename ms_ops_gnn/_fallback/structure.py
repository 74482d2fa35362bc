"""The primitives that only read indices."""

from __future__ import annotations

import mindspore as ms
from mindspore import Tensor

from .._enums import CSR
from .checks import checked_index, checked_indptr, checked_size
from .devices import arange, count_below, rank, sort, stable_order, take, without_last
from .segments import to_ids
from .tensors import HIGHEST, append, filled, replace, replace_by_size


def edge_ids(caller: str, indptr: Tensor, indices: Tensor, cols: int) -> tuple[Tensor, Tensor]:
    """The row and the column of each edge, as ids. Edges outside indptr get the extra row and the extra column."""
    rows, edges = indptr.shape[0] - 1, indices.shape[0]
    row = to_ids(checked_indptr(caller, indptr, edges, "entries of indices"), CSR, (edges,), 0, rows)
    outside, col = row.reshape(-1) == rows, append(indices.astype(ms.int64), 0)
    col = checked_index(caller, "indices", col, cols, skip=outside)
    return row, replace_by_size(outside, cols, col).reshape((-1, 1))


def index_size(index: Tensor, layout: int, caller: str) -> Tensor:
    largest = append(index.astype(ms.int64).reshape(-1), 0 if layout == CSR else -1).max()
    return largest if layout == CSR else largest + (largest < HIGHEST).astype(ms.int64)


def coo_to_csr(row: Tensor, col: Tensor | None, num_rows: int | Tensor, caller: str) -> tuple[Tensor, Tensor, Tensor]:
    num_rows = checked_size(caller, "num_segments" if col is None else "num_rows", num_rows)
    if col is None:
        indptr = count_below(checked_index(caller, "index", row, num_rows, True), arange(num_rows + 1))
        return indptr.astype(row.dtype), filled((0,), 0, row.dtype), filled((0,), 0, row.dtype)
    keys = checked_index(caller, "row", row, num_rows)
    indptr, perm = count_below(sort(keys), arange(num_rows + 1)), stable_order(keys)
    indices = take(checked_index(caller, "col", col, None), perm)
    return indptr.astype(row.dtype), indices.astype(col.dtype), perm.astype(row.dtype)


def csr_transpose(
    indptr: Tensor, indices: Tensor, num_cols: int | Tensor, caller: str
) -> tuple[Tensor, Tensor, Tensor]:
    num_cols = checked_size(caller, "num_cols", num_cols)
    row, col = edge_ids(caller, indptr, indices, num_cols)
    row, col = row.reshape(-1), col.reshape(-1)
    t_indptr, t_perm = count_below(sort(col), arange(num_cols + 1)), without_last(stable_order(col))
    t_indices = take(replace(col == num_cols, 0, row), t_perm)
    return t_indptr.astype(indptr.dtype), t_indices.astype(indices.dtype), t_perm.astype(indptr.dtype)


def edge_rank(row: Tensor, col: Tensor, caller: str) -> Tensor:
    major, minor = checked_index(caller, "row", row, None), checked_index(caller, "col", col, None)
    first = rank(rank(major) * row.shape[0] + rank(minor))
    ordered = sort(first)
    distinct = sort(replace(ordered != arange(row.shape[0]), HIGHEST, ordered))
    return count_below(distinct, first).astype(row.dtype)
