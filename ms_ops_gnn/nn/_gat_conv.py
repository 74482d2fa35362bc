"""The graph attention layer of Velickovic et al. (2018)."""

from __future__ import annotations

import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

from ms_ops_gnn import _stock, gat_attention_csr, segment_mean_csr
from ms_ops_gnn.nn._arguments import Features, sources_and_targets, to_size, to_sizes
from ms_ops_gnn.nn._dense import add_bias, matmul, reshape, result, to_dtype, working
from ms_ops_gnn.nn._edges import edges_of
from ms_ops_gnn.nn._graph import Graph
from ms_ops_gnn.nn._linear import Linear, fill_glorot, fill_uniform, reset, zeros


def _scores(x: Tensor, att: Tensor, features_of_head: Tensor) -> Tensor:
    """Each head's dot product, as one block-diagonal product: a broadcast and a sum cost far more on CPU."""
    heads, width = features_of_head.shape
    repeated = _stock.take(reshape(to_dtype(att, x.dtype), (1, width)), ops.zeros((heads,), ms.int32))
    return matmul(x, to_dtype(features_of_head, x.dtype) * repeated)


def _joined(out: Tensor, concat: bool) -> Tensor:
    targets, heads, width = out.shape
    if concat or heads == 1:
        return reshape(out, (targets, heads * width))
    return segment_mean_csr(reshape(out, (targets * heads, width)), _stock.arange(0, targets + 1) * heads)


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
        source, target = self._channels = to_sizes("GATConv", "in_channels", in_channels)
        out_channels, heads = to_size("GATConv", "out_channels", out_channels), to_size("GATConv", "heads", heads)
        if not 0 <= dropout < 1:
            raise ValueError(f"GATConv: dropout must be at least 0 and below 1, not {dropout}")
        self.in_channels, self.out_channels, self.heads = in_channels, out_channels, heads
        self._concat, self._negative_slope = bool(concat), float(negative_slope)
        self._add_self_loops = bool(add_self_loops)
        self._dropout = nn.Dropout(p=float(dropout)) if dropout else None
        width, shared = heads * out_channels, not isinstance(in_channels, (tuple, list))
        self.lin = Linear(source, width, use_glorot=True) if shared else None
        self.lin_src = None if shared else Linear(source, width, use_glorot=True)
        self.lin_dst = None if shared else Linear(target, width, use_glorot=True)
        self.att_src, self.att_dst = zeros(1, heads, out_channels), zeros(1, heads, out_channels)
        self.res = Linear(target, width if concat else out_channels, use_glorot=True) if residual else None
        self.bias = zeros(width if concat else out_channels) if bias else None
        self._features_of_head = Tensor(np.repeat(np.eye(heads, dtype=np.float32), out_channels, axis=1))
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Gives the parameters new initial values."""
        reset(self.lin, self.lin_src, self.lin_dst)
        fill_glorot(self.att_src)
        fill_glorot(self.att_dst)
        reset(self.res)
        fill_uniform(self.bias, 0)

    def construct(self, x: Features | tuple[Features, Features], edge_index: Tensor | Graph) -> Tensor:
        x_src, x_dst = sources_and_targets("GATConv", x, self._channels, False)
        sources, targets, is_pair = x_src.shape[0], x_dst.shape[0], isinstance(x, (tuple, list))
        indptr, indices, _, transposed = edges_of("GATConv", edge_index, sources, targets, self._add_self_loops)[:4]
        rows = working(x_src)
        own = working(x_dst) if is_pair else rows
        if self.lin is not None:
            h_src = working(self.lin(rows))
            h_dst = working(self.lin(own)) if is_pair else h_src
        elif self.lin_src is not None and self.lin_dst is not None:
            h_src, h_dst = working(self.lin_src(rows)), working(self.lin_dst(own))
        values, scale = reshape(h_src, (sources, self.heads, self.out_channels)), None
        if self._dropout is not None and self.training:
            scale = _stock.dropout_scale(self._dropout, (indices.shape[0], self.heads), values.dtype)
            scale = to_dtype(scale, values.dtype)
        # ms.amp may have cast either side.
        score_src = to_dtype(_scores(h_src, self.att_src, self._features_of_head), values.dtype)
        score_dst = to_dtype(_scores(h_dst, self.att_dst, self._features_of_head), values.dtype)
        out = gat_attention_csr(values, score_src, score_dst, indptr, indices, self._negative_slope, scale, transposed)
        out = _joined(out, self._concat)
        if self.res is not None:
            out = ops.add(out, working(self.res(own)))
        return result(add_bias(out, self.bias), x_dst)
