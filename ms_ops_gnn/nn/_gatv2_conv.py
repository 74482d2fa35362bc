"""The dynamic graph attention layer of Brody, Alon and Yahav (2022)."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, ops

from ms_ops_gnn import gatv2_attention_csr
from ms_ops_gnn._tensors._dtypes import to_dtype
from ms_ops_gnn.nn._attention import Attention, begin, by_head, dropout_scale, finish, joined
from ms_ops_gnn.nn._dense import add, add_bias
from ms_ops_gnn.nn._edge_features import Fill, has_edge_attr, sorted_features
from ms_ops_gnn.nn._graph import Graph
from ms_ops_gnn.nn._layer import Sides, is_pair
from ms_ops_gnn.nn._linear import Linear, fill, fill_glorot, reset, zeros


class GATv2Conv(Attention):
    """Attention whose ranking of the neighbours depends on the target, called as `conv(x, edge_index, edge_attr=None)`.

    `x` may be a pair. With `return_attention_weights=True`, the result is `(out, (edge_index, weights))`.

    Args:
        in_channels: Features of each input node, or of (sources, targets).
        out_channels: Features of each head.
        heads: The number of heads.
        concat: Joins the heads into `heads * out_channels` features. Otherwise they are averaged.
        negative_slope: That of the leaky ReLU in the scores.
        dropout: The chance that an attention coefficient is dropped, in training mode (`set_train()`).
        add_self_loops: Gives each node one loop.
        edge_dim: The features of each edge, if `edge_attr` is to take part in the scores.
        fill_value: A new loop's features: a number, a Tensor, or the name of a reduction over its node's other edges.
        bias: Gives `lin_l`, `lin_r` and the result a learned bias.
        share_weights: Makes `lin_r`, the targets' map, the same as `lin_l`, the sources'.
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
        share_weights: bool = False,
        residual: bool = False,
    ) -> None:
        options = concat, dropout, edge_dim, add_self_loops, fill_value
        super().__init__("GATv2Conv", in_channels, out_channels, heads, *options)
        (source, target), width = self._channels, self._width
        if share_weights and source != target:
            raise ValueError(f"GATv2Conv: share_weights needs the same in_channels on both sides, not {in_channels}")
        self._negative_slope, self._share_weights = float(negative_slope), bool(share_weights)
        self.lin_l = Linear(source, width, bias, use_glorot=True)
        if share_weights:
            # An assignment would rename the parameters.
            self.insert_child_to_cell("lin_r", self.lin_l)
        else:
            self.lin_r = Linear(target, width, bias, use_glorot=True)
        self.att = zeros(1, self.heads, self.out_channels)
        self.lin_edge = None if self.edge_dim is None else Linear(self.edge_dim, width, use_glorot=True)
        self.res = Linear(target, self._result_width, use_glorot=True) if residual else None
        self.bias = zeros(self._result_width) if bias else None
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Gives the parameters new initial values."""
        reset(self.lin_l, self.lin_r, self.lin_edge, self.res)
        fill_glorot(self.att)
        fill(self.bias, 0)
        self._reset_fill()

    def construct(
        self,
        x: Sides,
        edge_index: Tensor | Graph,
        edge_attr: Tensor | None = None,
        return_attention_weights: bool | None = None,
    ) -> Any:
        x_src, x_dst, graph = begin(self, x, edge_index, edge_attr)
        h_src = h_dst = by_head(self.lin_l(x_src), self.heads)
        if is_pair(x) or not self._share_weights:
            h_dst = by_head(self.lin_l(x_dst) if self._share_weights else self.lin_r(x_dst), self.heads)
        h_edge, dtype = None, h_src.dtype
        if self.lin_edge is not None and has_edge_attr(graph, edge_attr):
            features = sorted_features("GATv2Conv", graph, edge_attr, self.edge_dim, dtype, self.fill_value)
            h_edge = by_head(to_dtype(self.lin_edge(features), dtype), self.heads)
        att = ops.reshape(to_dtype(self.att, dtype), (self.heads, self.out_channels))
        given = h_src, h_dst, att, graph.indptr, graph.indices, self._negative_slope, h_edge
        out, weights = gatv2_attention_csr(
            *given, dropout_scale(self, graph, dtype), graph.sound_transposed, None, True
        )
        out = joined(out, self._concat)
        if self.res is not None:
            out = add(out, self.res(x_dst))
        return finish(add_bias(out, self.bias), x, graph, weights if return_attention_weights else None)
