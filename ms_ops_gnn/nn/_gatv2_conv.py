"""The dynamic graph attention layer of Brody, Alon and Yahav (2022)."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, nn

from ms_ops_gnn import gatv2_attention_csr
from ms_ops_gnn.nn import _attention
from ms_ops_gnn.nn._arguments import Features, sources_and_targets, to_size, to_sizes
from ms_ops_gnn.nn._attention import by_head
from ms_ops_gnn.nn._dense import add, add_bias, reshape, result, to_dtype, working
from ms_ops_gnn.nn._edge_features import Fill, sorted_features, to_fill
from ms_ops_gnn.nn._edges import edges_of
from ms_ops_gnn.nn._graph import Graph
from ms_ops_gnn.nn._linear import Linear, fill_glorot, fill_uniform, reset, zeros


class GATv2Conv(nn.Cell):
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
        super().__init__()
        source, target = self._channels = to_sizes("GATv2Conv", "in_channels", in_channels)
        out_channels, heads = to_size("GATv2Conv", "out_channels", out_channels), to_size("GATv2Conv", "heads", heads)
        if share_weights and source != target:
            raise ValueError(f"GATv2Conv: share_weights needs the same in_channels on both sides, not {in_channels}")
        self.in_channels, self.out_channels, self.heads = in_channels, out_channels, heads
        self._concat, self._negative_slope = bool(concat), float(negative_slope)
        self._add_self_loops, self._share_weights = bool(add_self_loops), bool(share_weights)
        self._dropout = _attention.to_dropout("GATv2Conv", dropout)
        self.edge_dim: Any = _attention.to_edge_dim("GATv2Conv", edge_dim)
        self._fill, width = to_fill("GATv2Conv", fill_value, self.edge_dim), heads * out_channels
        self.lin_l = Linear(source, width, bias, use_glorot=True)
        if share_weights:
            # An assignment would rename the parameters.
            self.insert_child_to_cell("lin_r", self.lin_l)
        else:
            self.lin_r = Linear(target, width, bias, use_glorot=True)
        self.att = zeros(1, heads, out_channels)
        self.lin_edge = None if self.edge_dim is None else Linear(self.edge_dim, width, use_glorot=True)
        self.res = Linear(target, width if concat else out_channels, use_glorot=True) if residual else None
        self.bias = zeros(width if concat else out_channels) if bias else None
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Gives the parameters new initial values."""
        reset(self.lin_l, self.lin_r, self.lin_edge, self.res)
        fill_glorot(self.att)
        fill_uniform(self.bias, 0)

    def construct(
        self,
        x: Features | tuple[Features, Features],
        edge_index: Tensor | Graph,
        edge_attr: Tensor | None = None,
        return_attention_weights: bool | None = None,
    ) -> Any:
        x_src, x_dst = sources_and_targets("GATv2Conv", x, self._channels, False)
        _attention.check_edge_dim("GATv2Conv", self.edge_dim, edge_attr)
        edges = edges_of("GATv2Conv", edge_index, x_src.shape[0], x_dst.shape[0], self._add_self_loops, edge_attr)
        rows, is_pair = working(x_src), isinstance(x, (tuple, list))
        own = working(x_dst) if is_pair else rows
        h_src = h_dst = by_head(working(self.lin_l(rows)), self.heads)
        if is_pair or not self._share_weights:
            h_dst = by_head(working(self.lin_l(own) if self._share_weights else self.lin_r(own)), self.heads)
        h_edge, dtype = None, h_src.dtype
        if self.lin_edge is not None and edges[5] is not None:
            features = sorted_features("GATv2Conv", edges, self.edge_dim, dtype, self._fill)
            h_edge = by_head(to_dtype(self.lin_edge(features), dtype), self.heads)
        att = reshape(to_dtype(self.att, dtype), (self.heads, self.out_channels))
        scale = _attention.dropout_scale(self._dropout, self.training, edges, h_src)
        out, weights = gatv2_attention_csr(
            h_src, h_dst, att, edges[0], edges[1], self._negative_slope, h_edge, scale, edges[3], None, True
        )
        out = _attention.joined(out, self._concat)
        if self.res is not None:
            out = add(out, working(self.res(own)))
        out = result(add_bias(out, self.bias), x_dst)
        return (out, _attention.listed_weights(edges, weights, x_dst.dtype)) if return_attention_weights else out
