"""Layers that the package does not ship, written on MessagePassing from their papers' formulas.

Their parameters have the names of PyG's layers. Each takes `edge_index` or a Graph, which may be padded. A Graph brings
its own loops and weights.
"""

from __future__ import annotations

import math
from typing import Any

import mindspore as ms
import numpy as np
from mindspore import Parameter, Tensor, nn, ops
from mindspore.common.initializer import Uniform, initializer

from ms_ops_gnn.nn import Graph, Linear, MessagePassing
from ms_ops_gnn.utils import gcn_norm, softmax


def _filled(value: float, *shape: int) -> Parameter:
    return Parameter(Tensor(np.full(shape, value, np.float32)))


def _random(*shape: int) -> Parameter:
    return Parameter(initializer(Uniform(1 / math.sqrt(shape[-2])), shape).init_data())


class GCN(MessagePassing):
    """Kipf and Welling (2017), to compare with GCNConv."""

    def __init__(self, in_channels: int, out_channels: int) -> None:
        super().__init__(aggr="add")
        self.lin = Linear(in_channels, out_channels, bias=False, weight_initializer="glorot")
        self.bias = _filled(0, out_channels)

    def construct(self, x: Tensor, edge_index: Any, edge_weight: Tensor | None = None) -> Tensor:
        if isinstance(edge_index, Tensor):
            edge_index, edge_weight = gcn_norm(edge_index, edge_weight, x.shape[0])
        return self.propagate(edge_index, x=self.lin(x), edge_weight=edge_weight) + self.bias

    def message(self, x_j: Tensor, edge_weight: Tensor) -> Tensor:
        return edge_weight.view(-1, 1) * x_j


class APPNP(MessagePassing):
    """Gasteiger et al. (2019): K steps of z = (1 - alpha) Â z + alpha x."""

    def __init__(self, K: int, alpha: float) -> None:
        super().__init__(aggr="add")
        self.K, self.alpha = K, alpha

    def construct(self, x: Tensor, edge_index: Any, edge_weight: Tensor | None = None) -> Tensor:
        if isinstance(edge_index, Tensor):
            edge_index, edge_weight = gcn_norm(edge_index, edge_weight, x.shape[0])
        z = x
        for _ in range(self.K):
            z = (1 - self.alpha) * self.propagate(edge_index, x=z, edge_weight=edge_weight) + self.alpha * x
        return z

    def message(self, x_j: Tensor, edge_weight: Tensor | None) -> Tensor:
        return x_j if edge_weight is None else edge_weight.view(-1, 1) * x_j


class ChebConv(MessagePassing):
    """Defferrard et al. (2016): a map of each of K Chebyshev polynomials of L - I, which is -D^-1/2 A D^-1/2."""

    def __init__(self, in_channels: int, out_channels: int, K: int) -> None:
        super().__init__(aggr="add")
        self.lins = nn.CellList([Linear(in_channels, out_channels, False, "glorot") for _ in range(K)])
        self.bias = _filled(0, out_channels)

    def construct(self, x: Tensor, edge_index: Any) -> Tensor:
        weight = None
        if isinstance(edge_index, Tensor):
            is_no_loop = (edge_index[0] != edge_index[1]).astype(x.dtype)
            edge_index, weight = gcn_norm(edge_index, is_no_loop, x.shape[0], False, False, "target_to_source")
        before, term, out = x, x, self.lins[0](x)
        for k in range(1, len(self.lins)):
            product = self.propagate(edge_index, x=term, edge_weight=weight)
            before, term = term, product if k == 1 else 2 * product - before
            out = out + self.lins[k](term)
        return out + self.bias

    def message(self, x_j: Tensor, edge_weight: Tensor) -> Tensor:
        return x_j * -edge_weight.unsqueeze(-1)


class CGConv(MessagePassing):
    """Xie and Grossman (2018): x_i + sum of sigmoid(W_f z) softplus(W_s z), where z = [x_i, x_j, e_ij]."""

    def __init__(self, channels: int, dim: int) -> None:
        super().__init__(aggr="add")
        self.lin_f, self.lin_s = Linear(2 * channels + dim, channels), Linear(2 * channels + dim, channels)

    def construct(self, x: Tensor, edge_index: Any, edge_attr: Tensor) -> Tensor:
        return x + self.propagate(edge_index, x=x, edge_attr=edge_attr)

    def message(self, x_i: Tensor, x_j: Tensor, edge_attr: Tensor) -> Tensor:
        z = ops.cat((x_i, x_j, edge_attr), -1)
        return ops.sigmoid(self.lin_f(z)) * ops.softplus(self.lin_s(z))


class PointNetConv(MessagePassing):
    """Qi et al. (2017): global_nn of the maximum of local_nn([x_j, p_j - p_i])."""

    def __init__(self, local_nn: nn.Cell, global_nn: nn.Cell) -> None:
        super().__init__(aggr="max")
        self.local_nn, self.global_nn = local_nn, global_nn

    def construct(self, x: Any, pos: Any, edge_index: Any) -> Tensor:
        return self.propagate(edge_index, x=x, pos=pos)

    def message(self, x_j: Tensor | None, pos_i: Tensor, pos_j: Tensor) -> Tensor:
        return self.local_nn(pos_j - pos_i if x_j is None else ops.cat((x_j, pos_j - pos_i), 1))

    def update(self, inputs: Tensor) -> Tensor:
        return self.global_nn(inputs)


