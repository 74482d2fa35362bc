"""Softmax, log_softmax, logsumexp and std of segments."""

from __future__ import annotations

import mindspore as ms
from mindspore import Tensor, ops

from .._enums import COO, CSR, LOG_SOFTMAX, LOGSUMEXP, SOFTMAX, STD
from .._tensors._shapes import is_empty, shape_of
from .devices import rank, unsorted_max, unsorted_sum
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
from .tensors import filled, replace, replace_by_size

_INFINITY = float("inf")


def _top(rows: Tensor, ids: Tensor, segments: int) -> Tensor:
    """A shift for each segment, on which no statistic depends: its largest value, but never -inf."""
    top = combine(unsorted_max, rows, ids, segments)
    return replace(top == -_INFINITY, 0, top)


def _scale(below_top: Tensor, ids: Tensor, segments: int) -> Tensor:
    """A power of two for each segment that keeps its squares in range, and leaves room to multiply a gradient."""
    span, dtype = combine(unsorted_max, -below_top, ids, segments), below_top.dtype
    two, limit = filled(shape_of(span), 2, dtype), filled(shape_of(span), 800 if dtype == ms.float64 else 90, dtype)
    exponent = ops.log(ops.select(span > 0, span, two)) / ops.log(two)
    return ops.pow(two, ops.minimum(ops.maximum(exponent, -limit), limit).astype(ms.int32).astype(dtype))


def _std(rows: Tensor, ids: Tensor, segments: int, unbiased: bool) -> Tensor:
    counts = count(ids, segments).astype(rows.dtype)
    divisor = replace(counts < 2, 2, counts)
    top = _top(rows, ids, segments)
    # Halves have a finite difference.
    unit = replace(top > 1, 0.5, filled(shape_of(top), 1, top.dtype))
    rows = rows * spread(unit, ids) - spread(top * unit, ids)
    scale = _scale(rows, ids, segments)
    rows = rows / spread(scale, ids)
    rows = rows - spread(combine(unsorted_sum, rows, ids, segments) / divisor, ids)
    variance = combine(unsorted_sum, rows * rows, ids, segments) / (divisor - 1 if unbiased else divisor)
    flat = ops.logical_or(variance == 0, counts < 2)
    # Not sqrt, whose gradient on Ascend is a legacy kernel.
    return replace(flat, 0, ops.pow(replace(flat, 1, variance), filled((1,), 0.5, rows.dtype)) * (scale / unit))


def exponential_statistic(rows: Tensor, ids: Tensor, segments: int, kind: int) -> Tensor:
    top = _top(rows, ids, segments)
    if kind == LOGSUMEXP:
        top = replace(top == _INFINITY, 0, top)
    shifted = rows - spread(top, ids)
    powers = ops.exp(shifted)
    total = combine(unsorted_sum, powers, ids, segments)
    masked = total == 0
    total = replace(masked, 1, total)
    if kind == SOFTMAX:
        return powers / spread(total, ids)
    if kind == LOGSUMEXP:
        return replace(masked, -_INFINITY, top + ops.log(total))
    return replace(spread(masked, ids), -_INFINITY, shifted - spread(ops.log(total), ids))


def segment_statistic(
    src: Tensor, index: Tensor, layout: int, dim: int, size: int | Tensor, kind: int, caller: str
) -> Tensor:
    axis = reduced_axis(src, index, layout, dim)
    per_position = kind in (SOFTMAX, LOG_SOFTMAX)
    segments = count_segments(caller, index, layout, size, is_allocated=not per_position)
    valid = checked(caller, index, layout, src.shape[axis], segments, "rows of src")
    shape = shape_of(src) if per_position else resized(shape_of(src), axis, segments)
    if is_empty(shape):
        return ops.depend(filled(shape, 0, src.dtype), valid)
    ids = to_ids(valid, layout, shape_of(src), axis, segments)
    length = src.shape[axis]
    if per_position and layout not in (CSR, COO) and not (ops.isconstant((segments, length)) and segments <= length):
        # Segments that no row names cost nothing once the others are numbered by their rank.
        ranks = ops.transpose(rank(ops.transpose(ids, (1, 0))), (1, 0))
        ids, segments = replace_by_size(ids == segments, length, ranks), length
    rows = clear_outside(to_rows(src, axis), ids, segments)
    if per_position:
        out = clear_outside(exponential_statistic(rows, ids, segments, kind), ids, segments)
    elif kind == LOGSUMEXP:
        out = exponential_statistic(rows, ids, segments, kind)
    else:
        out = _std(rows, ids, segments, kind == STD)
    return from_rows(out, shape, axis, src.dtype)
