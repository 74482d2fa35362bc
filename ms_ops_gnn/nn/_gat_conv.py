"""The graph attention layer of Velickovic et al. (2018)."""

from __future__ import annotations

from typing import Any

import mindspore as ms
import numpy as np
from mindspore import Tensor, nn

from ms_ops_gnn import gat_attention_csr, gather_rows
from ms_ops_gnn._enums import ROW
from ms_ops_gnn._functions.attention import attend, score_type
from ms_ops_gnn._functions.products import by_edge, csr_edges
from ms_ops_gnn.nn import _attention
from ms_ops_gnn.nn._arguments import Features, check_size, sources_and_targets, to_size, to_sizes
from ms_ops_gnn.nn._dense import add, add_bias, matmul, reshape, result, to_dtype, transpose, working
from ms_ops_gnn.nn._edge_features import Fill, sorted_features, to_fill
from ms_ops_gnn.nn._edges import Edges, edges_of
from ms_ops_gnn.nn._graph import Graph
from ms_ops_gnn.nn._linear import Linear, fill_glorot, fill_uniform, reset, zeros


def _scores(x: Tensor, att: Tensor, block_diagonal: Tensor) -> Tensor:
    """Each head's dot product, as one block-diagonal product: a broadcast and a sum cost far more on CPU."""
    heads, width = att.shape[1], att.shape[1] * att.shape[2]
    entries = gather_rows(reshape(to_dtype(att, x.dtype), (width,)), block_diagonal, 0, True)
    return matmul(x, reshape(entries, (heads, width)))


def _attend_by_edge(
    edges: Edges, values: Tensor, scores: tuple[Tensor, Tensor, Any], slope: float, scale: Tensor | None
) -> tuple[Tensor, Tensor]:
    """gat_attention_csr with a part of the score for each edge, and with its weights as a second result."""
    caller = "gatv2_attention_csr"
    graph = csr_edges(caller, edges[0], edges[1], None, edges[3])
    total = by_edge(caller, graph, (None,) + scores + ("",), score_type(values), ROW, None, False, False, slope)
    return attend(caller, graph, total, values, None, scale, True)


