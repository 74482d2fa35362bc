"""Message passing with no [edges, features] tensor in between.

The graph is (indptr, indices): row i's neighbours are indices[indptr[i]:indptr[i + 1]]. The backward pass needs the
transposed graph and builds it each time, unless `transposed=csr_transpose(indptr, indices, num_cols)` is given.
"""

from __future__ import annotations

from mindspore import Tensor

from .._enums import MEAN, SUM
from .._generated import routes
from .arguments import EDGE_DIV, to_enum, to_slope
from .products import aggregate, csr_edges, quotients
from .transposed import Transposed, split_transposed


def spmm_csr(
    x: Tensor,
    indptr: Tensor,
    indices: Tensor,
    weight: Tensor | None = None,
    reduce: str = "sum",
    transposed: Transposed = None,
    op: str = "mul",
    perm: Tensor | None = None,
) -> Tensor:
    """For each row, reduces op(x[indices[e]], weight[e]) over its edges. An empty row gives 0.

    `x` is [N, F] or [N, H, F]. `weight` is [E], then none, one or both of the later axes of `x`.
    `reduce` is "sum", "mean", "min" or "max", and `op` is "mul" or "add".
    With the `perm` that coo_to_csr returned, `weight` is in the order of the unsorted edges.
    """
    if not isinstance(op, str) or op != "mul" or perm is not None:
        edges = csr_edges("spmm_csr", indptr, indices, perm, transposed)
        return aggregate("spmm_csr", edges, x, weight, None, reduce, op)
    kind = to_enum("spmm_csr", "reduce", reduce)
    t_indptr, t_indices, t_perm = split_transposed("spmm_csr", transposed, weight if kind in (SUM, MEAN) else None)
    return routes.spmm("spmm_csr", x, indptr, indices, weight, t_indptr, t_indices, t_perm, reduce=kind)[0]


def sddmm_csr(
    a: Tensor, b: Tensor, indptr: Tensor, indices: Tensor, op: str = "dot", transposed: Transposed = None
) -> Tensor:
    """For each edge, op(a[its row], b[indices[e]]): "dot" over the last axis, "add", "sub", "mul" or "div".

    Edges outside `indptr` give 0.
    """
    kind = to_enum("sddmm_csr", "op", op)
    if kind == EDGE_DIV:
        return quotients("sddmm_csr", csr_edges("sddmm_csr", indptr, indices, None, transposed), a, b)
    t_indptr, t_indices, t_perm = split_transposed("sddmm_csr", transposed)
    return routes.sddmm("sddmm_csr", a, b, indptr, indices, None, t_indptr, t_indices, t_perm, op=kind)


def gat_attention_csr(
    x: Tensor,
    score_src: Tensor,
    score_dst: Tensor,
    indptr: Tensor,
    indices: Tensor,
    negative_slope: float = 0.2,
    edge_scale: Tensor | None = None,
    transposed: Transposed = None,
) -> Tensor:
    """Sums each row's neighbours, weighted by the softmax of leaky_relu(score_dst[row] + score_src[indices[e]]).

    `x` is [N, H, F], `score_src` [N, H] and `score_dst` [rows, H]. `edge_scale`, [E, H], multiplies the weights after
    the softmax: a scaled random mask there is dropout on the attention.
    """
    t_indptr, t_indices, t_perm = split_transposed("gat_attention_csr", transposed)
    slope = to_slope("gat_attention_csr", negative_slope)
    return routes.gat_attention(
        "gat_attention_csr", x, score_src, score_dst, indptr, indices, edge_scale, t_indptr, t_indices, t_perm, slope
    )
