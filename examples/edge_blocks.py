"""The message-passing block of MeshGraphNet and GraphCast, written twice. Both have the same parameters."""

from mindspore import Tensor, nn, ops

import ms_ops_gnn as gnn


class Mlp(nn.Cell):
    """GraphCast's: one hidden layer with swish, and a layer norm."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.first = nn.Dense(inputs, width)
        self.rest = nn.SequentialCell(nn.SiLU(), nn.Dense(width, width), nn.LayerNorm((width,)))

    def construct(self, x: Tensor) -> Tensor:
        return self.rest(self.first(x))


class StockBlock(nn.Cell):
    """Updates each edge from its two ends and itself, then each node from itself and the edges that point at it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.edge_mlp, self.node_mlp = Mlp(3 * width, width), Mlp(2 * width, width)

    def construct(self, x: Tensor, e: Tensor, edge_index: Tensor) -> tuple[Tensor, Tensor]:
        source, target = edge_index[0], edge_index[1]
        messages = self.edge_mlp(ops.cat((ops.gather(x, source, 0), ops.gather(x, target, 0), e), 1))
        received = ops.unsorted_segment_sum(messages, target, x.shape[0])
        return x + self.node_mlp(ops.cat((x, received), 1)), e + messages


class FusedBlock(StockBlock):
    """A linear map of a concatenation is a sum of maps of its parts, and two of those need only be done per node."""

    def construct(self, x: Tensor, e: Tensor, edge_index: Tensor) -> tuple[Tensor, Tensor]:
        source, target = edge_index[0], edge_index[1]
        first = self.edge_mlp.first
        for_source, for_target, for_edge = ops.split(first.weight, x.shape[1], 1)
        ends = gnn.sddmm_coo(ops.dense(x, for_source), ops.dense(x, for_target, first.bias), source, target, op="add")
        messages = self.edge_mlp.rest(ends + ops.dense(e, for_edge))
        received = gnn.scatter_sum(messages, target, dim=0, dim_size=x.shape[0])
        return x + self.node_mlp(ops.cat((x, received), 1)), e + messages
