"""PyG's layers with their default options, and its parameter names, on MindSpore's own operators."""

import math

import mindspore as ms
from mindspore import Tensor, nn, ops

from benchmarks.operators.problem import NEGATIVE_SLOPE

# Sources, targets, and whatever else the layer wants made once.
Edges = tuple[Tensor, ...]
_LOWEST = -3e38  # The maximum of an empty segment is below this.


def degree(target: Tensor, nodes: int) -> Tensor:
    return ops.unsorted_segment_sum(ops.ones((target.shape[0], 1), ms.float32), target, nodes)


def _attend(score: Tensor, messages: Tensor, target: Tensor, nodes: int) -> Tensor:
    top = ops.unsorted_segment_max(ops.stop_gradient(score), target, nodes)
    weight = ops.exp(ops.sub(score, ops.gather(top, target, 0)))
    weight = ops.div(weight, ops.gather(ops.unsorted_segment_sum(weight, target, nodes), target, 0))
    return ops.unsorted_segment_sum(ops.mul(messages, weight.expand_dims(-1)), target, nodes).reshape(nodes, -1)


def _zeros(*shape: int) -> ms.Parameter:
    return ms.Parameter(ops.zeros(shape))


class GCNConv(nn.Cell):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.lin, self.bias = nn.Dense(inputs, outputs, has_bias=False), _zeros(outputs)

    def construct(self, x: Tensor, edges: Edges) -> Tensor:
        source, target, norm = edges
        messages = ops.mul(ops.gather(self.lin(x), source, 0), norm)
        return ops.bias_add(ops.unsorted_segment_sum(messages, target, x.shape[0]), self.bias)


class SAGEConv(nn.Cell):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.lin_l, self.lin_r = nn.Dense(inputs, outputs), nn.Dense(inputs, outputs, has_bias=False)

    def construct(self, x: Tensor, edges: Edges) -> Tensor:
        source, target, count = edges
        mean = ops.div(ops.unsorted_segment_sum(ops.gather(x, source, 0), target, x.shape[0]), count)
        return ops.add(self.lin_l(mean), self.lin_r(x))


class GATConv(GCNConv):
    def __init__(self, inputs: int, channels: int, heads: int) -> None:
        super().__init__(inputs, heads * channels)
        self.att_src, self.att_dst = _zeros(1, heads, channels), _zeros(1, heads, channels)

    def construct(self, x: Tensor, edges: Edges) -> Tensor:
        (source, target), nodes = edges, x.shape[0]
        x = self.lin(x).reshape(nodes, self.att_src.shape[1], -1)
        score_src, score_dst = ops.mul(x, self.att_src).sum(-1), ops.mul(x, self.att_dst).sum(-1)
        score = ops.add(ops.gather(score_src, source, 0), ops.gather(score_dst, target, 0))
        out = _attend(ops.leaky_relu(score, NEGATIVE_SLOPE), ops.gather(x, source, 0), target, nodes)
        return ops.bias_add(out, self.bias)


class GINConv(nn.Cell):
    def __init__(self, network: nn.Cell) -> None:
        super().__init__()
        self.nn = network

    def construct(self, x: Tensor, edges: Edges) -> Tensor:
        return self.nn(ops.add(x, ops.unsorted_segment_sum(ops.gather(x, edges[0], 0), edges[1], x.shape[0])))


class GINEConv(nn.Cell):
    def __init__(self, network: nn.Cell, edge_dim: int) -> None:
        super().__init__()
        self.nn, self.lin = network, nn.Dense(edge_dim, network[0].in_channels)

    def construct(self, x: Tensor, edges: Edges, edge_attr: Tensor) -> Tensor:
        messages = ops.relu(ops.add(ops.gather(x, edges[0], 0), self.lin(edge_attr)))
        return self.nn(ops.add(x, ops.unsorted_segment_sum(messages, edges[1], x.shape[0])))


class GATv2Conv(nn.Cell):
    def __init__(self, inputs: int, channels: int, heads: int) -> None:
        super().__init__()
        self.lin_l, self.lin_r = nn.Dense(inputs, heads * channels), nn.Dense(inputs, heads * channels)
        self.att, self.bias = _zeros(1, heads, channels), _zeros(heads * channels)

    def construct(self, x: Tensor, edges: Edges) -> Tensor:
        (source, target), shape = edges, (x.shape[0], self.att.shape[1], -1)
        messages = ops.gather(self.lin_l(x).reshape(shape), source, 0)
        hidden = ops.leaky_relu(ops.add(messages, ops.gather(self.lin_r(x).reshape(shape), target, 0)), NEGATIVE_SLOPE)
        return ops.bias_add(_attend(ops.mul(hidden, self.att).sum(-1), messages, target, x.shape[0]), self.bias)


class TransformerConv(nn.Cell):
    def __init__(self, inputs: int, channels: int, heads: int) -> None:
        super().__init__()
        self.heads, self.scale = heads, 1 / math.sqrt(channels)
        self.lin_key, self.lin_query, self.lin_value, self.lin_skip = (
            nn.Dense(inputs, heads * channels) for _ in range(4)
        )

    def construct(self, x: Tensor, edges: Edges) -> Tensor:
        (source, target), shape = edges, (x.shape[0], self.heads, -1)
        query = ops.gather(ops.mul(self.lin_query(x), self.scale).reshape(shape), target, 0)
        score = ops.mul(query, ops.gather(self.lin_key(x).reshape(shape), source, 0)).sum(-1)
        messages = ops.gather(self.lin_value(x).reshape(shape), source, 0)
        return ops.add(_attend(score, messages, target, x.shape[0]), self.lin_skip(x))


class EdgeConv(GINConv):
    def construct(self, x: Tensor, edges: Edges) -> Tensor:
        own = ops.gather(x, edges[1], 0)
        messages = self.nn(ops.cat((own, ops.sub(ops.gather(x, edges[0], 0), own)), 1))
        out = ops.unsorted_segment_max(messages, edges[1], x.shape[0])
        return ops.select(ops.less(out, _LOWEST), ops.zeros_like(out), out)


class RGCNConv(nn.Cell):
    """Takes a mean for each pair of a node and a relation, as a mask for each relation would not compile statically."""

    def __init__(self, inputs: int, outputs: int, relations: int) -> None:
        super().__init__()
        self.weight, self.root, self.bias = _zeros(relations, inputs, outputs), _zeros(inputs, outputs), _zeros(outputs)

    def construct(self, x: Tensor, edges: Edges, edge_type: Tensor) -> Tensor:
        nodes, (relations, _, outputs) = x.shape[0], self.weight.shape
        pair = ops.add(ops.mul(edges[1], relations), edge_type)
        total = ops.unsorted_segment_sum(ops.gather(x, edges[0], 0), pair, nodes * relations)
        means = ops.div(total, ops.maximum(degree(pair, nodes * relations), 1.0)).reshape(nodes, -1)
        out = ops.add(ops.matmul(means, self.weight.reshape(-1, outputs)), ops.matmul(x, self.root))
        return ops.bias_add(out, self.bias)
