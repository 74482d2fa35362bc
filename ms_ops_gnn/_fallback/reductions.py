"""Sum, mean, mul, min and max of segments, and their transpose."""

from __future__ import annotations

import mindspore as ms
from mindspore import Tensor, ops

from .._enums import MAX, MEAN, MUL, SUM
from .._shapes import is_empty
from .checks import checked_size
from .segments import (
    checked,
    clear_outside,
    combine,
    count,
    count_segments,
    from_rows,
    reduced_axis,
    resized,
    spread,
    to_ids,
    to_rows,
    unsorted_max,
    unsorted_min,
    unsorted_sum,
)
from .tensors import arange, count_below, filled, pad_rows, replace, stable_order

_WORD = 2**32


def _floor_divide(dividend: Tensor, divisor: Tensor) -> Tensor:
    """FloorDiv rounds int64 through float64, so its remainder is divided again."""
    estimate = ops.floor_div(dividend, divisor)
    return estimate + ops.floor_div(dividend - estimate * divisor, divisor)


def _words(value: Tensor) -> tuple[Tensor, Tensor]:
    low = ops.bitwise_and(value, Tensor(_WORD - 1, ms.int64))
    return ops.floor_div(value - low, Tensor(_WORD, ms.int64)), low


def _integer_mean(rows: Tensor, ids: Tensor, segments: int, divisor: Tensor) -> Tensor:
    """Long division in base 2^32, because the sum may not fit in int64."""
    high, low = _words(rows)
    carry, low = _words(combine(unsorted_sum, low, ids, segments))
    high = combine(unsorted_sum, high, ids, segments) + carry
    quotient = _floor_divide(high, divisor)
    return quotient * _WORD + _floor_divide((high - quotient * divisor) * _WORD + low, divisor)


def _take_or_one(rows: Tensor, positions: Tensor, absent: Tensor) -> Tensor:
    return replace(absent.reshape((-1, 1)), 1, ops.gather(rows, replace(absent, 0, positions), 0))


def _unsorted_product(rows: Tensor, ids: Tensor, segments: int) -> Tensor:
    """A tree of plain products. The derivatives of UnsortedSegmentProd divide by the factors, which may be 0."""
    length, order = ids.shape[0], stable_order(ids)
    rows, ids = ops.gather(rows, order, 0), ops.gather(ids, order, 0)
    position, bounds = arange(length), count_below(ids, arange(segments + 1))
    offset, end = position - ops.gather(bounds, ids, 0), ops.gather(bounds, ids + 1, 0)
    for level in range(31):
        step = 2**level
        if ops.isconstant(length) and step >= length:
            break
        alone = ops.logical_or(ops.bitwise_and(offset, Tensor(2 * step - 1, ms.int64)) != 0, position + step >= end)
        rows = rows * _take_or_one(rows, position + step, alone)
    return _take_or_one(rows, bounds[:-1], bounds[:-1] == bounds[1:])


def _extremum(rows: Tensor, ids: Tensor, segments: int, reduce: int) -> tuple[Tensor, Tensor]:
    """The winners, and their positions in `rows`, which are not positions for an empty segment."""
    values, length = ops.stop_gradient(rows), rows.shape[0]
    best = combine(unsorted_max if reduce == MAX else unsorted_min, values, ids, segments)
    # NaNs come first, then the best. The rest count too: the stock ops may answer a finite value for infinities.
    is_nan = (values != values).astype(ms.int64)  # noqa: PLR0124
    is_best = (values == spread(best, ids)).astype(ms.int64)
    key = arange(length).reshape((-1, 1)) + (2 - 2 * is_nan - is_best) * length
    first = combine(unsorted_min, key, ids, segments)
    winners = combine(unsorted_sum, replace(key != spread(first, ids), 0, rows), ids, segments)
    return winners, first - ((first >= length).astype(ms.int64) + (first >= 2 * length).astype(ms.int64)) * length


def reduce_rows(rows: Tensor, ids: Tensor, segments: int, start: Tensor | None, reduce: int) -> tuple[Tensor, Tensor]:
    """One row per segment, and for min and max each winner's position, or the axis length."""
    length, counts, skipped = rows.shape[0] - 1, count(ids, segments), 0
    if start is not None:
        skipped = segments + 1
        own_ids = ops.broadcast_to(arange(skipped).reshape((-1, 1)), (skipped, ids.shape[1]))
        rows, ids = pad_rows(start, 0, length + 1) + pad_rows(rows, skipped, 0), ops.concat((own_ids, ids))
    if reduce == SUM:
        return combine(unsorted_sum, rows, ids, segments), counts
    if reduce == MUL:
        return combine(_unsorted_product, clear_outside(rows, ids, segments), ids, segments), counts
    if reduce == MEAN:
        divisor = replace(counts == 0, 1, counts)
        if rows.is_floating_point():
            return combine(unsorted_sum, rows, ids, segments) / divisor.astype(rows.dtype), counts
        return _integer_mean(rows, ids, segments, divisor), counts
    out, arg = _extremum(rows, ids, segments, reduce)
    return out, ops.select(ops.logical_or(arg < skipped, counts == 0), ops.zeros_like(arg) + length, arg - skipped)


def segment_reduce(
    src: Tensor,
    index: Tensor,
    optional_out: Tensor | None,
    layout: int,
    dim: int,
    size: int | Tensor,
    reduce: int,
    with_arg: bool,
    caller: str,
) -> tuple[Tensor, Tensor]:
    axis = reduced_axis(src, index, layout, dim)
    segments = count_segments(caller, index, layout, size) if optional_out is None else optional_out.shape[axis]
    valid = checked(caller, index, layout, src.shape[axis], segments, "rows of src")
    shape = resized(src.shape, axis, segments)
    if is_empty(shape):
        return ops.depend(filled(shape, 0, src.dtype), valid), filled(shape if with_arg else (0,), 0, index.dtype)
    start = None if optional_out is None else to_rows(optional_out, axis)
    out, arg = reduce_rows(
        to_rows(src, axis), to_ids(valid, layout, src.shape, axis, segments), segments, start, reduce
    )
    arg = from_rows(arg, shape, axis, index.dtype) if with_arg else filled((0,), 0, index.dtype)
    return from_rows(out, shape, axis, src.dtype), arg


def segment_gather(
    src: Tensor, index: Tensor, arg: None, layout: int, dim: int, size: int | Tensor | None, mean: bool, caller: str
) -> Tensor:
    axis = reduced_axis(src, index, layout, dim)
    length = index.shape[-1] if size is None else checked_size(caller, "output_size", size)
    segments = src.shape[axis]
    valid = checked(caller, index, layout, length, segments, "rows of the output")
    shape = resized(src.shape, axis, length)
    if is_empty(shape):
        return ops.depend(filled(shape, 0, src.dtype), valid)
    return from_rows(spread(to_rows(src, axis), to_ids(valid, layout, shape, axis, segments)), shape, axis, src.dtype)
