"""A term of EdgeProduct is linear in its factor and in its sum, so each gradient is another EdgeProduct."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import Tensor

from .._enums import COLUMN, EDGE, FLOAT32, FLOAT64, MAX, MIN, ROW, SCATTER, SHARED, SUM
from .._functions.products import Edges
from .._generated import primitives
from .._tensors._degrees import weight_dtype
from .._tensors._dtypes import float_type
from .._tensors._shapes import shape_of
from .._tensors._stock import full
from .dtypes import cast_like, reshape
from .rule import Grads, Needs, gradient

# What a call shares with its gradients:
# (edges, (gate_row, gate_column, gate_edge, winners), by_root, negative_slope, reduce, caller)
Product = tuple[Edges, tuple[Any, Any, Any, Any], bool, Any, int, str]
# (by_row, by_column, by_edge)
Sum = tuple[Any, Any, Any]

_FIRST = Tensor([0], ms.int64)


def edge_product(
    product: Product,
    factor: Tensor | None,
    factor_by: int,
    parts: Sum,
    subtract: bool,
    scale: float,
    target: int,
    size: Any,
    rank: Any,
    dtype: int,
) -> Tensor:
    edges, masks, by_root, negative_slope, reduce, caller = product
    formula = (edges[6], edges[7], factor_by, subtract, scale, by_root, negative_slope)
    tensors = edges[:6] + (factor,) + parts + masks
    return primitives.edge_product(*tensors, *formula, target, size, rank, reduce, False, dtype, "", caller)[0]


def product_like(
    like: Tensor,
    side: int,
    product: Product,
    factor: Tensor | None,
    factor_by: int,
    parts: Sum,
    subtract: bool,
    scale: float,
) -> Tensor:
    """The terms, summed to the shape of `like`, an operand by `side`."""
    terms = (product, factor, factor_by, parts, subtract, scale)
    if side == EDGE:
        return edge_product(*terms, EDGE, None, like.ndim, float_type(like))
    if side != SHARED:
        return edge_product(*terms, side, like.shape[0], None, float_type(like))
    wide = FLOAT64 if like.dtype == ms.float64 else FLOAT32
    partial = edge_product(*terms, ROW if product[0][6] else EDGE, None, None, wide)
    total = primitives.segment_reduce(partial, _FIRST, None, SCATTER, 0, 1, SUM, False, product[5])[0]
    return cast_like(reshape(total, shape_of(like)), like)


def _part_grad(
    part: Tensor,
    side: int,
    product: Product,
    factor: Tensor | None,
    factor_by: int,
    grad: Tensor,
    target: int,
    rank: Any,
    scale: float,
) -> Tensor:
    parts = (grad if target == ROW else None, grad if target == COLUMN else None, grad if target == EDGE else None)
    if factor is None and rank is not None:  # `grad` lacks axes, and nothing else would have them
        ones = full(part.shape[1:], 1, weight_dtype(part.dtype))
        return product_like(part, side, product, ones, SHARED, parts, False, scale)
    return product_like(part, side, product, factor, factor_by, parts, False, scale)


@gradient("edge_product", unread=("out",))
def edge_product_grads(
    needs: Needs,
    rows: Tensor,
    columns: Tensor,
    perm: Any,
    t_indptr: Any,
    t_indices: Any,
    t_perm: Any,
    factor: Any,
    by_row: Any,
    by_column: Any,
    by_edge: Any,
    gate_row: Any,
    gate_column: Any,
    gate_edge: Any,
    winners: Any,
    is_csr: bool,
    ignore_negative: bool,
    factor_by: int,
    subtract: bool,
    scale: float,
    by_root: bool,
    negative_slope: Any,
    target: int,
    size: Any,
    rank: Any,
    reduce: int,
    with_arg: bool,
    dtype: int,
    names: str,
    caller: str,
    out: Any,
    dout: Any,
) -> Grads:
    edges = (rows, columns, perm, t_indptr, t_indices, t_perm, is_csr, ignore_negative)
    grad, parts, gates = dout[0], (by_row, by_column, by_edge), (gate_row, gate_column, gate_edge)
    if reduce in (MIN, MAX):
        winners, reduce = out[1], SUM
    product = (edges, gates + (winners,), by_root, negative_slope, reduce, caller)
    factor_grad, row_grad, column_grad, edge_grad = None, None, None, None
    if factor is not None and needs[6]:
        factor_grad = product_like(factor, factor_by, product, grad, target, parts, subtract, scale)

    if negative_slope is not None and gate_row is None and gate_column is None and gate_edge is None:
        product = (edges, parts + (winners,), by_root, negative_slope, reduce, caller)
    rest = (product, factor, factor_by, grad, target, rank)
    if by_row is not None and needs[7]:
        row_grad = _part_grad(by_row, ROW, *rest, scale)
    if by_column is not None and needs[8]:
        column_grad = _part_grad(by_column, COLUMN, *rest, -scale if subtract else scale)
    if by_edge is not None and needs[9]:
        edge_grad = _part_grad(by_edge, EDGE, *rest, scale)
    return (None,) * 6 + (factor_grad, row_grad, column_grad, edge_grad) + (None,) * 4
