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
from .tensors import HIGHEST, arange, before_view, count_up_to, filled, pad_rows, replace, reshape, widen

Shape = tuple[int, ...]

_LOWEST = -HIGHEST - 1

_sum = ops.UnsortedSegmentSum()
_min = ops.UnsortedSegmentMin()
_max = ops.UnsortedSegmentMax()


def unsorted_sum(rows: Tensor, ids: Tensor, count: int) -> Tensor:
    """The stock op takes a count that a graph leaves open only as a Tensor."""
    return _sum(rows, ids, count if ops.isconstant(count) else ops.scalar_to_tensor(count, ms.int64))


def unsorted_min(rows: Tensor, ids: Tensor, count: int) -> Tensor:
    """UnsortedSegmentMin and UnsortedSegmentMax take no open count at all. What does is deprecated, and says so."""
    if ops.isconstant(count):
        return _min(rows, ids, count)
    highest = float("inf") if rows.is_floating_point() else HIGHEST
    return ops.TensorScatterMin()(filled((count, rows.shape[1]), highest, rows.dtype), ids.reshape((-1, 1)), rows)


def unsorted_max(rows: Tensor, ids: Tensor, count: int) -> Tensor:
    if ops.isconstant(count):
        return _max(rows, ids, count)
    lowest = float("-inf") if rows.is_floating_point() else _LOWEST
    return ops.TensorScatterMax()(filled((count, rows.shape[1]), lowest, rows.dtype), ids.reshape((-1, 1)), rows)


def reduced_axis(src: Tensor, index: Tensor, layout: int, dim: int) -> int:
    return dim % src.ndim if layout == SCATTER else index.ndim - 1


def resized(shape: Shape, axis: int, length: int) -> Shape:
    return shape[:axis] + (length,) + shape[axis + 1 :]


def _as_matrix(data: Tensor, axis: int) -> Tensor:
    columns = 1
    for length in data.shape[:axis] + data.shape[axis + 1 :]:
        columns = columns * length
    if axis:
        data = ops.transpose(before_view(data), (axis,) + tuple(range(axis)) + tuple(range(axis + 1, data.ndim)))
    return reshape(data, (data.shape[0], columns))


def to_rows(data: Tensor, axis: int) -> Tensor:
    return pad_rows(_as_matrix(widen(data), axis), 0, 1)


def from_rows(rows: Tensor, shape: Shape, axis: int, dtype: ms.Type) -> Tensor:
    data = rows[:-1].reshape((shape[axis],) + shape[:axis] + shape[axis + 1 :])
    if axis:
        data = ops.transpose(before_view(data), tuple(range(1, axis + 1)) + (0,) + tuple(range(axis + 1, len(shape))))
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


def _by_lane(rows: Tensor, lanes: int) -> Tensor:
    return reshape(rows, (rows.shape[0] * lanes, rows.shape[1] // lanes))


def _flat_ids(ids: Tensor) -> Tensor:
    lanes = ids.shape[1]
    if ops.isconstant(lanes) and lanes == 1:
        return ids.reshape(-1)
    return (ids * lanes + arange(lanes)).reshape(-1)


def combine(op: Callable[[Tensor, Tensor, int], Tensor], rows: Tensor, ids: Tensor, segments: int) -> Tensor:
    """One row per segment, by `op`, which has the signature of UnsortedSegmentSum."""
    lanes, columns = ids.shape[1], rows.shape[1]
    flat = op(_by_lane(rows, lanes), _flat_ids(ids), (segments + 1) * lanes)
    return reshape(flat, (segments + 1, columns))


def spread(per_segment: Tensor, ids: Tensor) -> Tensor:
    flat = ops.gather(_by_lane(per_segment, ids.shape[1]), _flat_ids(ids), 0)
    return reshape(flat, (ids.shape[0], per_segment.shape[1]))


def count(ids: Tensor, segments: int) -> Tensor:
    return combine(unsorted_sum, ops.ones_like(ids), ids, segments)
