"""Sum, mean, mul, min and max of segments, and their transpose."""

from __future__ import annotations

import mindspore as ms
from mindspore import Tensor, ops

from .._enums import MAX, MEAN, MUL, SUM
from .._tensors._shapes import is_empty, shape_of
from .checks import checked_size
from .devices import arange, count_below, pad_rows, stable_order, take, unsorted_max, unsorted_sum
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
)
from .tensors import WORD, as_scalar, filled, floor_divide, remainder, replace, replace_by_size, words


def _integer_mean(rows: Tensor, ids: Tensor, segments: int, divisor: Tensor) -> Tensor:
    """Long division in base 2^32, because the sum may not fit in int64."""
    high, low = words(rows)
    carry, low = words(combine(unsorted_sum, low, ids, segments))
    high = combine(unsorted_sum, high, ids, segments) + carry
    quotient = floor_divide(high, divisor)
    return quotient * as_scalar(WORD) + floor_divide((high - quotient * divisor) * as_scalar(WORD) + low, divisor)


def _take_or_one(rows: Tensor, positions: Tensor, absent: Tensor) -> Tensor:
    return replace(absent.reshape((-1, 1)), 1, take(rows, replace(absent, 0, positions)))


def _unsorted_product(rows: Tensor, ids: Tensor, segments: int) -> Tensor:
    """A tree of plain products. The derivatives of UnsortedSegmentProd divide by the factors, which may be 0."""
    length, order = ids.shape[0], stable_order(ids)
    rows, ids, position = take(rows, order), take(ids, order), arange(length)
    starts, ends = count_below(ids, arange(segments)), count_below(ids, arange(segments) + 1)
    offset, end = position - take(starts, ids), take(ends, ids)
    for level in range(31):
        step = 2**level
        if ops.isconstant(length) and step >= length:
            break
        alone = ops.logical_or(remainder(offset, 2 * step) != 0, position + step >= end)
        rows = rows * _take_or_one(rows, position + step, alone)
    return _take_or_one(rows, starts, starts == ends)


def _extremum(rows: Tensor, ids: Tensor, segments: int, reduce: int) -> tuple[Tensor, Tensor]:
    """The winners, and their positions in `rows`, which are not positions for an empty segment."""
    values, length = ops.stop_gradient(rows), rows.shape[0]
    if reduce != MAX:
        values = -values if values.is_floating_point() else as_scalar(-1) - values
    # NaNs come first, then the best. The rest count too: the stock op may answer a finite value for infinities.
    is_nan = (values != values).astype(ms.int64)  # noqa: PLR0124
    is_best = (values == spread(combine(unsorted_max, values, ids, segments), ids)).astype(ms.int64)
    key = (is_nan * 2 + is_best) * length - arange(length).reshape((-1, 1))
    fits_a_word = ops.isconstant(length) and ops.isconstant(segments) and ops.isconstant(ids.shape) and length < 2**30
    first = combine(unsorted_max, key.astype(ms.int32) if fits_a_word else key, ids, segments).astype(ms.int64)
    winners = combine(unsorted_sum, replace(key != spread(first, ids), 0, rows), ids, segments)
    return winners, ((first > 0).astype(ms.int64) + (first > length).astype(ms.int64)) * length - first


def reduce_rows(
    rows: Tensor, ids: Tensor, segments: int, start: Tensor | None, reduce: int
) -> tuple[Tensor, Tensor | None]:
    """One row per segment, and for min and max each winner's position, or the axis length."""
    length, given_ids, skipped = rows.shape[0] - 1, ids, 0
    if start is not None:
        skipped = segments + 1
        own_ids = ops.broadcast_to(arange(skipped).reshape((-1, 1)), (skipped, ids.shape[1]))
        rows, ids = pad_rows(start, length + 1) + pad_rows(rows, skipped, True), ops.concat((own_ids, ids))
    if reduce == SUM:
        return combine(unsorted_sum, rows, ids, segments), None
    if reduce == MUL:
        return combine(_unsorted_product, clear_outside(rows, ids, segments), ids, segments), None
    counts = count(given_ids, segments)
    if reduce == MEAN:
        divisor = replace(counts == 0, 1, counts)
        if rows.is_floating_point():
            return combine(unsorted_sum, rows, ids, segments) / divisor.astype(rows.dtype), None
        return _integer_mean(rows, ids, segments, divisor), None
    out, arg = _extremum(rows, ids, segments, reduce)
    return out, replace_by_size(ops.logical_or(arg < skipped, counts == 0), length, arg - skipped)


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
    shape = resized(shape_of(src), axis, segments)
    if is_empty(shape):
        return ops.depend(filled(shape, 0, src.dtype), valid), filled(shape if with_arg else (0,), 0, index.dtype)
    start = None if optional_out is None else to_rows(optional_out, axis)
    out, arg = reduce_rows(
        to_rows(src, axis), to_ids(valid, layout, shape_of(src), axis, segments), segments, start, reduce
    )
    arg = from_rows(arg, shape, axis, index.dtype) if with_arg else filled((0,), 0, index.dtype)
    return from_rows(out, shape, axis, src.dtype), arg


def segment_gather(src: Tensor, index: Tensor, layout: int, dim: int, size: int | Tensor | None, caller: str) -> Tensor:
    axis = reduced_axis(src, index, layout, dim)
    length = index.shape[-1] if size is None else checked_size(caller, "output_size", size)
    segments = src.shape[axis]
    valid = checked(caller, index, layout, length, segments, "rows of the output")
    shape = resized(shape_of(src), axis, length)
    if is_empty(shape):
        return ops.depend(filled(shape, 0, src.dtype), valid)
    return from_rows(spread(to_rows(src, axis), to_ids(valid, layout, shape, axis, segments)), shape, axis, src.dtype)
