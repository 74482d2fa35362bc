"""The gradients of segment_reduce and segment_gather, each mostly the other."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, ops

from .._enums import MAX, MEAN, MIN, MUL, PADDED_SCATTER, PROD_OTHERS, SCATTER, SUM
from .._generated import primitives
from .._tensors._stock import ones_like, zeros_like
from .dtypes import cast_like, is_float, keep_where, widen
from .rule import Grads, Needs, gradient


def axis_length(tensor: Any, index: Tensor, layout: int, dim: int) -> int:
    return tensor.shape[dim] if layout in (SCATTER, PADDED_SCATTER) else tensor.shape[index.ndim - 1]


def _unread(call: Any) -> tuple[str, ...]:
    reads_values = call.reduce == MUL or (call.reduce == MEAN and call.optional_out is not None)
    return ("out",) if reads_values else ("src", "optional_out", "out")


@gradient("segment_reduce", _unread)
def segment_reduce(
    needs: Needs,
    src: Tensor,
    index: Tensor,
    optional_out: Tensor | None,
    layout: int,
    dim: int,
    size: Any,
    reduce: int,
    with_arg: bool,
    caller: str,
    out: Any,
    dout: Any,
) -> Grads:
    grad = dout[0]
    if not is_float(grad):
        return None, None, None
    length = axis_length(src, index, layout, dim)
    needs_start = optional_out is not None and needs[2]
    src_grad, start_grad = None, None

    if reduce in (MIN, MAX):
        arg = out[1]
        if needs[0]:
            src_grad = primitives.segment_gather(grad, index, arg, layout, dim, length, False, caller)
        if needs_start:
            start_grad = keep_where(ops.equal(arg, ops.scalar_to_tensor(length, arg.dtype)), grad)
    elif reduce == MUL:
        if needs[0]:
            scaled = widen(grad) if optional_out is None else widen(grad) * widen(optional_out)
            segments = axis_length(grad, index, layout, dim)
            others = primitives.segment_statistic(widen(src), index, layout, dim, segments, PROD_OTHERS, caller)
            spread = primitives.segment_gather(scaled, index, None, layout, dim, length, False, caller)
            src_grad = cast_like(spread * others, grad)
        if needs_start:
            start_grad = primitives.segment_reduce(src, index, grad, layout, dim, None, MUL, False, caller)[0]
    else:
        if needs[0]:
            src_grad = primitives.segment_gather(grad, index, None, layout, dim, length, reduce == MEAN, caller)
        if needs_start and reduce == MEAN:
            nothing = cast_like(zeros_like(widen(src)), grad)
            start_grad = primitives.segment_reduce(nothing, index, grad, layout, dim, None, MEAN, False, caller)[0]
        elif needs_start:
            start_grad = grad
    return src_grad, None, start_grad


@gradient("segment_gather", unread=lambda call: ("src", "out") if call.arg is None else ("out",))
def segment_gather(
    needs: Needs,
    src: Tensor,
    index: Tensor,
    arg: Tensor | None,
    layout: int,
    dim: int,
    size: Any,
    mean: bool,
    caller: str,
    out: Any,
    dout: Tensor,
) -> Grads:
    if not is_float(dout):
        return None, None, None
    if arg is not None:
        kept = primitives.segment_gather(ones_like(widen(src)), index, arg, layout, dim, size, False, caller)
        dout = keep_where(kept > 0, dout)
    segments = axis_length(src, index, layout, dim)
    reduce = MEAN if mean else SUM
    return primitives.segment_reduce(dout, index, None, layout, dim, segments, reduce, False, caller)[0], None, None
