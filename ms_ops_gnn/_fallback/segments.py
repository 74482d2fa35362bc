"""The one form to which every layout is brought.

`rows` is [length + 1, columns]: the reduced axis, then all the others. `ids` gives each row's segment, and has one
column if they all share the index. One extra segment, the last, takes the extra row, padding and the rows outside
indptr, so no stock segment op meets an empty input or an id out of range.
"""

from __future__ import annotations

from collections.abc import Callable

import mindspore as ms
from mindspore import Tensor, ops

from .._enums import COO, CSR, PADDED_SCATTER
from .._tensors._shapes import shape_of
from .checks import checked_index, checked_indptr, checked_size
from .devices import arange, count_up_to, narrow, pad_rows, take, unsorted_sum, widen, without_last
from .tensors import as_scalar, filled, replace, replace_by_size

Shape = tuple[int, ...]


@ops.constexpr(check=False)
def _refuse_second_derivative(gradient: Tensor) -> Tensor:
    raise RuntimeError(
        "ms_ops_gnn: a graph on the py_method route has no second derivative through a length that it leaves open, "
        "because MindSpore's stock ops have none. Compile for fixed shapes, and give dim_size or output_size as an int"
    )


def _second_backward(gradient: Tensor) -> Tensor:
    return _refuse_second_derivative(gradient)


_in_first_backward = ops.InsertGradientOf(_second_backward)


def _first_backward(gradient: Tensor) -> Tensor:
    return _in_first_backward(gradient)


_in_forward = ops.InsertGradientOf(_first_backward)


def _once_differentiable_if_open(data: Tensor) -> Tensor:
    """MindSpore's own error is "ShapeCalc's bprop not defined"."""
    return data if ops.isconstant(data.shape) or not data.is_floating_point() else _in_forward(data)


def reshape(data: Tensor, shape: Shape) -> Tensor:
    if ops.isconstant(data.shape) and ops.isconstant(shape) and data.shape == shape:
        return data
    return data.reshape(shape)


def reduced_axis(src: Tensor, index: Tensor, layout: int, dim: int) -> int:
    return index.ndim - 1 if layout in (CSR, COO) else dim % src.ndim


def resized(shape: Shape, axis: int, length: int) -> Shape:
    return shape[:axis] + (length,) + shape[axis + 1 :]


def _as_matrix(data: Tensor, axis: int) -> Tensor:
    columns = 1
    for length in data.shape[:axis] + data.shape[axis + 1 :]:
        columns = columns * length
    if axis:
        data = ops.transpose(data, (axis,) + tuple(range(axis)) + tuple(range(axis + 1, data.ndim)))
    return reshape(data, (data.shape[0], columns))


def to_rows(data: Tensor, axis: int) -> Tensor:
    return pad_rows(_as_matrix(_once_differentiable_if_open(widen(data)), axis), 1)


def from_rows(rows: Tensor, shape: Shape, axis: int, dtype: ms.Type) -> Tensor:
    data = without_last(rows).reshape((shape[axis],) + shape[:axis] + shape[axis + 1 :])
    if axis:
        data = ops.transpose(data, tuple(range(1, axis + 1)) + (0,) + tuple(range(axis + 1, len(shape))))
    return narrow(_once_differentiable_if_open(data), dtype)


def count_segments(caller: str, index: Tensor, layout: int, size: int | Tensor, is_allocated: bool = True) -> int:
    return index.shape[-1] - 1 if layout == CSR else checked_size(caller, "dim_size", size, is_allocated)


def checked(caller: str, index: Tensor, layout: int, length: int, segments: int, rows: str) -> Tensor:
    if layout == CSR:
        return checked_indptr(caller, index, length, rows)
    if layout == PADDED_SCATTER:
        valid = checked_index(caller, "index", index, segments, False, index.astype(ms.int64).reshape(-1) < 0)
        return replace_by_size(valid < 0, segments, valid)
    return checked_index(caller, "index", index, segments, layout == COO)


def expand_indptr(indptr: Tensor, length: int) -> Tensor:
    """The segment of each of `length` positions."""
    reached = count_up_to(indptr, ops.broadcast_to(arange(length), indptr.shape[:-1] + (length,)))
    return replace_by_size(reached == 0, indptr.shape[-1], reached) - 1


def to_ids(index: Tensor, layout: int, shape: Shape, axis: int, segments: int) -> Tensor:
    """`shape` is that of the data with one row per position."""
    if layout == CSR:
        index = expand_indptr(index, shape[axis])
    if index.ndim == 1:
        ids = ops.broadcast_to(index, (shape[axis],)).reshape((shape[axis], 1))
    else:
        ids = _as_matrix(ops.broadcast_to(index.reshape(index.shape + (1,) * (len(shape) - index.ndim)), shape), axis)
    return ops.concat((ids, ops.broadcast_to(as_scalar(segments), (1, ids.shape[1]))))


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
    flat = take(_by_lane(per_segment, ids.shape[1]), _flat_ids(ids))
    return reshape(flat, (ids.shape[0], per_segment.shape[1]))


def count(ids: Tensor, segments: int) -> Tensor:
    return combine(unsorted_sum, filled(shape_of(ids), 1, ms.int64), ids, segments)
