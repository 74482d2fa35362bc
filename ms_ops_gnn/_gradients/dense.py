"""The gradients of the primitives that only the layers use, on CPU."""

from __future__ import annotations

import functools
from typing import Any

import mindspore as ms
from mindspore import Tensor, ops

from .._enums import CSR, SUM
from .._generated import primitives
from .dtypes import cast_like, reshape, widen
from .fused import weight_gradient
from .rule import Grads, Needs, gradient


@ops.constexpr
@functools.lru_cache
def _span(count: int) -> Tensor:
    return Tensor([0, count], ms.int64)


def _one_segment(count: int) -> Tensor:
    return _span(count) if ops.isconstant(count) else _span(1) * ops.scalar_to_tensor(count, ms.int64)


def _sum_of_rows(rows: Tensor, caller: str) -> Tensor:
    total = primitives.segment_reduce(rows, _one_segment(rows.shape[0]), None, CSR, 0, None, SUM, False, caller)[0]
    return reshape(total, (rows.shape[1],))


def _before_relu(grad: Tensor, out: Any, relu: bool, caller: str) -> Tensor:
    return primitives.bias_relu(grad, None, out, False, caller) if relu else grad


def _unread(call: Any, *others: str) -> tuple[str, ...]:
    return ("bias", *others) if call.relu else ("bias", "out", *others)


@gradient("bias_relu", unread=lambda call: _unread(call, "x"))
def bias_relu(
    needs: Needs, x: Any, bias: Any, gate: Tensor | None, relu: bool, caller: str, out: Any, dout: Tensor
) -> Grads:
    grad = _before_relu(dout, out if relu else gate, relu or gate is not None, caller)
    return grad, _sum_of_rows(grad, caller) if bias is not None and needs[1] else None, None


@gradient("dense_product", unread=_unread)
def dense_product(
    needs: Needs,
    x: Tensor,
    weight: Tensor,
    bias: Any,
    transpose_x: bool,
    transpose_weight: bool,
    relu: bool,
    caller: str,
    out: Any,
    dout: Tensor,
) -> Grads:
    grad, x_grad, weight_grad = _before_relu(dout, out, relu, caller), None, None
    if needs[0]:
        left, right = (weight, grad) if transpose_x else (grad, weight)
        x_grad = primitives.dense_product(left, right, None, False, not transpose_weight, False, caller)
    if needs[1]:
        left, right = (grad, x) if transpose_weight else (x, grad)
        weight_grad = primitives.dense_product(left, right, None, not transpose_x, False, False, caller)
    return x_grad, weight_grad, _sum_of_rows(grad, caller) if bias is not None and needs[2] else None


def _unread_by_spmm(call: Any) -> tuple[str, ...]:
    return _unread(call, "addend", "x") if call.weight is None and call.eps is None else _unread(call, "addend")


@gradient("spmm_add", unread=_unread_by_spmm)
def spmm_add(
    needs: Needs,
    x: Tensor,
    indptr: Tensor,
    indices: Tensor,
    weight: Tensor | None,
    t_indptr: Any,
    t_indices: Any,
    t_perm: Any,
    addend: Any,
    eps: Tensor | None,
    bias: Any,
    transpose_to: Any,
    reduce: int,
    relu: bool,
    caller: str,
    out: Any,
    dout: Tensor,
) -> Grads:
    grad = _before_relu(dout, out, relu, caller)
    x_grad, weight_grad, eps_grad, bias_grad = None, None, None, None
    if needs[0]:
        back = x.shape[0] if transpose_to is None else None
        x_grad = primitives.spmm_add(
            grad, indptr, indices, weight, t_indptr, t_indices, t_perm, None, eps, None, back, reduce, False, caller
        )
    if weight is not None and needs[3]:
        graph = (caller, indptr, indices, t_indptr, t_indices, t_perm)
        weight_grad = weight_gradient(grad, x, weight, graph, transpose_to, None, reduce)
    if eps is not None and needs[8]:
        by_column = _sum_of_rows(widen(grad) * widen(x), caller)
        eps_grad = cast_like(_sum_of_rows(reshape(by_column, (x.shape[1], 1)), caller), grad)
    if bias is not None and needs[9]:
        bias_grad = _sum_of_rows(grad, caller)
    return x_grad, None, None, weight_grad, None, None, None, None if addend is None else grad, eps_grad, bias_grad
