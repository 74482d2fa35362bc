"""Softmax, log_softmax, logsumexp and std of segments."""

from __future__ import annotations

from mindspore import Tensor, ops

from .._enums import LOG_SOFTMAX, LOGSUMEXP, SOFTMAX, STD
from .._shapes import is_empty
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
    unsorted_sum,
)
from .tensors import filled, replace

_INFINITY = float("inf")


def _top(rows: Tensor, ids: Tensor, segments: int) -> Tensor:
    """A shift for each segment, on which no statistic depends: its largest value, but never -inf."""
    top = combine(unsorted_max, ops.stop_gradient(rows), ids, segments)
    return replace(top == -_INFINITY, 0, top)


def _std(rows: Tensor, ids: Tensor, segments: int, unbiased: bool) -> Tensor:
    counts = count(ids, segments).astype(rows.dtype)
    divisor = replace(counts < 2, 2, counts)
    rows = rows - spread(_top(rows, ids, segments), ids)
    rows = rows - spread(combine(unsorted_sum, rows, ids, segments) / divisor, ids)
    variance = combine(unsorted_sum, rows * rows, ids, segments) / (divisor - 1 if unbiased else divisor)
    flat = ops.logical_or(variance == 0, counts < 2)
    return replace(flat, 0, ops.sqrt(replace(flat, 1, variance)))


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
    segments = count_segments(caller, index, layout, size)
    valid = checked(caller, index, layout, src.shape[axis], segments, "rows of src")
    per_position = kind in (SOFTMAX, LOG_SOFTMAX)
    shape = src.shape if per_position else resized(src.shape, axis, segments)
    if is_empty(shape):
        return ops.depend(filled(shape, 0, src.dtype), valid)
    ids = to_ids(valid, layout, src.shape, axis, segments)
    rows = clear_outside(to_rows(src, axis), ids, segments)
    if per_position:
        out = clear_outside(exponential_statistic(rows, ids, segments, kind), ids, segments)
    elif kind == LOGSUMEXP:
        out = exponential_statistic(rows, ids, segments, kind)
    else:
        out = _std(rows, ids, segments, kind == STD)
    return from_rows(out, shape, axis, src.dtype)
