"""Message passing on a list of edges in the caller's order, and the calls of EdgeProduct that other functions share."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, ops
from mindspore.ops.primitive import constexpr

from .._enums import EDGE, EDGE_ADD, EDGE_DOT, EDGE_MUL, EDGE_SUB, ROW, SCATTER, SUM
from .._generated import routes
from .._tensors import _stock
from .._tensors._dtypes import float_type, restored, working
from .arguments import (
    EDGE_DIV,
    INDEX_DTYPES,
    Size,
    require_same_floats,
    require_tensor,
    size_or_implied,
    to_enum,
    to_flag,
)
from .transposed import Transposed, split_transposed

# (rows, columns, perm, t_indptr, t_indices, t_perm, is_csr, ignore_negative)
Edges = tuple[Tensor, Tensor, Any, Any, Any, Any, bool, bool]
# (factor, by_row, by_column, by_edge, what messages call these)
Operands = tuple[Any, Any, Any, Any, str]
# The gates and the winners are for gradients.
_NO_MASKS = (None, None, None, None)


def csr_edges(caller: str, indptr: Tensor, indices: Tensor, perm: Tensor | None, transposed: Transposed) -> Edges:
    require_tensor(caller, "indptr", indptr, INDEX_DTYPES, "int32 or int64")
    require_tensor(caller, "indices", indices, INDEX_DTYPES, "int32 or int64")
    t_indptr, t_indices, t_perm = split_transposed(caller, transposed)
    return indptr, indices, perm, t_indptr, t_indices, t_perm, True, False


def _listed_edges(caller: str, row: Tensor, col: Tensor, ignore_negative: bool) -> Edges:
    require_tensor(caller, "row", row, INDEX_DTYPES, "int32 or int64")
    require_tensor(caller, "col", col, INDEX_DTYPES, "int32 or int64")
    is_padded = False if ignore_negative is False else to_flag(caller, "ignore_negative", ignore_negative)
    return row, col, None, None, None, None, False, is_padded


def by_edge(
    caller: str,
    edges: Edges,
    operands: Operands,
    dtype: int,
    factor_by: int = ROW,
    rank: int | None = None,
    subtract: bool = False,
    by_root: bool = False,
    negative_slope: float | None = None,
) -> Tensor:
    """Each edge's terms. A `rank` of -1 sums their last axis away."""
    return routes.edge_product(
        caller, *edges[:6], *operands[:4], *_NO_MASKS, 1.0, negative_slope, None, rank,
        is_csr=edges[6], ignore_negative=edges[7], factor_by=factor_by, subtract=subtract, by_root=by_root,
        target=EDGE, dtype=dtype, names=operands[4],
    )[0]  # fmt: skip


def by_row(
    caller: str,
    edges: Edges,
    operands: Operands,
    size: Size = None,
    reduce: int = SUM,
    negative_slope: float | None = None,
) -> Tensor:
    """Each row's terms, reduced, in the dtype of by_column. The factor is by edge."""
    return routes.edge_product(
        caller, *edges[:6], *operands[:4], *_NO_MASKS, 1.0, negative_slope, size,
        is_csr=edges[6], ignore_negative=edges[7], factor_by=EDGE,
        target=ROW, reduce=reduce, dtype=float_type(operands[2]), names=operands[4],
    )[0]  # fmt: skip


@constexpr
def _is_addition(caller: str, op: str) -> bool:
    if not isinstance(op, str) or op not in ("mul", "add"):
        raise ValueError(f"{caller}: unknown op {op!r}; expected one of mul, add")
    return op == "add"


def aggregate(caller: str, edges: Edges, x: Tensor, weight: Tensor | None, size: Size, reduce: str, op: str) -> Tensor:
    kind = to_enum(caller, "reduce", reduce)
    require_same_floats(caller, ("x", "weight"), (x, weight), 1)
    if _is_addition(caller, op):
        return by_row(caller, edges, (None, None, x, weight, ",,x,weight"), size, kind)
    return by_row(caller, edges, (weight, None, x, None, "weight,,x,"), size, kind)


def spmm_coo(
    x: Tensor,
    row: Tensor,
    col: Tensor,
    weight: Tensor | None = None,
    dim_size: Size = None,
    reduce: str = "sum",
    op: str = "mul",
    ignore_negative: bool = False,
) -> Tensor:
    """Row i of the result reduces op(x[col[e]], weight[e]) over the edges with row[e] == i, or is 0 if there are none.

    Args:
        x: [N, ...].
        row: Each edge's row of the result, in any order.
        col: Each edge's row of `x`.
        weight: [E], then as many of the later axes of `x` as it varies along.
        dim_size: The result's rows. By default, one more than the largest of `row`.
        reduce: "sum", "mean", "min" or "max".
        op: "mul" or "add".
        ignore_negative: Whether an edge with a negative end is padding, and not an error.
    """
    edges = _listed_edges("spmm_coo", row, col, ignore_negative)
    size = size_or_implied("spmm_coo", "dim_size", dim_size, row, SCATTER)
    return aggregate("spmm_coo", edges, x, weight, size, reduce, op)


def _products(caller: str, edges: Edges, a: Tensor, b: Tensor) -> Tensor:
    if edges[6]:
        return routes.sddmm(caller, a, b, edges[0], edges[1], None, edges[3], edges[4], edges[5], op=EDGE_MUL)
    return by_edge(caller, edges, (a, None, b, None, "a,,b,"), float_type(a))


def quotients(caller: str, edges: Edges, a: Tensor, b: Tensor) -> Tensor:
    """Divides on the edges: a product with 1 / b would round twice, and give a 0 that no edge reads a NaN gradient."""
    require_same_floats(caller, ("a", "b"), (a, b), 2)
    above, below = working(a), working(b)
    ones_above, ones_below = _stock.ones_like(above), _stock.ones_like(below)
    # On CPU a stock division by 0 loses the sign of that 0, and a NaN. So it becomes a product with infinity.
    is_zero = ops.equal(below, _stock.zeros_like(below))
    infinities = ops.pow(ops.select(is_zero, ops.stop_gradient(below), ones_below), -1.0)
    dividends = _products(caller, edges, above, infinities)
    divisors = _products(caller, edges, ones_above, ops.add(below, ops.cast(is_zero, below.dtype)))
    if edges[6] or edges[7]:
        # An edge that is left out becomes 0 / 1.
        is_real = _products(caller, edges, ones_above, ones_below)
        divisors = ops.add(divisors, ops.sub(_stock.ones_like(is_real), is_real))
    return restored(ops.div(dividends, divisors), a.dtype)


def sddmm_coo(a: Tensor, b: Tensor, row: Tensor, col: Tensor, op: str = "dot", ignore_negative: bool = False) -> Tensor:
    """For each edge, op(a[row[e]], b[col[e]]): "dot" over the last axis, "add", "sub", "mul" or "div".

    With `ignore_negative`, an edge with a negative end is padding, and gives 0.
    """
    kind = to_enum("sddmm_coo", "op", op)
    edges = _listed_edges("sddmm_coo", row, col, ignore_negative)
    if kind == EDGE_DIV:
        return quotients("sddmm_coo", edges, a, b)
    require_same_floats("sddmm_coo", ("a", "b"), (a, b), 2)
    if kind in (EDGE_ADD, EDGE_SUB):
        return by_edge("sddmm_coo", edges, (None, a, b, None, ",a,b,"), float_type(a), ROW, None, kind == EDGE_SUB)
    return by_edge(
        "sddmm_coo", edges, (a, None, b, None, "a,,b,"), float_type(a), ROW, -1 if kind == EDGE_DOT else None
    )
