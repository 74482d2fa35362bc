"""The graph transformer layer of Shi et al. (2021)."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import Tensor, ops

from ms_ops_gnn import dot_attention_csr, spmm_csr
from ms_ops_gnn._tensors import _stock
from ms_ops_gnn._tensors._dtypes import to_dtype
from ms_ops_gnn.nn._attention import Attention, begin, by_head, dropout_scale, finish, joined
from ms_ops_gnn.nn._dense import add, matmul
from ms_ops_gnn.nn._edge_features import sorted_features
from ms_ops_gnn.nn._graph import Graph
from ms_ops_gnn.nn._layer import Sides
from ms_ops_gnn.nn._linear import Linear, reset

_PARTS = tuple(Tensor([part], ms.int32) for part in range(3))


def _gated(out: Tensor, skip: Tensor, weight: Tensor) -> Tensor:
    """Moves each row towards `skip` by sigmoid(weight @ [out, skip, out - skip]), with no cat or broadcast."""
    parts, count = ops.reshape(to_dtype(weight, out.dtype), (3, out.shape[1])), out.shape[0]
    of_out, of_skip, of_both = (
        _stock.take(parts, _PARTS[0]),
        _stock.take(parts, _PARTS[1]),
        _stock.take(parts, _PARTS[2]),
    )
    gate = ops.sigmoid(ops.add(matmul(out, ops.add(of_out, of_both)), matmul(skip, ops.sub(of_skip, of_both))))
    gap, diagonal = ops.sub(skip, out), (_stock.arange(0, count + 1), _stock.arange(0, count))
    return ops.add(out, spmm_csr(gap, diagonal[0], diagonal[1], ops.reshape(to_dtype(gate, gap.dtype), (count,))))


class TransformerConv(Attention):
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
        super().__init__("TransformerConv", in_channels, out_channels, heads, concat, dropout, edge_dim)
        (source, target), width, self._root_weight = self._channels, self._width, bool(root_weight)
        self.lin_key = Linear(source, width, bias)
        self.lin_query = Linear(target, width, bias)
        self.lin_value = Linear(source, width, bias)
        self.lin_edge = None if self.edge_dim is None else Linear(self.edge_dim, width)
        self.lin_skip = Linear(target, self._result_width, bias)
        self.lin_beta = Linear(3 * (self._result_width), 1) if beta and root_weight else None
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Gives the parameters new initial values."""
        reset(self.lin_key, self.lin_query, self.lin_value, self.lin_edge, self.lin_skip, self.lin_beta)

    def construct(
        self,
        x: Sides,
        edge_index: Tensor | Graph,
        edge_attr: Tensor | None = None,
        return_attention_weights: bool | None = None,
    ) -> Any:
        x_src, x_dst, graph = begin(self, x, edge_index, edge_attr)
        query, key = by_head(self.lin_query(x_dst), self.heads), by_head(self.lin_key(x_src), self.heads)
        value, h_edge = by_head(self.lin_value(x_src), self.heads), None
        if self.lin_edge is not None:
            features = sorted_features("TransformerConv", graph, edge_attr, self.edge_dim, value.dtype)
            h_edge = by_head(to_dtype(self.lin_edge(features), value.dtype), self.heads)
        given = query, key, value, graph.indptr, graph.indices, h_edge, h_edge
        scale = dropout_scale(self, graph, value.dtype)
        out, weights = dot_attention_csr(*given, scale, graph.sound_transposed, None, True)
        if return_attention_weights and scale is not None:  # PyG's are those from before the dropout
            weights = dot_attention_csr(*given, None, graph.sound_transposed, None, True)[1]
        out = joined(out, self._concat)
        if self._root_weight:
            skip = to_dtype(self.lin_skip(x_dst), out.dtype)
            out = add(out, skip) if self.lin_beta is None else _gated(out, skip, self.lin_beta.weight)
        return finish(out, x, graph, weights if return_attention_weights else None)
