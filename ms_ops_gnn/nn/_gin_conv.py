"""The graph isomorphism layer of Xu et al. (2019), and that of Hu et al. (2020) with edge features."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import Parameter, Tensor, nn, ops

from ms_ops_gnn import spmm_csr
from ms_ops_gnn._functions.arguments import to_enum
from ms_ops_gnn._functions.products import by_row, csr_edges
from ms_ops_gnn.nn._arguments import check_size, dense_sides, differ, to_aggr, to_size
from ms_ops_gnn.nn._dense import add, add_bias, result, to_dtype, working
from ms_ops_gnn.nn._edge_features import as_matrix, refuse_loops, sorted_features
from ms_ops_gnn.nn._edges import edges_of
from ms_ops_gnn.nn._graph import Graph
from ms_ops_gnn.nn._linear import Linear, reset
from ms_ops_gnn.nn._networks import Probe, apply_network, check_network, first_cell, reset_network


class _Isomorphism(nn.Cell):
    def __init__(self, caller: str, network: Any, eps: float, train_eps: bool, aggr: str) -> None:
        super().__init__()
        check_network(caller, network)
        self.nn, self.initial_eps, self._aggr = network, float(eps), to_aggr(caller, aggr)
        self.eps = Parameter(Tensor([self.initial_eps], ms.float32), requires_grad=bool(train_eps))
        self._probe, self._one = Probe(self), Tensor([1], ms.float32)

    def reset_parameters(self) -> None:
        """Sets `eps` back, and resets the parts of `nn` that have a `reset_parameters`."""
        reset_network(self.nn)
        self.eps.set_data(Tensor([self.initial_eps], self.eps.dtype))

    def _update(self, messages: Tensor, x_dst: Tensor) -> Tensor:
        own = working(x_dst)
        share = add(to_dtype(self.eps, own.dtype), to_dtype(self._one, own.dtype))
        return apply_network(self.nn, self._probe.plain_maps, result(add(messages, ops.mul(own, share)), x_dst))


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

    def construct(
        self, x: Tensor | tuple[Tensor, Tensor], edge_index: Tensor | Graph, size: tuple[int, int] | None = None
    ) -> Tensor:
        x_src, x_dst = dense_sides("GINConv", x)
        check_size("GINConv", size, x_src.shape[0], x_dst.shape[0])
        indptr, indices, _, transposed = edges_of("GINConv", edge_index, x_src.shape[0], x_dst.shape[0])[:4]
        return self._update(spmm_csr(working(x_src), indptr, indices, None, self._aggr, transposed), x_dst)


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
            width = getattr(first_cell(nn), "in_channels", getattr(first_cell(nn), "in_features", None))
            if width is None:
                raise ValueError("GINEConv: with edge_dim, nn or its first Cell must have in_channels or in_features")
            self.lin = Linear(to_size("GINEConv", "edge_dim", edge_dim), width, bias=True)
        reset(self.lin)

    def reset_parameters(self) -> None:
        """Also gives `lin` new initial values."""
        super().reset_parameters()
        reset(self.lin)

    def construct(
        self,
        x: Tensor | tuple[Tensor, Tensor],
        edge_index: Tensor | Graph,
        edge_attr: Tensor | None = None,
        size: tuple[int, int] | None = None,
    ) -> Tensor:
        x_src, x_dst = dense_sides("GINEConv", x)
        check_size("GINEConv", size, x_src.shape[0], x_dst.shape[0])
        edges = edges_of("GINEConv", edge_index, x_src.shape[0], x_dst.shape[0], False, edge_attr)
        rows, width = working(x_src), x_src.shape[1]
        if edges[5] is None:
            raise ValueError("GINEConv: edge_attr is needed, and neither the call nor its Graph has one")
        if self.lin is None:
            refuse_loops("GINEConv", edges, "edge_attr")
            features, perm = as_matrix("GINEConv", edges[5], width, rows.dtype), edges[2]
        else:
            if differ(width, self.lin.weight.shape[0]):
                raise ValueError(f"GINEConv: x must have shape [nodes, {self.lin.weight.shape[0]}], not {x_src.shape}")
            # The bias costs less on each node than on each edge.
            features = self.lin.product(sorted_features("GINEConv", edges, self.lin.weight.shape[1], rows.dtype))
            rows, perm = to_dtype(add_bias(rows, self.lin.bias), rows.dtype), None
        graph, operands = csr_edges("spmm_csr", edges[0], edges[1], perm, edges[3]), (None, None, rows, features, "")
        return self._update(by_row("spmm_csr", graph, operands, None, self._reduce, 0.0), x_dst)
