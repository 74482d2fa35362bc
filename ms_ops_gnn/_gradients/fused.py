"""The gradients of spmm, sddmm and gat_attention. None builds an [edges, features] tensor that its op did not."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, ops

from .._enums import (
    COLUMN,
    CSR,
    EDGE,
    EDGE_DOT,
    EDGE_LEAKY_ADD,
    EDGE_LEAKY_SLOPE,
    EDGE_MUL,
    EDGE_SUB,
    MAX,
    MIN,
    ROW,
    SOFTMAX,
    SUM,
)
from .._functions.arguments import float_type
from .._generated import primitives
from .._shapes import shape_of
from .dtypes import cast_like, is_float, reshape, widen
from .products import Product, edge_product, product_like
from .rule import Grads, Needs, Prepared, gradient, unread

# (indptr, indices, t_indptr, t_indices, t_perm, caller)
Graph = tuple[Tensor, Tensor, Any, Any, Any, str]


def _spmm(x: Tensor, weight: Tensor | None, graph: Graph, transpose_to: Any = None, reduce: int = SUM) -> Tensor:
    indptr, indices, t_indptr, t_indices, t_perm, caller = graph
    return primitives.spmm(
        x, indptr, indices, weight, t_indptr, t_indices, t_perm, transpose_to, reduce, False, caller
    )[0]


def _sddmm(a: Tensor, b: Tensor, scale: Tensor | None, graph: Graph, op: int = EDGE_DOT, slope: float = 0.0) -> Tensor:
    indptr, indices, t_indptr, t_indices, t_perm, caller = graph
    return primitives.sddmm(a, b, indptr, indices, scale, t_indptr, t_indices, t_perm, op, slope, caller)


def _product(lengths: tuple[int, ...]) -> int:
    product = 1
    for length in lengths:
        product = product * length
    return product


def _flat(tensor: Tensor) -> Tensor:
    """[first axis, the rest]. A length of -1 would not do for an empty tensor."""
    return reshape(tensor, (tensor.shape[0], _product(tensor.shape[1:])))


def _sum_by_row(edges: Tensor, graph: Graph) -> Tensor:
    return primitives.segment_reduce(edges, graph[0], None, CSR, 0, None, SUM, False, graph[5])[0]


def _product_of(graph: Graph, winners: Tensor | None, reduce: int) -> Product:
    indptr, indices, t_indptr, t_indices, t_perm, caller = graph
    edges = (indptr, indices, None, t_indptr, t_indices, t_perm, True, False)
    return edges, (None, None, None, winners), False, None, reduce, caller


def _weight_grad(by_row: Tensor, by_column: Tensor, weight: Tensor, product: Product) -> Tensor:
    return product_like(weight, EDGE, product, by_row, ROW, (None, by_column, None), False, 1.0)


def _prepare_spmm(arguments: Any) -> Prepared:
    if arguments.reduce in (MIN, MAX):
        arguments = arguments._replace(with_arg=True)
    return arguments, ("x", "out") if arguments.weight is None else ("out",)


@gradient("spmm", _prepare_spmm)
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
    graph, grad = (indptr, indices, t_indptr, t_indices, t_perm, caller), dout[0]
    # EdgeProduct has no use for the weights that t_perm may hold.
    plain = graph if t_perm is None or not is_float(t_perm) else (indptr, indices, None, None, None, caller)
    x_grad, weight_grad, product = None, None, _product_of(plain, None, reduce)
    if reduce in (MIN, MAX):
        arg = out[1]
        if not with_arg:  # a graph cannot know, going forward, that it will be differentiated
            arg = primitives.spmm(x, indptr, indices, weight, None, None, None, None, reduce, True, caller)[1]
        product = _product_of(plain, arg, SUM)
        if needs[0]:
            x_grad = edge_product(
                product, weight, EDGE, (grad, None, None), False, 1.0, COLUMN, x.shape[0], None, float_type(grad)
            )
    elif needs[0]:
        x_grad = _spmm(grad, weight, graph, x.shape[0] if transpose_to is None else None, reduce)
    if weight is not None and needs[3]:
        by_row, by_column = (grad, x) if transpose_to is None else (x, grad)
        weight_grad = _weight_grad(by_row, by_column, weight, product)
    return x_grad, None, None, weight_grad, None, None, None


def _as_heads(tensor: Tensor, op: int) -> Tensor:
    """[N, H, F], where the op has one result for each of the H heads."""
    if op == EDGE_DOT:
        return reshape(tensor, (tensor.shape[0], _product(tensor.shape[1:-1]), tensor.shape[-1]))
    return reshape(tensor, (tensor.shape[0], _product(tensor.shape[1:]), 1))


@gradient("sddmm", unread("out"))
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
    graph, grad = (indptr, indices, t_indptr, t_indices, t_perm, caller), dout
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
    elif op != EDGE_LEAKY_SLOPE:
        if op == EDGE_LEAKY_ADD:
            grad = _sddmm(a, b, grad, graph, EDGE_LEAKY_SLOPE, negative_slope)
        if needs[0]:
            a_grad = _sum_by_row(grad, graph)
        if needs[1]:
            sign, product = -1.0 if op == EDGE_SUB else 1.0, _product_of(graph, None, SUM)
            b_grad = edge_product(
                product, None, EDGE, (None, None, grad), False, sign, COLUMN, b.shape[0], None, float_type(grad)
            )
    return a_grad, b_grad, None, None, scale_grad, None, None, None


@gradient("gat_attention", unread("out"))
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
        t_indptr, t_indices, t_perm = primitives.csr_transpose(indptr, indices, x.shape[0], caller)
    graph = (indptr, indices, t_indptr, t_indices, t_perm, caller)
    grad, features, src, dst = widen(dout), widen(x), widen(score_src), widen(score_dst)
    scale = None if edge_scale is None else widen(edge_scale)
    src_grad, dst_grad, scale_grad = None, None, None

    edges = _sddmm(dst, src, None, graph, EDGE_LEAKY_ADD, negative_slope)
    edges = primitives.segment_statistic(edges, indptr, CSR, 0, None, SOFTMAX, caller)
    # Computed even when it is not needed, as this is the call that checks a transposed graph.
    x_grad = cast_like(_spmm(grad, edges if scale is None else edges * scale, graph, x.shape[0]), dout)
    if scale is not None and needs[5]:
        scale_grad = cast_like(_sddmm(grad, features, edges, graph), dout)
    if needs[1] or needs[2]:
        edges = primitives.segment_statistic_grad(
            _sddmm(grad, features, scale, graph), edges, indptr, CSR, 0, None, SOFTMAX, caller
        )
        edges = _sddmm(dst, src, edges, graph, EDGE_LEAKY_SLOPE, negative_slope)
        by_column = (t_indptr, ops.depend(t_perm, x_grad), None, None, None, caller)
        src_grad = cast_like(_spmm(edges, None, by_column), dout)
        dst_grad = cast_like(_sum_by_row(edges, graph), dout)
    return x_grad, src_grad, dst_grad, None, None, scale_grad, None, None, None
