"""Attention whose score needs both ends' features. Only the scores, [edges, heads], are ever stored.

The graph and `transposed` are as for spmm_csr. With the `perm` that coo_to_csr returned, every tensor with a row for
each edge is in the order of the unsorted edges.
"""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import Tensor, ops

from .._enums import CSR, EDGE, FLOAT32, FLOAT64, ROW, SCATTER, SHARED, SOFTMAX, SUM
from .._generated import routes
from .._tensors._dtypes import float_type
from .arguments import require_same_floats, to_flag, to_slope
from .products import Edges, by_edge, by_row, csr_edges
from .transposed import Transposed


def score_type(x: Tensor) -> int:
    """A score rounded to a half type would be off by percents once it is exponentiated."""
    return FLOAT64 if x.dtype == ms.float64 else FLOAT32


def _softmax(caller: str, edges: Edges, scores: Tensor) -> Tensor:
    indptr, perm = edges[0], edges[2]
    if perm is None:
        return routes.segment_statistic(caller, scores, indptr, layout=CSR, kind=SOFTMAX)
    by_position = routes.segment_gather(caller, scores, perm, layout=SCATTER)
    weights = routes.segment_statistic(caller, by_position, indptr, layout=CSR, kind=SOFTMAX)
    return routes.segment_reduce(caller, weights, perm, None, 0, perm.shape[0], layout=SCATTER, reduce=SUM)[0]


def attend(
    caller: str,
    edges: Edges,
    scores: Tensor,
    value: Tensor,
    edge_value: Tensor | None,
    edge_scale: Tensor | None,
    return_weights: bool,
) -> Any:
    """Sums each row's values, weighted by the softmax of `scores`, times `edge_scale`."""
    weights = _softmax(caller, edges, scores)
    if edge_scale is not None:
        weights = by_edge(caller, edges, (weights, None, None, edge_scale, ",,,edge_scale"), float_type(weights), EDGE)
    out = by_row(caller, edges, (weights, None, value, edge_value, "the attention over value,,value,edge_value"))
    if return_weights is False or not to_flag(caller, "return_weights", return_weights):
        return out
    return out, weights if weights.dtype == value.dtype else ops.cast(weights, value.dtype)


def gatv2_attention_csr(
    x_src: Tensor,
    x_dst: Tensor,
    att: Tensor,
    indptr: Tensor,
    indices: Tensor,
    negative_slope: float = 0.2,
    edge_attr: Tensor | None = None,
    edge_scale: Tensor | None = None,
    transposed: Transposed = None,
    perm: Tensor | None = None,
    return_weights: bool = False,
) -> Any:
    """Sums each row's neighbours in `x_src`, weighted by the softmax of GATv2's score.

    That is the dot product of `att` with leaky_relu(x_dst[row] + x_src[indices[e]] + edge_attr[e]). `x_src` is
    [N, H, F], `x_dst` [rows, H, F], `att` [H, F] and `edge_attr` [E, H, F]. `edge_scale`, [E, H], multiplies the
    weights after the softmax. With `return_weights`, the result is (out, weights).
    """
    caller, names = "gatv2_attention_csr", ("x_src", "x_dst", "att", "edge_attr", "edge_scale")
    require_same_floats(caller, names, (x_src, x_dst, att, edge_attr, edge_scale), 3)
    edges, slope = csr_edges(caller, indptr, indices, perm, transposed), to_slope(caller, negative_slope)
    operands = (att, x_dst, x_src, edge_attr, "att,x_dst,x_src,edge_attr")
    scores = by_edge(caller, edges, operands, score_type(x_src), SHARED, -1, False, False, slope)
    return attend(caller, edges, scores, x_src, None, edge_scale, return_weights)


def dot_attention_csr(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    indptr: Tensor,
    indices: Tensor,
    edge_key: Tensor | None = None,
    edge_value: Tensor | None = None,
    edge_scale: Tensor | None = None,
    transposed: Transposed = None,
    perm: Tensor | None = None,
    return_weights: bool = False,
) -> Any:
    """Sums each row's value[indices[e]] + edge_value[e], weighted by the softmax of scaled dot products.

    An edge's score is query[row] . (key[indices[e]] + edge_key[e]) / sqrt(F). `query` is [rows, H, F], `key`
    [N, H, F] and `edge_key` [E, H, F]; `value` is [N, H, V] and `edge_value` [E, H, V]. `edge_scale`, [E, H],
    multiplies the weights after the softmax. With `return_weights`, the result is (out, weights).
    """
    caller, names = "dot_attention_csr", ("query", "key", "value", "edge_key", "edge_value", "edge_scale")
    require_same_floats(caller, names, (query, key, value, edge_key, edge_value, edge_scale), 3)
    edges = csr_edges(caller, indptr, indices, perm, transposed)
    operands = (query, None, key, edge_key, "query,,key,edge_key")
    scores = by_edge(caller, edges, operands, score_type(query), ROW, -1, False, True)
    return attend(caller, edges, scores, value, edge_value, edge_scale, return_weights)