def _holding(**members: Any) -> nn.Cell:
    """PyG's HGTConv keeps each parameter under the name of a type."""
    cell = nn.Cell()
    for name, member in members.items():
        setattr(cell, name, member)
    return cell


class HGTConv(MessagePassing):
    """The attention of Hu et al. (2020), for one type of node and one of edge."""

    def __init__(self, channels: int, heads: int) -> None:
        super().__init__(aggr="add", node_dim=0)
        self.heads, self.width = heads, channels // heads
        self.kqv_lin = _holding(lins=_holding(node=Linear(channels, 3 * channels)))
        self.out_lin = _holding(lins=_holding(node=Linear(channels, channels)))
        self.k_rel = _holding(weight=_random(heads, self.width, self.width))
        self.v_rel = _holding(weight=_random(heads, self.width, self.width))
        self.skip, self.p_rel = _holding(node=_filled(1, 1)), _holding(node__to__node=_filled(1, 1, heads))

    def by_relation(self, rows: Tensor, weight: Tensor) -> Tensor:
        return ops.bmm(rows.reshape(-1, self.heads, self.width).swapaxes(0, 1), weight).swapaxes(0, 1)

    def construct(self, x: Tensor, edge_index: Any) -> Tensor:
        k, q, v = ops.split(self.kqv_lin.lins.node(x), self.heads * self.width, 1)
        k, v = self.by_relation(k, self.k_rel.weight), self.by_relation(v, self.v_rel.weight)
        out = self.propagate(edge_index, k=k, q=q.reshape(-1, self.heads, self.width), v=v)
        out = self.out_lin.lins.node(ops.gelu(out.reshape(-1, self.heads * self.width)))
        share = ops.sigmoid(self.skip.node)
        return share * out + (1 - share) * x

    def message(self, q_i: Tensor, k_j: Tensor, v_j: Tensor, index: Tensor, ptr: Any, size_i: int) -> Tensor:
        scores = (q_i * k_j).sum(-1) * (self.p_rel.node__to__node / self.width**0.5)
        return v_j * softmax(scores, index, ptr, size_i).view(-1, self.heads, 1)


class SplineConv(MessagePassing):
    """Fey et al. (2018), with open B-splines of degree 1: the mean of x_j times a matrix that edge_attr picks."""

    def __init__(self, in_channels: int, out_channels: int, dim: int, kernel_size: int) -> None:
        super().__init__(aggr="mean", node_dim=0)
        self.weight = _random(kernel_size**dim, in_channels, out_channels)
        self.lin, self.bias = Linear(in_channels, out_channels, bias=False), _filled(0, out_channels)
        knots = np.indices((kernel_size,) * dim).reshape(dim, -1)[::-1]
        self.knots, self.steps = tuple(Tensor(row.reshape(1, -1), ms.float32) for row in knots), kernel_size - 1

    def construct(self, x: Tensor, edge_index: Any, edge_attr: Tensor) -> Tensor:
        kernels, inputs, outputs = self.weight.shape
        mapped = ops.matmul(x, self.weight.swapaxes(0, 1).reshape(inputs, -1)).reshape(-1, kernels, outputs)
        return self.propagate(edge_index, x=mapped, edge_attr=edge_attr).sum(1) + self.lin(x) + self.bias

    def message(self, x_j: Tensor, edge_attr: Tensor) -> Tensor:
        basis: Any = 1
        for position, knots in zip(ops.split(edge_attr * self.steps, 1, 1), self.knots):
            basis = basis * ops.relu(1 - ops.abs(position - knots))
        return basis.unsqueeze(-1) * x_j


class ResGatedGraphConv(MessagePassing):
    """Bresson and Laurent (2017): W x_i + sum of sigmoid(W_k x_i + W_q x_j) W_v x_j."""

    def __init__(self, in_channels: int, out_channels: int) -> None:
        super().__init__(aggr="add")
        self.lin_key, self.lin_query, self.lin_value = (Linear(in_channels, out_channels) for _ in range(3))
        self.lin_skip, self.bias = Linear(in_channels, out_channels, bias=False), _filled(0, out_channels)

    def construct(self, x: Tensor, edge_index: Any) -> Tensor:
        out = self.propagate(edge_index, k=self.lin_key(x), q=self.lin_query(x), v=self.lin_value(x))
        return out + self.lin_skip(x) + self.bias

    def message(self, k_i: Tensor, q_j: Tensor, v_j: Tensor) -> Tensor:
        return ops.sigmoid(k_i + q_j) * v_j


class AGNNConv(MessagePassing):
    """Thekumparampil et al. (2018): the node and its neighbours, weighted by the softmax of beta cos(x_i, x_j)."""

    def __init__(self) -> None:
        super().__init__(aggr="add")
        self.beta = _filled(1, 1)

    def construct(self, x: Tensor, edge_index: Any) -> Tensor:
        if isinstance(edge_index, Tensor):
            edge_index = Graph(edge_index, x.shape[0], add_self_loops=True)
        direction = x * ops.rsqrt((x * x).sum(-1, keepdims=True) + 1e-24)
        return self.propagate(edge_index, x=x, alpha=self.edge_updater(edge_index, direction=direction))

    def edge_update(self, direction_i: Tensor, direction_j: Tensor, index: Tensor, size_i: int) -> Tensor:
        return softmax(self.beta * (direction_i * direction_j).sum(-1), index, None, size_i)

    def message(self, x_j: Tensor, alpha: Tensor) -> Tensor:
        return alpha[:, None] * x_j
