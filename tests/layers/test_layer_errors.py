"""A layer's errors name it, and speak of the arguments that it was given."""

import mindspore as ms
import numpy as np
import pytest
from layers.layer_reference import CHANNELS, EDGES, NODES, WEIGHT, X, sparse, tensor
from support import raises

from ms_ops_gnn import nn

KINDS = [nn.GCNConv, nn.SAGEConv, nn.GATConv]


def graph_of(**options):
    return nn.Graph(ms.Tensor(EDGES), NODES, **options)


def convolve(*arguments, x=X, **options):
    return nn.GCNConv(CHANNELS, 3, **options)(tensor(x), *arguments).asnumpy()


def pool(batch, size=None):
    return nn.global_mean_pool(tensor(X), ms.Tensor(batch), size).asnumpy()


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (lambda: convolve(EDGES), TypeError, "edge_index must be a Tensor"),
        (lambda: convolve(ms.Tensor(EDGES.T)), ValueError, r"shape \[2, edges\], not \(10, 2\)"),
        (lambda: convolve(ms.Tensor(EDGES), x=X[:, :2]), ValueError, r"x must have shape \[nodes, 5\]"),
        (lambda: convolve(ms.Tensor(EDGES), tensor(WEIGHT[1:])), ValueError, "there are 10 edges"),
        (lambda: convolve(graph_of(), tensor(WEIGHT)), ValueError, "give edge_weight to the Graph"),
        (lambda: convolve(graph_of(), x=X[1:]), ValueError, "Graph has 7 sources and 7 targets, but x has 6"),
        (lambda: convolve(graph_of(normalize=True)), ValueError, "another add_self_loops or improved"),
        (lambda: convolve(graph_of(add_self_loops=True), improved=True), ValueError, "another add_self_loops"),
        (lambda: convolve(graph_of(normalize=True), normalize=False), ValueError, "Build it with normalize=False"),
        (lambda: graph_of(node_mask=ms.Tensor([True])), ValueError, r"node_mask has shape \(1,\), but there are 7"),
        (lambda: graph_of(node_mask=ms.Tensor([1] * 7)), TypeError, "node_mask must be a Tensor of bools"),
        (lambda: nn.Graph(ms.Tensor(EDGES), (7, 8), normalize=True), ValueError, "as many sources as targets"),
        (lambda: nn.Graph(ms.Tensor([[9], [0]]), NODES), ValueError, r"Graph: edge_index\[0, 0\] = 9"),
        (lambda: nn.Graph(ms.Tensor(EDGES), NODES, edge_attr=tensor(X)), ValueError, "edge_attr .* there are 10 edges"),
        (lambda: nn.Graph(ms.Tensor([[-1], [0]]), NODES), ValueError, r"Graph: edge_index\[0, 0\] = -1 is negative"),
        (lambda: nn.GCNConv(-1, 3), ValueError, "in_channels must be at least 1"),
        (lambda: nn.GCNConv(2, 3, add_self_loops=True, normalize=False), ValueError, "needs normalize=True"),
        (lambda: nn.SAGEConv(2, 3, aggr="lstm"), ValueError, "not 'lstm'"),
        (lambda: nn.SAGEConv(CHANNELS, 3, aggr="max")(sparse(X), graph_of()), TypeError, "needs dense features"),
        (lambda: convolve(ms.Tensor(EDGES, ms.float32)), TypeError, "GCNConv: edge_index must be int32 or int64"),
        (lambda: convolve(ms.Tensor(EDGES), WEIGHT), TypeError, "GCNConv: edge_weight must be a Tensor"),
        (lambda: convolve(ms.Tensor(EDGES), tensor(np.ones((10, 2)))), ValueError, r"has shape \(10, 2\)"),
        (lambda: nn.GCNConv(1, 3)(ms.Tensor([[1]]), graph_of()), TypeError, "GCNConv: x must hold floats"),
        (lambda: nn.GCNConv(2.0, 3), TypeError, "GCNConv: in_channels must be an int"),
        (lambda: nn.SAGEConv((2, 2, 2), 3), ValueError, "SAGEConv: in_channels must be an int or a pair"),
        (lambda: nn.GATConv(CHANNELS, 3)(tensor([X]), graph_of()), ValueError, "GATConv: .* with no batch axis"),
        (lambda: nn.SAGEConv(CHANNELS, 3)((tensor([X]), tensor([X, X])), graph_of()), ValueError, "in their batch"),
        (lambda: pool([0, 1]), ValueError, "global_mean_pool: batch has 2 entries, but x has 7 nodes"),
        (lambda: pool([0, 0, 0, 9, 0, 0, 0], 2), ValueError, r"global_mean_pool: batch\[3\] = 9 is out of range"),
        (lambda: pool([0, -1, 0, 0, 0, 0, 0]), ValueError, r"global_mean_pool: batch\[1\] = -1 is negative"),
        (lambda: pool([0.0] * 7), TypeError, "global_mean_pool: batch must be"),
        (lambda: nn.GATConv(2, 3, dropout=1), ValueError, "dropout must be"),
    ],
)
def test_bad_input(action, error, message):
    with pytest.raises(error, match=message):
        action()


def with_entry(row, column, value):
    edges = EDGES.copy()
    edges[row, column] = value
    return ms.Tensor(edges)


@pytest.mark.parametrize("kind", KINDS)
def test_a_node_out_of_range_is_quoted_from_edge_index(kind):
    for row, column, value in (0, 2, 9), (1, 7, NODES), (0, 9, NODES), (0, 0, -1), (1, 4, -3):
        reason = "is negative" if value < 0 else f"is out of range for size {NODES}"
        with raises(ValueError, kind.__name__, f"edge_index[{row}, {column}] = {value} {reason}"):
            kind(CHANNELS, 3)(tensor(X), with_entry(row, column, value)).asnumpy()


def test_each_side_of_a_bipartite_graph_has_its_own_range():
    layer, x = nn.GATConv(CHANNELS, 3), (tensor(X), tensor(X[:5]))
    with raises(ValueError, "GATConv", "edge_index[1, 7] = 5 is out of range for size 5"):
        layer(x, ms.Tensor(EDGES)).asnumpy()


def test_a_compiled_layer_quotes_edge_index():
    layer = nn.SAGEConv(CHANNELS, 3)

    def call(x, edges):
        return layer(x, edges)

    with raises((ValueError, RuntimeError), "SAGEConv", "edge_index[0, 2] = 9 "):
        ms.jit(call)(tensor(X), with_entry(0, 2, 9)).asnumpy()


def test_a_negative_degree_names_its_node():
    weight = np.where(EDGES[1] == 4, -5, WEIGHT)
    with raises(ValueError, "GCNConv", "the weighted degree of node 4 is negative"):
        convolve(ms.Tensor(EDGES), tensor(weight))
    with raises(ValueError, "Graph", "the weighted degree of node 4 is negative"):
        nn.Graph(ms.Tensor(EDGES), NODES, tensor(weight), normalize=True)
    assert np.isfinite(convolve(ms.Tensor(EDGES), tensor(weight), normalize=False)).all()


def test_a_cached_graph_of_another_size_is_named():
    layer = nn.GCNConv(CHANNELS, 3, cached=True)
    layer(tensor(X), ms.Tensor(EDGES))
    for x in X[:6], np.vstack([X, X]):
        with raises(ValueError, "GCNConv", "cached=True", "7 nodes", f"x has {len(x)}"):
            layer(tensor(x), ms.Tensor(EDGES))
