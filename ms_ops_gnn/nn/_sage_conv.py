"""The GraphSAGE layer of Hamilton, Ying and Leskovec (2017)."""

from __future__ import annotations

from mindspore import CSRTensor, Tensor, float32, float64, nn, ops

from ms_ops_gnn import spmm_csr
from ms_ops_gnn.nn._graph import Graph, edges_of
from ms_ops_gnn.nn._linear import Features, Linear, add_bias, check_sizes, sources_and_targets


class SAGEConv(nn.Cell):
    """`lin_l(aggr(neighbours)) + lin_r(x)`, called as `conv(x, edge_index)` or `conv((x_src, x_dst), edge_index)`.

    Args:
        in_channels: Features of each input node, or of (sources, targets).
        out_channels: Features of each output node.
        aggr: "mean", "sum" (or "add"), "min" or "max".
        normalize: Scales each output row to unit length.
        root_weight: Adds `lin_r` of the target's own features.
        project: Passes the neighbours through a linear map and a ReLU first.
        bias: Gives `lin_l` a bias.
    """

    def __init__(
        self,
        in_channels: int | tuple[int, int],
        out_channels: int,
        aggr: str = "mean",
        normalize: bool = False,
        root_weight: bool = True,
        project: bool = False,
        bias: bool = True,
    ) -> None:
        super().__init__()
        source, target = in_channels if isinstance(in_channels, (tuple, list)) else (in_channels, in_channels)
        check_sizes("SAGEConv", in_channels=min(source, target), out_channels=out_channels)
        if aggr not in ("mean", "sum", "add", "min", "max"):
            raise ValueError(f"SAGEConv: aggr must be 'mean', 'sum', 'add', 'min' or 'max', not {aggr!r}")
        self.in_channels, self.out_channels = in_channels, out_channels
        self._channels, self._aggr, self._normalize = (source, target), aggr, normalize
        self._is_linear = aggr not in ("min", "max")
        self.lin = Linear(source, source, bias=True) if project else None
        self.lin_l = Linear(source, out_channels, bias)
        self.lin_r = Linear(target, out_channels) if root_weight else None

    def construct(self, x: Features | tuple[Features, Features], edge_index: Tensor | Graph) -> Tensor:
        x_src, x_dst = sources_and_targets("SAGEConv", x, self._channels)
        indptr, indices, _, transposed = edges_of("SAGEConv", edge_index, x_src.shape[0], x_dst.shape[0])
        if self.lin is not None:
            x_src = ops.relu(self.lin(x_src))
        is_sparse = isinstance(x_src, CSRTensor)
        if self._is_linear and (is_sparse or self.out_channels < self._channels[0]):
            # A linear map commutes with a sum or a mean, so aggregate on whichever side is narrower.
            out = spmm_csr(self.lin_l.product(x_src), indptr, indices, None, self._aggr, transposed)
            out = add_bias(out, self.lin_l.bias)
        elif is_sparse:
            raise TypeError(f"SAGEConv: aggr='{self._aggr}' needs dense features, not a CSRTensor")
        else:
            out = self.lin_l(spmm_csr(x_src, indptr, indices, None, self._aggr, transposed))
        if self.lin_r is not None:
            out = ops.add(out, self.lin_r(x_dst))
        if self._normalize:
            # The floor is under the root, so that a zero row has a finite gradient; float16 could not hold it.
            wide = out if out.dtype == float64 else ops.cast(out, float32)
            out = ops.cast(wide * ops.rsqrt(ops.maximum(ops.square(wide).sum(-1, keepdims=True), 1e-24)), out.dtype)
        return out
