"""The graph attention layer of Velickovic et al. (2018)."""

from __future__ import annotations

import numpy as np
from mindspore import Tensor, nn, ops

from ms_ops_gnn import gat_attention_csr
from ms_ops_gnn.nn._graph import Graph, edges_of, loop_weight
from ms_ops_gnn.nn._linear import Features, Linear, add_bias, check_sizes, glorot, sources_and_targets, zeros


class GATConv(nn.Cell):
    """Attention over each node's neighbours, called as `conv(x, edge_index)` or `conv((x_src, x_dst), edge_index)`.

    Args:
        in_channels: Features of each input node, or of (sources, targets), which then get a linear map each.
        out_channels: Features of each head.
        heads: The number of heads.
        concat: Joins the heads into `heads * out_channels` features. Otherwise they are averaged.
        negative_slope: That of the leaky ReLU on the scores.
        dropout: The chance that an attention coefficient is dropped, in training mode (`set_train()`).
        add_self_loops: Gives each node one loop.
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
        *,
        bias: bool = True,
        residual: bool = False,
    ) -> None:
        super().__init__()
        source, target = in_channels if isinstance(in_channels, (tuple, list)) else (in_channels, in_channels)
        check_sizes("GATConv", in_channels=min(source, target), out_channels=out_channels, heads=heads)
        if not 0 <= dropout < 1:
            raise ValueError(f"GATConv: dropout must be at least 0 and below 1, not {dropout}")
        self.in_channels, self.out_channels, self.heads = in_channels, out_channels, heads
        self._channels, self._concat, self._negative_slope = (source, target), concat, float(negative_slope)
        self._loop_weight = loop_weight(add_self_loops, improved=False)
        self._dropout = nn.Dropout(p=float(dropout)) if dropout else None
        width, shared = heads * out_channels, not isinstance(in_channels, (tuple, list))
        self.lin = Linear(source, width, use_glorot=True) if shared else None
        self.lin_src = None if shared else Linear(source, width, use_glorot=True)
        self.lin_dst = None if shared else Linear(target, width, use_glorot=True)
        self.att_src, self.att_dst = glorot(1, heads, out_channels), glorot(1, heads, out_channels)
        self.res = Linear(target, width if concat else out_channels, use_glorot=True) if residual else None
        self.bias = zeros(width if concat else out_channels) if bias else None
        self._head_of_feature = Tensor(np.repeat(np.eye(heads, dtype=np.float32), out_channels, axis=0))
        self._matmul = ops.MatMul()

    def _scores(self, x: Tensor, att: Tensor) -> Tensor:
        """Each head's dot product, as one block-diagonal product: a broadcast and a sum cost far more on CPU."""
        return self._matmul(x, ops.mul(ops.cast(self._head_of_feature, att.dtype), att.reshape(-1, 1)))

    def construct(self, x: Features | tuple[Features, Features], edge_index: Tensor | Graph) -> Tensor:
        x_src, x_dst = sources_and_targets("GATConv", x, self._channels)
        sources, targets = x_src.shape[0], x_dst.shape[0]
        indptr, indices, _, transposed = edges_of("GATConv", edge_index, sources, targets, None, self._loop_weight)
        if self.lin is not None:
            h_src = self.lin(x_src)
            h_dst = self.lin(x_dst) if isinstance(x, tuple) else h_src
        elif self.lin_src is not None and self.lin_dst is not None:
            h_src, h_dst = self.lin_src(x_src), self.lin_dst(x_dst)
        scale = None
        if self._dropout is not None and self.training:
            scale = self._dropout(ops.ones((indices.shape[0], self.heads), h_src.dtype))
        values = h_src.reshape(sources, self.heads, self.out_channels)
        score_src, score_dst = self._scores(h_src, self.att_src), self._scores(h_dst, self.att_dst)
        out = gat_attention_csr(values, score_src, score_dst, indptr, indices, self._negative_slope, scale, transposed)
        out = out.reshape(targets, self.heads * self.out_channels) if self._concat or self.heads == 1 else out.mean(1)
        if self.res is not None:
            out = ops.add(out, self.res(x_dst))
        return add_bias(out, self.bias)
