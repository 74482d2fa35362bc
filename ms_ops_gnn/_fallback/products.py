"""EdgeProduct, unfused, as the functions call it. Gates, winners and a result by column are for its gradient rule."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import Tensor, ops

from .._enums import CSR, EDGE, ROW, SHARED, SUM
from .._tensors._shapes import is_empty, shape_of
from .checks import checked_index, checked_indptr, checked_permutation, checked_size
from .devices import take, unsorted_sum, widen
from .reductions import reduce_rows
from .segments import clear_outside, combine, from_rows, reshape, spread, to_ids, to_rows
from .structure import edge_ids
from .tensors import append, as_scalar, as_vector, filled, replace_by_size

_FLOAT_TYPES = (ms.float32, ms.float16, ms.bfloat16, ms.float64)


def by_head(op: Any, messages: Tensor, operand: Tensor) -> Tensor:
    """op(messages, operand), where `operand` has one column for each head."""
    edges, heads = operand.shape
    heads_apart = reshape(messages, (edges, heads, messages.shape[1] // heads))
    return reshape(op(heads_apart, reshape(operand, (edges, heads, 1))), shape_of(messages))


def _sum_groups(terms: Tensor, group: int) -> Tensor:
    """Sums each `group` columns. Not by a sum over an axis, whose second derivative PyNative loses."""
    edges, heads = terms.shape[0], terms.shape[1] // group
    sums = ops.matmul(reshape(terms, (edges * heads, group)), filled((group, 1), 1, terms.dtype))
    return reshape(sums, (edges, heads))


def leaky_relu(values: Tensor, slope: float) -> Tensor:
    return ops.select(values > 0, values, values * filled((1,), slope, values.dtype))


def listed_ids(caller: str, row: Tensor, col: Tensor, rows: int, cols: int, is_padded: bool) -> tuple[Tensor, Tensor]:
    row, col = append(row.astype(ms.int64), -1), append(col.astype(ms.int64), -1)
    if is_padded:
        outside = ops.logical_or(row < 0, col < 0)
    else:
        outside = append(filled((row.shape[0] - 1,), 0, ms.int64), 1) > 0
    row = replace_by_size(outside, rows, checked_index(caller, "row", row, rows, False, outside))
    col = replace_by_size(outside, cols, checked_index(caller, "col", col, cols, False, outside))
    return row.reshape((-1, 1)), col.reshape((-1, 1))


def _ids(
    caller: str, index: Tensor, columns: Tensor, rows: int, by_column: Tensor | None, is_csr: bool, is_padded: bool
) -> tuple[Tensor, Tensor]:
    if not is_csr:
        return listed_ids(caller, index, columns, rows, by_column.shape[0], is_padded)  # type: ignore[union-attr]
    if by_column is not None:
        return edge_ids(caller, index, columns, by_column.shape[0])
    edges = columns.shape[0]
    row = to_ids(checked_indptr(caller, index, edges, "entries of indices"), CSR, (edges,), 0, rows)
    return row, row


def _in_position(by_edge: Tensor, numbers: Tensor | None, row: Tensor, rows: int) -> Tensor:
    matrix = to_rows(by_edge, 0)
    return clear_outside(matrix if numbers is None else take(matrix, numbers), row, rows)


def edge_product(
    caller: str,
    rows: Tensor,
    columns: Tensor,
    factor: Any,
    by_row: Any,
    by_column: Any,
    by_edge: Any = None,
    perm: Tensor | None = None,
    size: Any = None,
    negative_slope: float | None = None,
    is_csr: bool = True,
    ignore_negative: bool = False,
    factor_by: int = EDGE,
    subtract: bool = False,
    by_root: bool = False,
    target: int = ROW,
    rank: int | None = None,
    reduce: int = SUM,
    dtype: int = 0,
) -> tuple[Tensor, Tensor]:
    if is_csr:
        count = rows.shape[0] - 1
    elif target == ROW:
        count = checked_size(caller, "dim_size", size)
    else:
        count = (factor if by_row is None else by_row).shape[0]
    edges, features = columns.shape[0], (by_edge if by_column is None else by_column).shape[1:]
    row, col = _ids(caller, rows, columns, count, by_column, is_csr, ignore_negative)
    numbers = None if perm is None else ops.concat((checked_permutation(caller, perm), as_vector((edges,))))
    shape = (count if target == ROW else edges,) + (features if rank is None else features[:-1])
    no_arg = filled((0,), 0, rows.dtype)
    if is_empty(shape + features):
        return ops.depend(filled(shape, 0, _FLOAT_TYPES[dtype]), (row, col, row if perm is None else numbers)), no_arg

    if by_column is None:
        terms = _in_position(by_edge, numbers, row, count)
    else:
        terms = spread(to_rows(by_column, 0), col)
        if by_row is not None:
            own = spread(to_rows(by_row, 0), row)
            terms = own - terms if subtract else own + terms
        if by_edge is not None:
            terms = by_head(ops.add, terms, _in_position(by_edge, numbers, row, count))
    if negative_slope is not None:
        terms = leaky_relu(terms, negative_slope)
    if factor is not None and factor_by == EDGE:
        terms = by_head(ops.mul, terms, _in_position(factor, numbers, row, count))
    elif factor is not None and factor_by == SHARED:
        terms = terms * spread(to_rows(reshape(widen(factor), (1,) + features), 0), (row == count).astype(ms.int64))
    elif factor is not None:
        terms = terms * spread(to_rows(factor, 0), row)
    if by_root:
        terms = terms / ops.sqrt(as_scalar(features[-1]).astype(terms.dtype).reshape((1,)))

    if target == ROW:
        terms = reduce_rows(terms, row, count, None, reduce)[0]
    else:
        terms = terms if rank is None else _sum_groups(terms, features[-1])
        terms = terms if numbers is None else combine(unsorted_sum, terms, numbers.reshape((-1, 1)), edges)
    return from_rows(terms, shape, 0, _FLOAT_TYPES[dtype]), no_arg
