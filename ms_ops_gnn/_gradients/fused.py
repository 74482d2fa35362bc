"""The gradients of spmm, sddmm and gat_attention. None builds an [edges, features] tensor that its op did not."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, ops

from .. import _enums
from .._dtypes import float_type
from .._enums import COLUMN, CSR, EDGE, EDGE_DOT, EDGE_MUL, EDGE_SUB, MAX, MIN, ROW, SOFTMAX, SUM
from .._functions.transposed import vouched
from .._generated import primitives
from .._shapes import shape_of
from .dtypes import cast_like, is_float, reshape, widen
from .products import Product, edge_product, product_like
from .rule import Grads, Needs, gradient

# (caller, indptr, indices, t_indptr, t_indices, t_perm)
Graph = tuple[str, Tensor, Tensor, Any, Any, Any]


def _spmm(x: Tensor, weight: Tensor | None, graph: Graph, transpose_to: Any = None, reduce: int = SUM) -> Tensor:
    return primitives.spmm(x, graph[1], graph[2], weight, *graph[3:], transpose_to, reduce, False, graph[0])[0]


def _sddmm(a: Tensor, b: Tensor, scale: Tensor | None, graph: Graph, op: int = EDGE_DOT, slope: float = 0.0) -> Tensor:
    return primitives.sddmm(a, b, graph[1], graph[2], scale, *graph[3:], op, slope, graph[0])


def _product(lengths: tuple[int, ...]) -> int:
    product = 1
    for length in lengths:
        product = product * length
    return product


def _flat(tensor: Tensor) -> Tensor:
    """[first axis, the rest]. A length of -1 would not do for an empty tensor."""
    return reshape(tensor, (tensor.shape[0], _product(tensor.shape[1:])))


def _sum_by_row(edges: Tensor, graph: Graph) -> Tensor:
    return primitives.segment_reduce(edges, graph[1], None, CSR, 0, None, SUM, False, graph[0])[0]


def _product_of(graph: Graph, winners: Tensor | None, reduce: int) -> Product:
    caller, indptr, indices, t_indptr, t_indices, t_perm = graph
    # EdgeProduct has no use for the weights that t_perm may hold.
    transposed = (t_indptr, t_indices, t_perm) if t_perm is None or not is_float(t_perm) else (None, None, None)
    edges = (indptr, indices, None, transposed[0], transposed[1], transposed[2], True, False)
    return edges, (None, None, None, winners), False, None, reduce, caller


def weight_gradient(
    grad: Tensor, x: Tensor, weight: Tensor, graph: Graph, transpose_to: Any, winners: Tensor | None, reduce: int
) -> Tensor:
    by_row, by_column = (grad, x) if transpose_to is None else (x, grad)
    product = _product_of(graph, winners, reduce)
    return product_like(weight, EDGE, product, by_row, ROW, (None, by_column, None), False, 1.0)


@gradient("spmm", unread=lambda call: ("x", "out") if call.weight is None else ("out",))
def spmm(
    needs: Needs,
    x: Tensor,
    indptr: Tensor,
    indices: Tensor,
    weight: Tensor | None,
    t_indptr: Any,
    t_indices: Any,
    t_perm: Any,
    transpose_to: Any,
    reduce: int,
    with_arg: bool,
    caller: str,
    out: Any,
    dout: Any,
) -> Grads:
    graph, grad = (caller, indptr, indices, t_indptr, t_indices, t_perm), dout[0]
    x_grad, weight_grad, winners = None, None, None
    if reduce in (MIN, MAX):
        winners, reduce = out[1], SUM
        product = _product_of(graph, winners, SUM)
        if needs[0]:
            x_grad = edge_product(
                product, weight, EDGE, (grad, None, None), False, 1.0, COLUMN, x.shape[0], None, float_type(grad)
            )
    elif needs[0]:
        x_grad = _spmm(grad, weight, graph, x.shape[0] if transpose_to is None else None, reduce)
    if weight is not None and needs[3]:
        weight_grad = weight_gradient(grad, x, weight, graph, transpose_to, winners, reduce)
    return x_grad, None, None, weight_grad, None, None, None


def _as_heads(tensor: Tensor, op: int) -> Tensor:
    """[N, H, F], where the op has one result for each of the H heads."""
    if op == EDGE_DOT:
        return reshape(tensor, (tensor.shape[0], _product(tensor.shape[1:-1]), tensor.shape[-1]))
    return reshape(tensor, (tensor.shape[0], _product(tensor.shape[1:]), 1))


@gradient("sddmm", unread=("out",))
def sddmm(
    needs: Needs,
    a: Tensor,
    b: Tensor,
    indptr: Tensor,
    indices: Tensor,
    edge_scale: Tensor | None,
    t_indptr: Any,
    t_indices: Any,
    t_perm: Any,
    op: int,
    negative_slope: float,
    caller: str,
    out: Any,
    dout: Tensor,
) -> Grads:
    graph, grad = (caller, indptr, indices, t_indptr, t_indices, t_perm), dout
    a_grad, b_grad, scale_grad = None, None, None
    if edge_scale is not None:
        grad = cast_like(widen(dout) * widen(edge_scale), dout)
        if needs[4]:
            scale_grad = _sddmm(a, b, dout, graph, op, negative_slope)
    if op == EDGE_DOT and ops.isconstant(a.ndim) and a.ndim <= 3:
        a_grad = _spmm(b, grad, graph) if needs[0] else None
        b_grad = _spmm(a, grad, graph, b.shape[0]) if needs[1] else None
    elif op in (EDGE_DOT, EDGE_MUL):
        if needs[0]:
            a_grad = reshape(_spmm(_as_heads(b, op), _flat(grad), graph), shape_of(a))
        if needs[1]:
            b_grad = reshape(_spmm(_as_heads(a, op), _flat(grad), graph, b.shape[0]), shape_of(b))
    elif op != _enums.EDGE_LEAKY_SLOPE:
        if op == _enums.EDGE_LEAKY_ADD:
            grad = _sddmm(a, b, grad, graph, _enums.EDGE_LEAKY_SLOPE, negative_slope)
        if needs[0]:
            a_grad = _sum_by_row(grad, graph)
        if needs[1]:
            sign, product = -1.0 if op == EDGE_SUB else 1.0, _product_of(graph, None, SUM)
            b_grad = edge_product(
                product, None, EDGE, (None, None, grad), False, sign, COLUMN, b.shape[0], None, float_type(grad)
            )
    return a_grad, b_grad, None, None, scale_grad, None, None, None


@gradient("gat_attention", unread=("out",))
def gat_attention(
    needs: Needs,
    x: Tensor,
    score_src: Tensor,
    score_dst: Tensor,
    indptr: Tensor,
    indices: Tensor,
    edge_scale: Tensor | None,
    t_indptr: Any,
    t_indices: Any,
    t_perm: Any,
    negative_slope: float,
    caller: str,
    out: Any,
    dout: Tensor,
) -> Grads:
    """Recomputes the attention. Names are reused so that at most three [E, H] tensors are alive at once."""
    if t_indptr is None:
        t_indptr, t_indices, t_perm, _ = vouched(primitives.csr_transpose(indptr, indices, x.shape[0], caller))
    graph = (caller, indptr, indices, t_indptr, t_indices, t_perm)
    grad, features, src, dst = widen(dout), widen(x), widen(score_src), widen(score_dst)
    scale = None if edge_scale is None else widen(edge_scale)
    src_grad, dst_grad, scale_grad = None, None, None

    edges = _sddmm(dst, src, None, graph, _enums.EDGE_LEAKY_ADD, negative_slope)
    edges = primitives.segment_statistic(edges, indptr, CSR, 0, None, SOFTMAX, caller)
    # Computed even when it is not needed, as this is the call that checks a caller's transpose.
    x_grad = cast_like(_spmm(grad, edges if scale is None else edges * scale, graph, x.shape[0]), dout)
    if scale is not None and needs[5]:
        scale_grad = cast_like(_sddmm(grad, features, edges, graph), dout)
    if needs[1] or needs[2]:
        edges = primitives.segment_statistic_grad(
            _sddmm(grad, features, scale, graph), edges, indptr, CSR, 0, None, SOFTMAX, caller
        )
        edges = _sddmm(dst, src, edges, graph, _enums.EDGE_LEAKY_SLOPE, negative_slope)
        by_column = (caller, t_indptr, ops.depend(t_perm, x_grad), None, None, None)
        src_grad = cast_like(_spmm(edges, None, by_column), dout)
        dst_grad = cast_like(_sum_by_row(edges, graph), dout)
    return x_grad, src_grad, dst_grad, None, None, scale_grad, None, None, None
