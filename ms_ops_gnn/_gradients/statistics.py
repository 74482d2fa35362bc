"""The gradients of segment_statistic, which is one fused kernel, and of that kernel."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, ops

from .._enums import CSR, LOG_SOFTMAX, LOGSUMEXP, PADDED_SCATTER, PROD_OTHERS, SOFTMAX, STD, SUM
from .._generated import primitives
from .._tensors._stock import ones_like, zeros_like
from .dtypes import cast_like, keep_where, widen
from .rule import Grads, Needs, gradient
from .segments import axis_length

# (index, layout, dim, size, caller)
Segments = tuple[Tensor, int, int, Any, str]


def _sum(rows: Tensor, segments: Segments) -> Tensor:
    index, layout, dim, size, caller = segments
    return primitives.segment_reduce(rows, index, None, layout, dim, size, SUM, False, caller)[0]


def _spread(values: Tensor, rows: Tensor, segments: Segments) -> Tensor:
    index, layout, dim, _, caller = segments
    length = axis_length(rows, index, layout, dim)
    return primitives.segment_gather(values, index, None, layout, dim, length, False, caller)


def _total(rows: Tensor, segments: Segments) -> Tensor:
    """Each row's segment's sum."""
    return _spread(_sum(rows, segments), rows, segments)


def _sparse_total(rows: Tensor, segments: Segments) -> Tensor:
    """`_total` without an array of the segments, of which an index may name far more than it has rows."""
    if segments[1] == CSR:
        return _total(rows, segments)
    return rows - _grad(rows, zeros_like(rows), segments, LOG_SOFTMAX)


def _statistic(rows: Tensor, segments: Segments, kind: int) -> Tensor:
    index, layout, dim, size, caller = segments
    return primitives.segment_statistic(rows, index, layout, dim, size, kind, caller)


def _grad(grad: Tensor, saved: Tensor, segments: Segments, kind: int) -> Tensor:
    index, layout, dim, size, caller = segments
    return primitives.segment_statistic_grad(grad, saved, index, layout, dim, size, kind, caller)


def _without_padding(rows: Tensor, segments: Segments) -> Tensor:
    """Stock arithmetic on a padded row may have made a NaN of its 0. A softmax finds them with no array of segments."""
    if segments[1] != PADDED_SCATTER:
        return rows
    return keep_where(_statistic(zeros_like(rows), segments, SOFTMAX) > 0, rows)


def _or_one(tensor: Tensor) -> Tensor:
    return ops.select(tensor == 0, ones_like(tensor), tensor)


def _prod_others_grad(v: Tensor, x: Tensor, segments: Segments) -> Tensor:
    """The sum over i != k of v[i] times the product of all but x[i] and x[k], never dividing by a zero."""
    is_zero = x == 0
    zeros = cast_like(is_zero, x)
    other_zeros = _total(zeros, segments) - zeros
    factors = _or_one(x)
    terms, zero_terms = v / factors, keep_where(is_zero, v)
    without_zeros = keep_where(other_zeros == 0, _total(terms, segments) - terms)
    with_one_zero = keep_where(other_zeros == 1, _total(zero_terms, segments) - zero_terms)
    return _without_padding(_statistic(factors, segments, PROD_OTHERS) * (without_zeros + with_one_zero), segments)


@gradient("segment_statistic", unread=lambda call: ("src",) if call.kind in (SOFTMAX, LOG_SOFTMAX) else ("out",))
def segment_statistic(
    needs: Needs,
    src: Tensor,
    index: Tensor,
    layout: int,
    dim: int,
    size: Any,
    kind: int,
    caller: str,
    out: Tensor,
    dout: Tensor,
) -> Grads:
    segments = (index, layout, dim, size, caller)
    if kind == PROD_OTHERS:
        return cast_like(_prod_others_grad(widen(dout), widen(src), segments), dout), None
    return _grad(dout, out if kind in (SOFTMAX, LOG_SOFTMAX) else src, segments, kind), None


def _std_second(v: Tensor, g: Tensor, x: Tensor, segments: Segments, kind: int) -> tuple[Tensor, Tensor]:
    std = _statistic(x, segments, kind)
    slope = _grad(ones_like(g), x, segments, kind)
    count = _total(ones_like(x), segments)
    divisor = _or_one(count - 1 if kind == STD else count)
    centred = v - _total(v, segments) / _or_one(count)
    scale = _spread(keep_where(std != 0, g / _or_one(std)), x, segments)
    x_grad = scale * (centred / divisor - slope * _total(v * slope, segments))
    return _sum(v * slope, segments), _without_padding(x_grad, segments)


def _second(v: Tensor, g: Tensor, saved: Tensor, segments: Segments, kind: int) -> tuple[Tensor, Tensor]:
    """The gradients for `g` and `saved` of segment_statistic_grad, given `v` for its output."""
    if kind == SOFTMAX:
        saved_grad = v * (g - _sparse_total(saved * g, segments)) - g * _sparse_total(saved * v, segments)
        return _grad(v, saved, segments, SOFTMAX), _without_padding(saved_grad, segments)
    if kind == LOG_SOFTMAX:
        p = ops.exp(saved)
        g_grad = keep_where(_sparse_total(p, segments) != 0, v - _sparse_total(v * p, segments))
        return _without_padding(g_grad, segments), _without_padding(-v * p * _sparse_total(g, segments), segments)
    if kind == LOGSUMEXP:
        p = _statistic(saved, segments, SOFTMAX)
        return _sum(v * p, segments), _grad(v * _spread(g, saved, segments), p, segments, SOFTMAX)
    return _std_second(v, g, saved, segments, kind)


@gradient("segment_statistic_grad", unread=("out",))
def segment_statistic_grad(
    needs: Needs,
    grad: Tensor,
    saved: Tensor,
    index: Tensor,
    layout: int,
    dim: int,
    size: Any,
    kind: int,
    caller: str,
    out: Any,
    dout: Tensor,
) -> Grads:
    grads = _second(widen(dout), widen(grad), widen(saved), (index, layout, dim, size, caller), kind)
    return cast_like(grads[0], dout), cast_like(grads[1], dout), None
