"""The message-passing block of MeshGraphNet and GraphCast, and two rewrites of it. All have the same parameters."""

from mindspore import Tensor, float32, int64, nn, ops

import ms_ops_gnn as gnn


def product(rows: Tensor, weight: Tensor) -> Tensor:
    """`ops.dense(rows, weight)`. On CPU, for many rows, one segment of segment_matmul is quicker with its gradient."""
    return gnn.segment_matmul(rows, Tensor([0, rows.shape[0]]), weight.T[None].astype(rows.dtype))


class Mlp(nn.Cell):
    """GraphCast's: one hidden layer with swish, and a layer norm."""

    def __init__(self, inputs: int, width: int, norm: type[nn.LayerNorm] = nn.LayerNorm) -> None:
        super().__init__()
        self.first, self.second = nn.Dense(inputs, width), nn.Dense(width, width)
        self.activation, self.norm = nn.SiLU(), norm((width,))

    def construct(self, x: Tensor) -> Tensor:
        return self.rest(self.first(x))

    def rest(self, hidden: Tensor) -> Tensor:
        return self.norm(self.second(self.activation(hidden)))


class StockBlock(nn.Cell):
    """Updates each edge from its two ends and itself, then each node from itself and the edges that point at it."""

    def __init__(self, width: int, mlp: type[Mlp] = Mlp) -> None:
        super().__init__()
        self.edge_mlp, self.node_mlp = mlp(3 * width, width), mlp(2 * width, width)

    def construct(self, x: Tensor, e: Tensor, edge_index: Tensor) -> tuple[Tensor, Tensor]:
        source, target = edge_index[0], edge_index[1]
        messages = self.edge_mlp(ops.cat((ops.gather(x, source, 0), ops.gather(x, target, 0), e), 1))
        received = ops.unsorted_segment_sum(messages, target, x.shape[0])
        return x + self.node_mlp(ops.cat((x, received), 1)), e + messages


class SplitBlock(StockBlock):
    """A linear map of a concatenation is a sum of maps of its parts, and two of those need only be done per node."""

    def construct(self, x: Tensor, e: Tensor, edge_index: Tensor) -> tuple[Tensor, Tensor]:
        source, target = edge_index[0], edge_index[1]
        first = self.edge_mlp.first
        for_source, for_target, for_edge = ops.split(first.weight.astype(x.dtype), x.shape[1], 1)
        bias = first.bias.astype(x.dtype)
        ends = gnn.sddmm_coo(ops.dense(x, for_source), ops.dense(x, for_target, bias), source, target, op="add")
        messages = self.edge_mlp.rest(ends + product(e, for_edge))
        received = gnn.scatter_sum(messages, target, dim=0, dim_size=x.shape[0])
        return x + self.node_mlp(ops.cat((x, received), 1)), e + messages


def each_and_same(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Indices that pick a row's own value, and one row for all. With them a gather does the work of a broadcast."""
    return ops.arange(rows.shape[0]), ops.zeros(rows.shape[0], int64)


class CentredNorm(nn.LayerNorm):
    """For rows whose mean is 0. As a LayerNorm, it is kept in float32 by ms.amp."""

    def construct(self, x: Tensor) -> Tensor:
        # In float16, a row's sum of squares overflows.
        rows, (each, same) = x.astype(float32), each_and_same(x)
        scale = ops.rsqrt(gnn.sddmm_coo(rows, rows, each, each) / x.shape[1] + self.epsilon)
        rows = gnn.spmm_coo(rows, each, each, scale.astype(float32), x.shape[0])
        rows = gnn.sddmm_coo(rows, self.gamma[None].astype(float32), each, same, op="mul")
        return gnn.sddmm_coo(rows, self.beta[None].astype(float32), each, same, op="add").astype(x.dtype)


class GatheringMlp(Mlp):
    """On CPU, the stock layer norm and broadcasts take longer than the products."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__(inputs, width, CentredNorm)

    def rest(self, hidden: Tensor) -> Tensor:
        each, same = each_and_same(hidden)
        # With the mean taken out of the parameters, each row of the result has the mean 0.
        weight, bias = self.second.weight - self.second.weight.mean(0), self.second.bias - self.second.bias.mean()
        rows = product(self.activation(hidden), weight)
        return self.norm(gnn.sddmm_coo(rows, bias[None].astype(rows.dtype), each, same, op="add"))


class FusedBlock(SplitBlock):
    """Both rewrites."""

    def __init__(self, width: int) -> None:
        super().__init__(width, GatheringMlp)
