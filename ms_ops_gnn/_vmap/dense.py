"""The layers' fused primitives, taken apart where the batch cannot just be more rows."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, ops

from .._generated import primitives
from .._gradients.dtypes import cast_like, widen
from .axes import batch_at, by_example, in_turn, merged
from .fused import spmm
from .graphs import numbers
from .rule import Mapped, Run


def _wide(batch: int, mapped: Mapped) -> Tensor:
    return widen(batch_at(mapped, 0, batch))


def _finished(batch: int, rows: Tensor, bias: Mapped, gate: Tensor | None, relu: bool, caller: str) -> Mapped:
    """`rows` has the batch first, and `gate` the examples in turn."""
    if bias[1] is not None:
        rows = cast_like(widen(rows) + ops.expand_dims(_wide(batch, bias), 1), rows)
    shared = bias[0] if bias[1] is None else None
    return by_example(primitives.bias_relu(merged(rows, 0), shared, gate, relu, caller), batch)


def bias_relu(batch: int, run: Run, x: Mapped, bias: Mapped, gate: Mapped, relu: bool, caller: str) -> Mapped:
    return _finished(batch, batch_at(x, 0, batch), bias, in_turn(gate, batch), relu, caller)


def dense_product(
    batch: int,
    run: Run,
    x: Mapped,
    weight: Mapped,
    bias: Mapped,
    transpose_x: bool,
    transpose_weight: bool,
    relu: bool,
    caller: str,
) -> Mapped:
    if weight[1] is None and bias[1] is None and not transpose_x:
        return by_example(run(in_turn(x, batch), weight[0], bias[0], False, transpose_weight, relu), batch)
    left, right = batch_at(x, 0, batch), batch_at(weight, 0, batch)
    rows, indptr = merged(left, 0), numbers(0, batch + 1) * left.shape[1]
    if transpose_x:
        return primitives.segment_matmul(rows, indptr, merged(right, 0), True, False, caller), 0
    out = primitives.segment_matmul(rows, indptr, right, False, transpose_weight, caller)
    return _finished(batch, by_example(out, batch)[0], bias, None, relu, caller)


def spmm_add(
    batch: int,
    run: Run,
    x: Mapped,
    indptr: Mapped,
    indices: Mapped,
    weight: Mapped,
    addend: Mapped,
    eps: Mapped,
    bias: Mapped,
    transpose_to: Any,
    reduce: int,
    relu: bool,
    caller: str,
) -> Mapped:
    def product(nodes: Tensor, offsets: Tensor, sources: Tensor, weights: Any, size: Any, with_arg: bool) -> Any:
        return primitives.spmm(nodes, offsets, sources, weights, None, None, None, size, reduce, with_arg, caller)

    out = _wide(batch, spmm(batch, product, x, indptr, indices, weight, transpose_to, False, caller)[0])
    if addend[0] is not None:
        out = out + _wide(batch, addend)
    if eps[0] is not None:
        out = out + (ops.expand_dims(_wide(batch, eps), 1) + 1) * _wide(batch, x)
    return _finished(batch, cast_like(out, x[0]), bias, None, relu, caller)
