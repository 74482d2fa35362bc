"""The graph convolution of Kipf and Welling (2017)."""

from __future__ import annotations

from mindspore import Tensor, nn

from ms_ops_gnn import csr_transpose, spmm_csr
from ms_ops_gnn._compiling import is_compiling
from ms_ops_gnn.nn._arguments import Features, check_features, to_size
from ms_ops_gnn.nn._dense import add_bias, as_rows, by_node, flat, result, to_dtype, working
from ms_ops_gnn.nn._edges import WeightedEdges, weighted_edges_of
from ms_ops_gnn.nn._graph import Graph
from ms_ops_gnn.nn._linear import Linear, fill_uniform, zeros
from ms_ops_gnn.nn._weights import loop_weight, weight_dtype


class GCNConv(nn.Cell):
    """`D^-1/2 (A + I) D^-1/2 X W^T + b`, called as `conv(x, edge_index, edge_weight=None)`.

    `x` is `[N, F]`, or `[..., N, F]` for a batch of signals on one graph.

    Args:
        in_channels: Features of each input node.
        out_channels: Features of each output node.
        improved: Uses `A + 2I`.
        cached: Keeps the normalised graph of the first eager call, and uses it whatever graph later calls give.
        add_self_loops: Gives each node one loop. The default is `normalize`.
        normalize: Applies the symmetric normalisation. Without it, edge weights are used as they are.
        bias: Adds a learned bias.
    """

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        improved: bool = False,
        cached: bool = False,
        add_self_loops: bool | None = None,
        normalize: bool = True,
        bias: bool = True,
    ) -> None:
        super().__init__()
        if add_self_loops and not normalize:
            raise ValueError("GCNConv: add_self_loops=True needs normalize=True")
        self.in_channels = to_size("GCNConv", "in_channels", in_channels)
        self.out_channels = to_size("GCNConv", "out_channels", out_channels)
        self._loop_weight = loop_weight(normalize if add_self_loops is None else add_self_loops, improved)
        self._normalize, self._cached = bool(normalize), bool(cached and normalize)
        self.lin = Linear(self.in_channels, self.out_channels, use_glorot=True)
        self.bias = zeros(self.out_channels) if bias else None
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Gives the parameters new initial values, and empties the cache."""
        self.lin.reset_parameters()
        fill_uniform(self.bias, 0)
        self._cache: WeightedEdges | None = None

    def construct(self, x: Features, edge_index: Tensor | Graph, edge_weight: Tensor | None = None) -> Tensor:
        check_features("GCNConv", x, self.in_channels, True)
        nodes, rows = x.shape[-2], working(self.lin(as_rows(working(x))))
        if self._cache is None:
            indptr, indices, weight, transposed = weighted_edges_of(
                "GCNConv", edge_index, nodes, edge_weight, self._loop_weight, self._normalize, weight_dtype(x.dtype)
            )
            if self._cached and not is_compiling():
                self._cache = indptr, indices, weight, csr_transpose(indptr, indices, nodes)
        else:
            indptr, indices, weight, transposed = self._cache
            if indptr.shape[0] - 1 != nodes:
                raise ValueError(
                    f"GCNConv: cached=True keeps a graph of {indptr.shape[0] - 1} nodes, but x has {nodes}. "
                    "Use cached=False for graphs that change"
                )
        weight = None if weight is None else to_dtype(weight, rows.dtype)
        out = spmm_csr(by_node(rows, x.shape), indptr, indices, weight, transposed=transposed)
        return result(add_bias(flat(out), self.bias), x)
