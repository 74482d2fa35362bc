"""The one form to which every layout is brought.

`rows` is [length + 1, columns]: the reduced axis, then all the others. `ids` gives each row's segment, and has one
column if they all share the index. One extra segment, the last, takes the extra row and the rows outside indptr, so
no stock segment op meets an empty input or an id out of range.
"""

from __future__ import annotations

from collections.abc import Callable

import mindspore as ms
from mindspore import Tensor, ops

from .._enums import COO, CSR, SCATTER
from .checks import checked_index, checked_indptr, checked_size
from .tensors import append_row, arange, count_up_to, filled, is_empty, replace, widen

Shape = tuple[int, ...]

unsorted_sum = ops.UnsortedSegmentSum()
unsorted_min = ops.UnsortedSegmentMin()
unsorted_max = ops.UnsortedSegmentMax()


def reduced_axis(src: Tensor, index: Tensor, layout: int, dim: int) -> int:
    return dim % src.ndim if layout == SCATTER else index.ndim - 1


def resized(shape: Shape, axis: int, length: int) -> Shape:
    return shape[:axis] + (length,) + shape[axis + 1 :]


def has_no_columns(shape: Shape, axis: int) -> bool:
    return is_empty(shape[:axis] + shape[axis + 1 :])


def _as_matrix(data: Tensor, axis: int) -> Tensor:
    columns = 1
    for length in data.shape[:axis] + data.shape[axis + 1 :]:
        columns = columns * length
    if axis:
        data = ops.transpose(data, (axis,) + tuple(range(axis)) + tuple(range(axis + 1, data.ndim)))
    return data.reshape((data.shape[0], columns))


def to_rows(data: Tensor, axis: int) -> Tensor:
    return append_row(_as_matrix(widen(data), axis), 0)


def from_rows(rows: Tensor, shape: Shape, axis: int, dtype: ms.Type) -> Tensor:
    data = rows[:-1].reshape((shape[axis],) + shape[:axis] + shape[axis + 1 :])
    if axis:
        data = ops.transpose(data, tuple(range(1, axis + 1)) + (0,) + tuple(range(axis + 1, len(shape))))
    return data.astype(dtype)


def count_segments(caller: str, index: Tensor, layout: int, size: int | Tensor) -> int:
    return index.shape[-1] - 1 if layout == CSR else checked_size(caller, "dim_size", size)


def checked(caller: str, index: Tensor, layout: int, length: int, segments: int, rows: str) -> Tensor:
    if layout == CSR:
        return checked_indptr(caller, index, length, rows)
    return checked_index(caller, "index", index, segments, layout == COO)


def expand_indptr(indptr: Tensor, length: int) -> Tensor:
    """The segment of each of `length` positions."""
    reached = count_up_to(indptr, ops.broadcast_to(arange(length), indptr.shape[:-1] + (length,)))
    return ops.select(reached == 0, ops.zeros_like(reached) + indptr.shape[-1], reached) - 1


def to_ids(index: Tensor, layout: int, shape: Shape, axis: int, segments: int) -> Tensor:
    """`shape` is that of the data with one row per position."""
    if layout == CSR:
        index = expand_indptr(index, shape[axis])
    if index.ndim == 1:
        ids = ops.broadcast_to(index, (shape[axis],)).reshape((shape[axis], 1))
    else:
        ids = _as_matrix(ops.broadcast_to(index.reshape(index.shape + (1,) * (len(shape) - index.ndim)), shape), axis)
    return ops.concat((ids, filled((1, ids.shape[1]), 0, ms.int64) + segments))


def clear_outside(rows: Tensor, ids: Tensor, segments: int) -> Tensor:
    return replace(ids == segments, 0, rows)


def _flat_ids(ids: Tensor) -> Tensor:
    return (ids * ids.shape[1] + arange(ids.shape[1])).reshape(-1)


def combine(op: Callable[[Tensor, Tensor, int], Tensor], rows: Tensor, ids: Tensor, segments: int) -> Tensor:
    """One row per segment, by `op`, which has the signature of UnsortedSegmentSum."""
    lanes, columns = ids.shape[1], rows.shape[1]
    flat = op(rows.reshape((-1, columns // lanes)), _flat_ids(ids), (segments + 1) * lanes)
    return flat.reshape((-1, columns))


def spread(per_segment: Tensor, ids: Tensor) -> Tensor:
    lanes, columns = ids.shape[1], per_segment.shape[1]
    return ops.gather(per_segment.reshape((-1, columns // lanes)), _flat_ids(ids), 0).reshape((-1, columns))


def count(ids: Tensor, segments: int) -> Tensor:
    return combine(unsorted_sum, ops.ones_like(ids), ids, segments)
