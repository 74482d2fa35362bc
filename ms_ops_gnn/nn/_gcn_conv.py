"""The graph convolution of Kipf and Welling (2017)."""

from __future__ import annotations

from mindspore import Tensor, nn, ops

from ms_ops_gnn import csr_transpose, spmm_csr
from ms_ops_gnn.nn._edges import Edges, normalized
from ms_ops_gnn.nn._graph import Graph, edges_of, loop_weight
from ms_ops_gnn.nn._linear import Features, Linear, add_bias, check_features, check_sizes, zeros


@ops.constexpr(check=False)
def _is_compiling(tensor: Tensor | None) -> bool:
    """The compiler passes None for a tensor whose value it does not know."""
    return tensor is None


class GCNConv(nn.Cell):
    """`D^-1/2 (A + I) D^-1/2 X W^T + b`, called as `conv(x, edge_index, edge_weight=None)`.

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
        check_sizes("GCNConv", in_channels=in_channels, out_channels=out_channels)
        if add_self_loops and not normalize:
            raise ValueError("GCNConv: add_self_loops=True needs normalize=True")
        self.in_channels, self.out_channels = in_channels, out_channels
        self._loop_weight = loop_weight(normalize if add_self_loops is None else add_self_loops, improved)
        self._normalize, self._cached = normalize, cached and normalize
        self._cache: Edges | None = None
        self.lin = Linear(in_channels, out_channels, use_glorot=True)
        self.bias = zeros(out_channels) if bias else None

    def _edges(self, graph: Tensor | Graph, nodes: int, weight: Tensor | None) -> Edges:
        edges = edges_of("GCNConv", graph, nodes, nodes, weight, self._loop_weight)
        if not self._normalize:
            return edges
        if isinstance(graph, Graph):
            if graph._loop_weight != self._loop_weight and (graph._normalized or graph._loop_weight != 0):
                raise ValueError("GCNConv: the Graph was built with another add_self_loops or improved than this layer")
            if graph._normalized:
                return edges
        return normalized(edges)

    def construct(self, x: Features, edge_index: Tensor | Graph, edge_weight: Tensor | None = None) -> Tensor:
        check_features("GCNConv", x, self.in_channels)
        x = self.lin(x)
        if self._cache is None:
            indptr, indices, weight, transposed = self._edges(edge_index, x.shape[0], edge_weight)
            if self._cached and not _is_compiling(x):
                self._cache = indptr, indices, weight, csr_transpose(indptr, indices, x.shape[0])
        else:
            indptr, indices, weight, transposed = self._cache
        if weight is not None and weight.dtype != x.dtype:
            weight = ops.cast(weight, x.dtype)
        return add_bias(spmm_csr(x, indptr, indices, weight, transposed=transposed), self.bias)
