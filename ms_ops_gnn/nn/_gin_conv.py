"""The graph isomorphism layer of Xu et al. (2019), and that of Hu et al. (2020) with edge features."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import Parameter, Tensor, ops

from ms_ops_gnn import spmm_csr
from ms_ops_gnn._functions.arguments import to_enum
from ms_ops_gnn._functions.products import by_row, csr_edges
from ms_ops_gnn._tensors import _stock
from ms_ops_gnn._tensors._dtypes import to_dtype
from ms_ops_gnn._tensors._shapes import differ
from ms_ops_gnn.nn import _networks
from ms_ops_gnn.nn._arguments import to_aggr, to_size
from ms_ops_gnn.nn._dense import add, add_bias, aggregate, fuses, matmul
from ms_ops_gnn.nn._edge_features import edge_matrix, refuse_loops, sorted_features
from ms_ops_gnn.nn._graph import Graph, as_graph
from ms_ops_gnn.nn._layer import Layer, Sides, enter, is_pair, leave
from ms_ops_gnn.nn._linear import Linear, fill, reset


class _Isomorphism(Layer):
    def __init__(self, caller: str, network: Any, eps: float, train_eps: bool, aggr: str) -> None:
        super().__init__()
        _networks.check_network(caller, network)
        self.nn, self.initial_eps, self._aggr, self._caller = network, float(eps), to_aggr(caller, aggr), caller
        self.eps = Parameter(Tensor([self.initial_eps], ms.float32), requires_grad=bool(train_eps))
        self._probe, self._one = _networks.Probe(self), Tensor([1], ms.float32)

    def reset_parameters(self) -> None:
        """Gives `eps` and the parameters of `nn` their initial values."""
        _networks.reset_network(self._caller, self.nn)
        fill(self.eps, self.initial_eps)


def _run(layer: _Isomorphism, graph: Any, rows: Tensor, done: int) -> Tensor:
    """Runs the network, but for its first `done` Cells."""
    (plan, has_norm), count = layer._probe.plan, rows.shape[0]
    if has_norm:
        _networks.require_node_mask(layer._caller, graph)
    plan = _networks.skipping(plan, done) if done else plan
    out = _networks.run_network(layer._caller, layer.nn, plan, _networks.at_least_one(rows), graph.node_mask, count)
    return _stock.narrow(out, 0, count) if _networks.may_be_empty(rows) else out


def _update(layer: _Isomorphism, graph: Any, messages: Tensor, x_dst: Tensor, x: Sides) -> Tensor:
    share = add(to_dtype(layer.eps, x_dst.dtype), to_dtype(layer._one, x_dst.dtype))
    return _run(layer, graph, leave(add(messages, ops.mul(x_dst, share)), x), 0)


def _fused(layer: _Isomorphism, graph: Any, rows: Tensor, x: Tensor) -> Tensor:
    """A linear map commutes with a sum or a mean, so one that narrows the rows goes first."""
    plan, transposed = layer._probe.plan[0], graph.sound_transposed
    dense = _networks.first_dense(layer.nn, plan)
    if dense is None or not _networks.maps_on_own_kernels(dense, x) or dense.out_channels >= dense.in_channels:
        return _run(
            layer, graph, leave(aggregate(rows, graph, transposed, layer._aggr, None, None, None, layer.eps), x), 0
        )
    relu = _networks.ends_in_relu(dense, plan, 0)
    out = aggregate(matmul(rows, dense.weight), graph, transposed, layer._aggr, None, None, dense.bias, layer.eps, relu)
    return _run(layer, graph, out if dense.activation is None else dense.activation(out), 2 if relu else 1)


class GINConv(_Isomorphism):
    """`nn((1 + eps) * x + aggr(neighbours))`, called as `conv(x, edge_index)`. `x` may be a pair.

    Args:
        nn: A Cell or a function, from [N, features] to [N, anything].
        eps: The initial value of `eps`.
        train_eps: Whether `eps` is learned.
        aggr: "add" (or "sum"), "mean", "min" or "max".
    """

    def __init__(self, nn: Any, eps: float = 0.0, train_eps: bool = False, *, aggr: str = "add") -> None:
        super().__init__("GINConv", nn, eps, train_eps, aggr)

    def construct(self, x: Sides, edge_index: Tensor | Graph, size: tuple[int, int] | None = None) -> Tensor:
        x_src, x_dst = enter("GINConv", x, None, size)
        graph = as_graph("GINConv", edge_index, x_src.shape[0], x_dst.shape[0])
        if not is_pair(x) and fuses(x_src, self._aggr):
            return _fused(self, graph, x_src, x)
        messages = spmm_csr(x_src, graph.indptr, graph.indices, None, self._aggr, graph.sound_transposed)
        return _update(self, graph, messages, x_dst, x)


class GINEConv(_Isomorphism):
    """`nn((1 + eps) * x + aggr(relu(neighbour + edge_attr)))`, called as `conv(x, edge_index, edge_attr)`.

    Args:
        nn: A Cell or a function, from [N, features] to [N, anything].
        eps: The initial value of `eps`.
        train_eps: Whether `eps` is learned.
        edge_dim: The features of each edge, which `lin` then maps to the nodes'. Without it, they must be as many.
        aggr: "add" (or "sum"), "mean", "min" or "max".
    """

    def __init__(
        self, nn: Any, eps: float = 0.0, train_eps: bool = False, edge_dim: int | None = None, *, aggr: str = "add"
    ) -> None:
        super().__init__("GINEConv", nn, eps, train_eps, aggr)
        self._reduce, self.lin = to_enum("GINEConv", "reduce", aggr), None
        if edge_dim is not None:
            first = _networks.first_cell(nn)
            width = getattr(first, "in_channels", getattr(first, "in_features", None))
            if width is None:
                raise ValueError("GINEConv: with edge_dim, nn or its first Cell must have in_channels or in_features")
            self.lin = Linear(to_size("GINEConv", "edge_dim", edge_dim), width, bias=True)
        reset(self.lin)

    def reset_parameters(self) -> None:
        """Also gives `lin` new initial values."""
        super().reset_parameters()
        reset(self.lin)

    def construct(
        self, x: Sides, edge_index: Tensor | Graph, edge_attr: Tensor | None = None, size: tuple[int, int] | None = None
    ) -> Tensor:
        x_src, x_dst = enter("GINEConv", x, None, size)
        graph, dtype = as_graph("GINEConv", edge_index, x_src.shape[0], x_dst.shape[0]), x_src.dtype
        if self.lin is None:
            features, perm = edge_matrix("GINEConv", graph, edge_attr, x_src.shape[1], dtype), graph.perm
            refuse_loops("GINEConv", graph, "edge_attr")
        else:
            width, edge_dim = self.lin.weight.shape
            if differ(x_src.shape[1], width):
                raise ValueError(f"GINEConv: x must have shape [nodes, {width}], not {x_src.shape}")
            # The bias costs less on each node than on each edge.
            features = self.lin.product(sorted_features("GINEConv", graph, edge_attr, edge_dim, dtype))
            x_src, perm = to_dtype(add_bias(x_src, self.lin.bias), dtype), None
        edges = csr_edges("GINEConv", graph.indptr, graph.indices, perm, graph.sound_transposed)
        messages = by_row("GINEConv", edges, (None, None, x_src, features, ""), None, self._reduce, 0.0)
        return _update(self, graph, messages, x_dst, x)
