"""The graph transformer layer of Shi et al. (2021)."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import Tensor, nn, ops

from ms_ops_gnn import _stock, dot_attention_csr, spmm_csr
from ms_ops_gnn.nn import _attention
from ms_ops_gnn.nn._arguments import Features, sources_and_targets, to_size, to_sizes
from ms_ops_gnn.nn._attention import by_head
from ms_ops_gnn.nn._dense import add, matmul, reshape, result, to_dtype, working
from ms_ops_gnn.nn._edge_features import sorted_features
from ms_ops_gnn.nn._edges import edges_of
from ms_ops_gnn.nn._graph import Graph
from ms_ops_gnn.nn._linear import Linear, reset

_PARTS = tuple(Tensor([part], ms.int32) for part in range(3))


def _gated(out: Tensor, skip: Tensor, weight: Tensor) -> Tensor:
    """Moves each row towards `skip` by sigmoid(weight @ [out, skip, out - skip]), with no cat or broadcast."""
    parts, count = reshape(to_dtype(weight, out.dtype), (3, out.shape[1])), out.shape[0]
    of_out, of_skip, of_both = (
        _stock.take(parts, _PARTS[0]),
        _stock.take(parts, _PARTS[1]),
        _stock.take(parts, _PARTS[2]),
    )
    gate = ops.sigmoid(ops.add(matmul(out, ops.add(of_out, of_both)), matmul(skip, ops.sub(of_skip, of_both))))
    gap, diagonal = ops.sub(skip, out), (_stock.arange(0, count + 1), _stock.arange(0, count))
    return ops.add(out, spmm_csr(gap, diagonal[0], diagonal[1], reshape(to_dtype(gate, gap.dtype), (count,))))


class TransformerConv(nn.Cell):
    """Scaled dot-product attention over each node's neighbours, called as `conv(x, edge_index, edge_attr=None)`.

    `x` may be a pair. With `return_attention_weights=True`, the result is `(out, (edge_index, weights))`.

    Args:
        in_channels: Features of each input node, or of (sources, targets).
        out_channels: Features of each head.
        heads: The number of heads.
        concat: Joins the heads into `heads * out_channels` features. Otherwise they are averaged.
        beta: Mixes the result with `lin_skip` of the target's own features by a learned gate, instead of adding them.
        dropout: The chance that an attention coefficient is dropped, in training mode (`set_train()`).
        edge_dim: The features of each edge, a map of which is added to its key and to its value.
        bias: Gives the maps of the nodes' features a bias.
        root_weight: Whether `lin_skip` is used.
    """

    def __init__(
        self,
        in_channels: int | tuple[int, int],
        out_channels: int,
        heads: int = 1,
        concat: bool = True,
        beta: bool = False,
        dropout: float = 0.0,
        edge_dim: int | None = None,
        bias: bool = True,
        root_weight: bool = True,
    ) -> None:
        super().__init__()
        caller = "TransformerConv"
        source, target = self._channels = to_sizes(caller, "in_channels", in_channels)
        out_channels, heads = to_size(caller, "out_channels", out_channels), to_size(caller, "heads", heads)
        self.in_channels, self.out_channels, self.heads = in_channels, out_channels, heads
        self._concat, self._root_weight = bool(concat), bool(root_weight)
        self._dropout = _attention.to_dropout(caller, dropout)
        self.edge_dim: Any = _attention.to_edge_dim(caller, edge_dim)
        width = heads * out_channels
        self.lin_key = Linear(source, width, bias)
        self.lin_query = Linear(target, width, bias)
        self.lin_value = Linear(source, width, bias)
        self.lin_edge = None if self.edge_dim is None else Linear(self.edge_dim, width)
        self.lin_skip = Linear(target, width if concat else out_channels, bias)
        self.lin_beta = Linear(3 * (width if concat else out_channels), 1) if beta and root_weight else None
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Gives the parameters new initial values."""
        reset(self.lin_key, self.lin_query, self.lin_value, self.lin_edge, self.lin_skip, self.lin_beta)

    def construct(
        self,
        x: Features | tuple[Features, Features],
        edge_index: Tensor | Graph,
        edge_attr: Tensor | None = None,
        return_attention_weights: bool | None = None,
    ) -> Any:
        x_src, x_dst = sources_and_targets("TransformerConv", x, self._channels, False)
        _attention.check_edge_dim("TransformerConv", self.edge_dim, edge_attr)
        edges = edges_of("TransformerConv", edge_index, x_src.shape[0], x_dst.shape[0], False, edge_attr)
        rows = working(x_src)
        own = working(x_dst) if isinstance(x, (tuple, list)) else rows
        query = by_head(working(self.lin_query(own)), self.heads)
        key = by_head(working(self.lin_key(rows)), self.heads)
        value, h_edge = by_head(working(self.lin_value(rows)), self.heads), None
        if self.lin_edge is not None:
            features = sorted_features("TransformerConv", edges, self.edge_dim, value.dtype)
            h_edge = by_head(to_dtype(self.lin_edge(features), value.dtype), self.heads)
        given = (query, key, value, edges[0], edges[1], h_edge, h_edge)
        scale = _attention.dropout_scale(self._dropout, self.training, edges, value)
        out, weights = dot_attention_csr(*given, scale, edges[3], None, True)
        if return_attention_weights and scale is not None:  # PyG's are those from before the dropout
            weights = dot_attention_csr(*given, None, edges[3], None, True)[1]
        out = _attention.joined(out, self._concat)
        if self._root_weight:
            skip = to_dtype(self.lin_skip(own), out.dtype)
            out = add(out, skip) if self.lin_beta is None else _gated(out, skip, self.lin_beta.weight)
        out = result(out, x_dst)
        return (out, _attention.listed_weights(edges, weights, x_dst.dtype)) if return_attention_weights else out
