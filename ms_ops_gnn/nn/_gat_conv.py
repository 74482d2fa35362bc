"""The graph attention layer of Velickovic et al. (2018)."""

from __future__ import annotations

from typing import Any

import mindspore as ms
import numpy as np
from mindspore import Tensor, ops

from ms_ops_gnn import gat_attention_csr, gather_rows
from ms_ops_gnn._enums import ROW
from ms_ops_gnn._functions.attention import attend, score_type
from ms_ops_gnn._functions.products import by_edge, csr_edges
from ms_ops_gnn._tensors._dtypes import to_dtype
from ms_ops_gnn.nn._attention import Attention, begin, by_head, dropout_scale, finish, joined
from ms_ops_gnn.nn._dense import add, add_bias, matmul
from ms_ops_gnn.nn._edge_features import Fill, has_edge_attr, sorted_features
from ms_ops_gnn.nn._graph import Graph
from ms_ops_gnn.nn._layer import Sides, is_pair
from ms_ops_gnn.nn._linear import Linear, fill, fill_glorot, reset, zeros


def _scores(x: Tensor, att: Tensor, block_diagonal: Tensor) -> Tensor:
    """Each head's dot product, as one block-diagonal product: a broadcast and a sum cost far more on CPU."""
    heads, width = att.shape[1], att.shape[1] * att.shape[2]
    entries = gather_rows(ops.reshape(to_dtype(att, x.dtype), (width,)), block_diagonal, 0, True)
    return matmul(x, ops.reshape(entries, (heads, width)))


def _attend_by_edge(
    graph: Any, values: Tensor, scores: tuple[Tensor, Tensor, Any], slope: float, scale: Tensor | None
) -> tuple[Tensor, Tensor]:
    """gat_attention_csr with a part of the score for each edge, and with its weights as a second result."""
    edges = csr_edges("GATConv", graph.indptr, graph.indices, None, graph.sound_transposed)
    total = by_edge("GATConv", edges, (None,) + scores + ("",), score_type(values), ROW, None, False, False, slope)
    return attend("GATConv", edges, total, values, None, scale, True)


class GATConv(Attention):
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
        options = concat, dropout, edge_dim, add_self_loops, fill_value
        super().__init__("GATConv", in_channels, out_channels, heads, *options)
        (source, target), heads, out_channels, width = self._channels, self.heads, self.out_channels, self._width
        self._negative_slope, shared = float(negative_slope), not is_pair(in_channels)
        self.lin = Linear(source, width, use_glorot=True) if shared else None
        self.lin_src = None if shared else Linear(source, width, use_glorot=True)
        self.lin_dst = None if shared else Linear(target, width, use_glorot=True)
        self.att_src, self.att_dst = zeros(1, heads, out_channels), zeros(1, heads, out_channels)
        self.lin_edge = None if self.edge_dim is None else Linear(self.edge_dim, width, use_glorot=True)
        self.att_edge = None if edge_dim is None else zeros(1, heads, out_channels)
        self.res = Linear(target, self._result_width, use_glorot=True) if residual else None
        self.bias = zeros(self._result_width) if bias else None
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
        fill(self.bias, 0)
        self._reset_fill()

    def construct(
        self,
        x: Sides,
        edge_index: Tensor | Graph,
        edge_attr: Tensor | None = None,
        size: tuple[int, int] | None = None,
        return_attention_weights: bool | None = None,
    ) -> Any:
        x_src, x_dst, graph = begin(self, x, edge_index, edge_attr, size)
        if self.lin is not None:
            h_src = self.lin(x_src)
            h_dst = self.lin(x_dst) if is_pair(x) else h_src
        elif self.lin_src is not None and self.lin_dst is not None:
            h_src, h_dst = self.lin_src(x_src), self.lin_dst(x_dst)
        values, slope, score_edge, weights = by_head(h_src, self.heads), self._negative_slope, None, None
        dtype, scale = values.dtype, dropout_scale(self, graph, values.dtype)
        score_src = to_dtype(_scores(h_src, self.att_src, self._block_diagonal), dtype)
        score_dst = to_dtype(_scores(h_dst, self.att_dst, self._block_diagonal), dtype)
        if self.lin_edge is not None and has_edge_attr(graph, edge_attr):
            # lin_edge and att_edge make one narrow map, so that no edge ever has all the heads' features.
            by_feature = ops.transpose(to_dtype(self.lin_edge.weight, dtype), (1, 0))
            narrow = ops.transpose(_scores(by_feature, self.att_edge, self._block_diagonal), (1, 0))
            features = sorted_features("GATConv", graph, edge_attr, self.edge_dim, dtype, self.fill_value)
            score_edge = to_dtype(matmul(features, narrow), dtype)
        if score_edge is None and not return_attention_weights:
            edges = graph.indptr, graph.indices
            out = gat_attention_csr(values, score_src, score_dst, *edges, slope, scale, graph.sound_transposed)
        else:
            out, weights = _attend_by_edge(graph, values, (score_dst, score_src, score_edge), slope, scale)
        out = joined(out, self._concat)
        if self.res is not None:
            out = add(out, self.res(x_dst))
        return finish(add_bias(out, self.bias), x, graph, weights if return_attention_weights else None)
