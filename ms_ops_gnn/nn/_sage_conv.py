"""The GraphSAGE layer of Hamilton, Ying and Leskovec (2017)."""

from __future__ import annotations

from mindspore import CSRTensor, Tensor, ops

from ms_ops_gnn import sddmm_csr, spmm_csr
from ms_ops_gnn._tensors import _stock
from ms_ops_gnn._tensors._dtypes import to_dtype, working
from ms_ops_gnn.nn._arguments import to_aggr, to_size, to_sizes
from ms_ops_gnn.nn._dense import add, aggregate
from ms_ops_gnn.nn._graph import Graph, as_graph
from ms_ops_gnn.nn._layer import Layer, Sides, enter, leave
from ms_ops_gnn.nn._linear import Linear, reset
from ms_ops_gnn.nn._modes import uncast
from ms_ops_gnn.nn._weights import weight_dtype

_SHORTEST = 1e-12


def _unit_rows(rows: Tensor) -> Tensor:
    """Divides each row by its length, or by _SHORTEST if that is more, which float16 could not hold."""
    if rows.ndim == 3:
        return ops.reshape(_unit_rows(ops.reshape(rows, (rows.shape[0] * rows.shape[1], rows.shape[2]))), rows.shape)
    wide, count = to_dtype(rows, weight_dtype(rows.dtype)), rows.shape[0]
    diagonal = _stock.arange(0, count + 1), _stock.arange(0, count)
    squares, ones = sddmm_csr(wide, wide, *diagonal), ops.ones((count,), wide.dtype)
    is_short = ops.less(squares, ones * _SHORTEST**2)
    scale = ops.select(is_short, ones / _SHORTEST, _stock.rsqrt(ops.select(is_short, ones, squares)))
    return to_dtype(spmm_csr(wide, *diagonal, scale), rows.dtype)


class SAGEConv(Layer):
    """`lin_l(aggr(neighbours)) + lin_r(x)`, called as `conv(x, edge_index)` or `conv((x_src, x_dst), edge_index)`.

    Features are `[N, F]`, or `[..., N, F]` for a batch of signals on one graph.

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
        source, target = self._channels = to_sizes("SAGEConv", "in_channels", in_channels)
        self.in_channels, self.out_channels = in_channels, to_size("SAGEConv", "out_channels", out_channels)
        self._aggr, self._is_linear = to_aggr("SAGEConv", aggr), aggr not in ("min", "max")
        self._normalize = bool(normalize)
        self.lin = Linear(source, source, bias=True) if project else None
        self.lin_l = Linear(source, self.out_channels, bias)
        self.lin_r = Linear(target, self.out_channels) if root_weight else None
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Gives the parameters new initial values."""
        reset(self.lin, self.lin_l, self.lin_r)

    def construct(self, x: Sides, edge_index: Tensor | Graph) -> Tensor:
        x_src, x_dst = enter("SAGEConv", x, self._channels, batches=True, sparse=True)
        graph = as_graph("SAGEConv", edge_index, x_src.shape[0], x_dst.shape[0])
        if self.lin is not None:
            x_src = ops.relu(self.lin(x_src))
        if isinstance(x_src, CSRTensor) and not self._is_linear:
            raise TypeError(f"SAGEConv: aggr='{self._aggr}' needs dense features, not a CSRTensor")
        # A linear map commutes with a sum or a mean, so aggregate on whichever side is narrower.
        maps_first = self._is_linear and (isinstance(x_src, CSRTensor) or self.out_channels < self._channels[0])
        own = None if self.lin_r is None else self.lin_r(x_dst)
        if maps_first:
            messages = self.lin_l.product(x_src)
            out = working(aggregate(messages, graph, graph.sound_transposed, self._aggr, None, own, self.lin_l.bias))
        else:
            out = self.lin_l(spmm_csr(x_src, graph.indptr, graph.indices, None, self._aggr, graph.sound_transposed))
            out = out if own is None else add(out, own)
        return leave(uncast(_unit_rows, out) if self._normalize else out, x)
