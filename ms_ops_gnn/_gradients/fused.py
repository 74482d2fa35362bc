"""The gradients of spmm, sddmm and gat_attention. None builds an [edges, features] tensor that its op did not."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, ops

from .. import _C, _enums
from .._enums import COLUMN, CSR, EDGE, EDGE_DOT, EDGE_MUL, EDGE_SUB, MAX, MIN, ROW, SOFTMAX, SUM
from .._functions.transposed import vouched
from .._generated import primitives
from .._tensors._dtypes import float_type
from .._tensors._shapes import shape_of
from .dtypes import cast_like, is_float, reshape, widen
from .products import Product, edge_product, product_like
from .rule import Grads, Needs, gradient
from .statistics import segment_statistic_grad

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


def _attention(src: Tensor, dst: Tensor, graph: Graph, negative_slope: float) -> Tensor:
    scores = _sddmm(dst, src, None, graph, _enums.EDGE_LEAKY_ADD, negative_slope)
    return primitives.segment_statistic(scores, graph[1], CSR, 0, None, SOFTMAX, graph[0])


def _through_softmax(edges: Tensor, attention: Tensor, graph: Graph) -> Tensor:
    return primitives.segment_statistic_grad(edges, attention, graph[1], CSR, 0, None, SOFTMAX, graph[0])


def _sum_by_column(edges: Tensor, graph: Graph, checked: Tensor) -> Tensor:
    """`checked` comes from a call that has checked a caller's transpose."""
    return _spmm(edges, None, (graph[0], graph[3], ops.depend(graph[5], checked), None, None, None))


@ops.constexpr(reuse_result=False)
def _has_fused_gradient(features: int) -> bool:
    return _C.device() == "Ascend" and features <= 1024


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
    src_grad, dst_grad, scale_grad = None, None, None
    if ops.isconstant(x.shape[2]) and _has_fused_gradient(x.shape[2]):
        x_grad, src_grad, dst_grad = primitives.gat_attention_grad(
            dout, x, score_src, score_dst, indptr, indices, edge_scale, *graph[3:], negative_slope, caller
        )
        if edge_scale is not None and needs[5]:
            edges = _attention(widen(score_src), widen(score_dst), graph, negative_slope)
            scale_grad = cast_like(_sddmm(widen(dout), widen(x), edges, graph), dout)
        return x_grad, src_grad, dst_grad, None, None, scale_grad, None, None, None

    grad, features, src, dst = widen(dout), widen(x), widen(score_src), widen(score_dst)
    scale = None if edge_scale is None else widen(edge_scale)
    edges = _attention(src, dst, graph, negative_slope)
    # Computed even when it is not needed, as this is the call that checks a caller's transpose.
    x_grad = cast_like(_spmm(grad, edges if scale is None else edges * scale, graph, x.shape[0]), dout)
    if scale is not None and needs[5]:
        scale_grad = cast_like(_sddmm(grad, features, edges, graph), dout)
    if needs[1] or needs[2]:
        edges = _through_softmax(_sddmm(grad, features, scale, graph), edges, graph)
        edges = _sddmm(dst, src, edges, graph, _enums.EDGE_LEAKY_SLOPE, negative_slope)
        src_grad = cast_like(_sum_by_column(edges, graph, x_grad), dout)
        dst_grad = cast_like(_sum_by_row(edges, graph), dout)
    return x_grad, src_grad, dst_grad, None, None, scale_grad, None, None, None


@gradient("gat_attention_grad", unread=("x_grad", "src_grad", "dst_grad"))
def gat_attention_grad(
    needs: Needs,
    grad: Tensor,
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
    dout: Any,
) -> Grads:
    """Differentiates `grad` times the change in the attention's result, when its inputs change by `dout`."""
    if t_indptr is None:
        t_indptr, t_indices, t_perm, _ = vouched(primitives.csr_transpose(indptr, indices, x.shape[0], caller))
    graph = (caller, indptr, indices, t_indptr, t_indices, t_perm)
    wide, features, src, dst = widen(grad), widen(x), widen(score_src), widen(score_dst)
    scale, x_change = None if edge_scale is None else widen(edge_scale), widen(dout[0])
    weights = _attention(src, dst, graph, negative_slope)
    score_change = _sddmm(widen(dout[2]), widen(dout[1]), None, graph, _enums.EDGE_ADD)
    score_change = _sddmm(dst, src, score_change, graph, _enums.EDGE_LEAKY_SLOPE, negative_slope)
    change = _through_softmax(score_change, weights, graph)
    scaled, scaled_change = (weights, change) if scale is None else (weights * scale, change * scale)

    grad_grad = cast_like(_spmm(x_change, scaled, graph) + _spmm(features, scaled_change, graph), grad)
    x_grad, scale_grad = cast_like(_spmm(wide, scaled_change, graph, x.shape[0]), grad), None
    if scale is not None and needs[6]:
        scale_grad = cast_like(_sddmm(wide, x_change, weights, graph) + _sddmm(wide, features, change, graph), grad)
    dots = _sddmm(wide, features, scale, graph)
    edges = segment_statistic_grad(needs, score_change, weights, indptr, CSR, 0, None, SOFTMAX, caller, None, dots)[1]
    edges = _through_softmax(edges + _sddmm(wide, x_change, scale, graph), weights, graph)
    edges = _sddmm(dst, src, edges, graph, _enums.EDGE_LEAKY_SLOPE, negative_slope)
    src_grad, dst_grad = (
        cast_like(_sum_by_column(edges, graph, x_grad), grad),
        cast_like(_sum_by_row(edges, graph), grad),
    )
    return grad_grad, x_grad, src_grad, dst_grad, None, None, scale_grad, None, None, None
