"""The graph convolution of Kipf and Welling (2017)."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import Tensor

from ms_ops_gnn._tensors._compiling import is_compiling
from ms_ops_gnn._tensors._dtypes import to_dtype
from ms_ops_gnn._tensors._shapes import differ
from ms_ops_gnn.nn._arguments import to_size
from ms_ops_gnn.nn._dense import aggregate
from ms_ops_gnn.nn._graph import Graph, as_weighted_graph, is_graph, may_be_learned
from ms_ops_gnn.nn._layer import Features, Layer, enter, is_pair, leave
from ms_ops_gnn.nn._linear import Linear, fill, zeros
from ms_ops_gnn.nn._weights import loop_weight, weight_dtype


def _remember(layer: GCNConv, edge_index: Tensor, nodes: int, edge_weight: Tensor | None, dtype: Any) -> bool:
    """Fills the cache if it is empty, and says whether it has these weights. A learned one is never kept."""
    if may_be_learned(edge_weight):
        return False
    if layer._cache is None:
        # A Graph normalises in float32, and leaves float64 to the layer.
        options = layer._loop_weight != 0, dtype == ms.float32, layer._loop_weight == 2
        layer._cache = Graph(edge_index, nodes, edge_weight, *options)
    return layer._cache.edge_weight is edge_weight


def _cached(layer: GCNConv, edge_index: Tensor, nodes: int, edge_weight: Tensor | None, dtype: Any) -> tuple[Any, Any]:
    """What to use for `edge_index` and `edge_weight`."""
    if is_compiling():
        is_kept = edge_weight is None and layer._cache is not None and layer._cache.edge_weight is None
    else:
        is_kept = _remember(layer, edge_index, nodes, edge_weight, dtype)
    if is_kept and differ(layer._cache.num_targets, nodes):
        raise ValueError(
            f"GCNConv: cached=True keeps a graph of {layer._cache.num_targets} nodes, but x has {nodes}. "
            "Use cached=False for graphs that change"
        )
    return (layer._cache, None) if is_kept else (edge_index, edge_weight)


class GCNConv(Layer):
    """`D^-1/2 (A + I) D^-1/2 X W^T + b`, called as `conv(x, edge_index, edge_weight=None)`.

    `x` is `[N, F]`, or `[..., N, F]` for a batch of signals on one graph.

    Args:
        in_channels: Features of each input node.
        out_channels: Features of each output node.
        improved: Uses `A + 2I`.
        cached: Keeps the first `edge_index` of an eager call, sorted and normalised, and uses it in later calls.
            A call with a Graph, or with other edge weights, uses what it is given.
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
        fill(self.bias, 0)
        self._cache: Any = None

    def construct(self, x: Features, edge_index: Tensor | Graph, edge_weight: Tensor | None = None) -> Tensor:
        if is_pair(x):
            raise TypeError("GCNConv: x must be a Tensor or a CSRTensor, not a pair")
        rows, _ = enter("GCNConv", x, (self.in_channels, self.in_channels), batches=True, sparse=True)
        nodes, dtype, h = x.shape[-2], weight_dtype(x.dtype), self.lin(rows)
        if self._cached and not is_graph(edge_index):
            edge_index, edge_weight = _cached(self, edge_index, nodes, edge_weight, dtype)
        graph = as_weighted_graph("GCNConv", edge_index, nodes, edge_weight, self._loop_weight, self._normalize, dtype)
        weight = None if graph.sorted_weight is None else to_dtype(graph.sorted_weight, h.dtype)
        return leave(aggregate(h, graph, graph.weighted_transposed, "sum", weight, None, self.bias), x)