class GATConv(nn.Cell):
    """Attention over each node's neighbours, called as `conv(x, edge_index, edge_attr=None)`. `x` may be a pair.

    With `return_attention_weights=True`, the result is `(out, (edge_index, weights))`, new loops last.

    Args:
        in_channels: Features of each input node, or of (sources, targets), which then get a linear map each.
        out_channels: Features of each head.
        heads: The number of heads.
        concat: Joins the heads into `heads * out_channels` features. Otherwise they are averaged.
        negative_slope: That of the leaky ReLU on the scores.
        dropout: The chance that an attention coefficient is dropped, in training mode (`set_train()`).
        add_self_loops: Gives each node one loop.
        edge_dim: The features of each edge, if `edge_attr` is to add to the scores.
        fill_value: A new loop's features: a number, a Tensor, or the name of a reduction over its node's other edges.
        bias: Adds a learned bias.
        residual: Adds a linear map of the target's own features.
    """

    def __init__(
        self,
        in_channels: int | tuple[int, int],
        out_channels: int,
        heads: int = 1,
        concat: bool = True,
        negative_slope: float = 0.2,
        dropout: float = 0.0,
        add_self_loops: bool = True,
        edge_dim: int | None = None,
        fill_value: Fill = "mean",
        bias: bool = True,
        residual: bool = False,
    ) -> None:
        super().__init__()
        source, target = self._channels = to_sizes("GATConv", "in_channels", in_channels)
        out_channels, heads = to_size("GATConv", "out_channels", out_channels), to_size("GATConv", "heads", heads)
        self.in_channels, self.out_channels, self.heads = in_channels, out_channels, heads
        self._concat, self._negative_slope = bool(concat), float(negative_slope)
        self._add_self_loops = bool(add_self_loops)
        self._dropout = _attention.to_dropout("GATConv", dropout)
        self.edge_dim: Any = _attention.to_edge_dim("GATConv", edge_dim)
        self._fill = to_fill("GATConv", fill_value, self.edge_dim)
        width, shared = heads * out_channels, not isinstance(in_channels, (tuple, list))
        self.lin = Linear(source, width, use_glorot=True) if shared else None
        self.lin_src = None if shared else Linear(source, width, use_glorot=True)
        self.lin_dst = None if shared else Linear(target, width, use_glorot=True)
        self.att_src, self.att_dst = zeros(1, heads, out_channels), zeros(1, heads, out_channels)
        self.lin_edge = None if self.edge_dim is None else Linear(self.edge_dim, width, use_glorot=True)
        self.att_edge = None if edge_dim is None else zeros(1, heads, out_channels)
        self.res = Linear(target, width if concat else out_channels, use_glorot=True) if residual else None
        self.bias = zeros(width if concat else out_channels) if bias else None
        is_of_head = np.repeat(np.eye(heads, dtype=bool), out_channels, axis=1)
        self._block_diagonal = Tensor(np.where(is_of_head, np.arange(width), -1).reshape(-1), ms.int32)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Gives the parameters new initial values."""
        reset(self.lin, self.lin_src, self.lin_dst)
        fill_glorot(self.att_src)
        fill_glorot(self.att_dst)
        reset(self.res, self.lin_edge)
        if self.att_edge is not None:
            fill_glorot(self.att_edge)
        fill_uniform(self.bias, 0)

    def _edge_scores(self, edges: Edges, dtype: Any) -> Tensor | None:
        """lin_edge and att_edge make one narrow map, so that no edge ever has all the heads' features."""
        if self.lin_edge is None or edges[5] is None:
            return None
        by_feature = transpose(to_dtype(self.lin_edge.weight, dtype), (1, 0))
        narrow = transpose(_scores(by_feature, self.att_edge, self._block_diagonal), (1, 0))
        return to_dtype(matmul(sorted_features("GATConv", edges, self.edge_dim, dtype, self._fill), narrow), dtype)

    def construct(
        self,
        x: Features | tuple[Features, Features],
        edge_index: Tensor | Graph,
        edge_attr: Tensor | None = None,
        size: tuple[int, int] | None = None,
        return_attention_weights: bool | None = None,
    ) -> Any:
        x_src, x_dst = sources_and_targets("GATConv", x, self._channels, False)
        sources, targets, is_pair = x_src.shape[0], x_dst.shape[0], isinstance(x, (tuple, list))
        check_size("GATConv", size, sources, targets)
        _attention.check_edge_dim("GATConv", self.edge_dim, edge_attr)
        edges = edges_of("GATConv", edge_index, sources, targets, self._add_self_loops, edge_attr)
        rows = working(x_src)
        own = working(x_dst) if is_pair else rows
        if self.lin is not None:
            h_src = working(self.lin(rows))
            h_dst = working(self.lin(own)) if is_pair else h_src
        elif self.lin_src is not None and self.lin_dst is not None:
            h_src, h_dst = working(self.lin_src(rows)), working(self.lin_dst(own))
        values = reshape(h_src, (sources, self.heads, self.out_channels))
        scale = _attention.dropout_scale(self._dropout, self.training, edges, values)
        # ms.amp may have cast either side.
        score_src = to_dtype(_scores(h_src, self.att_src, self._block_diagonal), values.dtype)
        score_dst = to_dtype(_scores(h_dst, self.att_dst, self._block_diagonal), values.dtype)
        score_edge, slope, weights = self._edge_scores(edges, values.dtype), self._negative_slope, None
        if score_edge is None and not return_attention_weights:
            out = gat_attention_csr(values, score_src, score_dst, edges[0], edges[1], slope, scale, edges[3])
        else:
            out, weights = _attend_by_edge(edges, values, (score_dst, score_src, score_edge), slope, scale)
        out = _attention.joined(out, self._concat)
        if self.res is not None:
            out = add(out, working(self.res(own)))
        out = result(add_bias(out, self.bias), x_dst)
        return (out, _attention.listed_weights(edges, weights, x_dst.dtype)) if return_attention_weights else out
