"""MessagePassing's arguments, aggregations, padding and errors, against loops in NumPy."""

import copy

import mindspore as ms
import numpy as np
import pytest
from mindspore import Tensor, ops
from passing.small import EDGES, PADDED, Difference, Plain, W, X, normal, reduced
from support import assert_close, raises, to_arrays, to_tensors

from ms_ops_gnn import nn, scatter_sum, utils
from ms_ops_gnn.nn import Graph, MessagePassing


def test_what_the_methods_are_given():
    seen = {}

    class Spy(Plain):
        def message(self, x_i, x_j, edge_index, edge_index_i, edge_index_j, index, ptr, size, size_i, size_j, tag):
            seen.update(locals())
            return x_j

        def aggregate(self, inputs, index, dim_size, tag):
            return super().aggregate(inputs, index, dim_size=dim_size), tag

    out, tag = Spy()(Tensor(EDGES), (None, 4), x=(Tensor(X), None), tag="a")
    assert_close(out.asnumpy(), reduced(X[EDGES[0]], EDGES[1], 4))
    assert [seen[key] for key in ("x_i", "ptr", "size", "size_i", "size_j")] == [None, None, (5, 4), 4, 5]
    assert [seen[key].tolist() for key in ("edge_index_j", "edge_index_i")] == seen["edge_index"].tolist()
    assert (seen["index"].tolist(), tag) == (EDGES[1].tolist(), "a")
    out = Difference()(Tensor(EDGES), x=Tensor(X), shift=1.0, scale=2)
    assert_close(out.asnumpy(), 2 * reduced(X[EDGES[0]] - X[EDGES[1]] + 1, EDGES[1], 5))


def softmax_mean(rows, axis):
    return (rows * np.exp(2 * rows)).sum(axis) / np.exp(2 * rows).sum(axis)


@pytest.mark.parametrize("edges", [EDGES, PADDED], ids=["whole", "padded"])
def test_the_aggregations(edges):
    names = ["add", "mean", "min", "max", "std", "var", "softmax", "mul"]
    functions = [np.sum, np.mean, np.min, np.max, np.std, np.var, softmax_mean, np.prod]
    layer = Plain(names, aggr_kwargs={"aggrs_kwargs": [None] * 6 + [{"t": 2, "learn": True}, None]})
    graph = Graph(Tensor(edges), 5, ignore_negative=edges is PADDED)
    expected = np.hstack([reduced(X[EDGES[0]], EDGES[1], 5, function) for function in functions])
    expected[3:, -3:] = 1
    assert_close(layer(graph, x=Tensor(X)).asnumpy(), expected)
    assert [each.name for each in layer.trainable_params()] == ["aggr_module.aggrs.6.t"]
    assert np.isfinite(ms.grad(lambda x: layer(graph, x=x).sum())(Tensor(X)).asnumpy()).all()


class Singular(MessagePassing):
    """Zeros in its padding would give it 0 / 0."""

    def __init__(self):
        super().__init__()
        self.lin = ms.nn.Dense(3, 3, weight_init=Tensor(normal(3, 3)), bias_init="ones")

    def construct(self, x, edge_index, length):
        return self.propagate(edge_index, x=x, length=length)

    def message(self, x_i, x_j, length, index, size_i):
        gap = x_j - x_i
        scores = self.lin(gap / ops.sqrt((gap * gap).sum(-1, keepdims=True)) / length.view(-1, 1))
        return utils.softmax(scores, index, num_nodes=size_i) * ops.tanh(x_j)


def with_gradients(layer, x, *rest):
    differentiate = ms.value_and_grad(lambda x: ops.square(layer(x, *rest)).sum(), 0, layer.trainable_params())
    loss, (of_x, of_parameters) = differentiate(Tensor(x))
    return to_arrays((loss, of_x[:5], *of_parameters))


def test_padding_reaches_no_result_and_no_gradient():
    layer, length, x = Singular(), 1 + W[:6] ** 2, np.vstack([X, np.full((1, 3), np.nan, np.float32)])
    expected = with_gradients(layer, X, Tensor(EDGES[:, :6]), Tensor(length))
    graph = Graph(Tensor(PADDED[:, :8]), 6, ignore_negative=True)
    assert_close(with_gradients(layer, x, graph, Tensor(np.insert(length, [0, 3], [0, np.nan]))), expected)
    as_many_nodes = Graph(Tensor(PADDED[:, :8]), 8, ignore_negative=True), Tensor(np.insert(length, [0, 3], 0))
    assert_close(with_gradients(layer, np.vstack([x, x[-2:]]), *as_many_nodes), expected)
    for nothing in Graph(Tensor(np.full((2, 2), -1)), 6, ignore_negative=True), Tensor(EDGES[:, :0]):
        length = Tensor(np.full(2 if isinstance(nothing, Graph) else 0, np.nan, np.float32))
        assert not any(np.any(each) for each in with_gradients(layer, x, nothing, length))


def test_a_value_that_is_only_as_long_as_the_edges_is_left_alone():
    class Looks(Plain):
        def message(self, x_j, table, scale, kind_j):
            return x_j * scale + table[kind_j[:, 0]]

    edges, kind, table = np.array([[0, -1, 1], [1, -1, 0]]), np.array([[1], [2]]), normal(3, 3)
    given = to_tensors({"x": X[:2], "table": table, "scale": W[:3], "kind": kind})
    out = Looks()(Graph(Tensor(edges), 2, ignore_negative=True), **given)
    assert_close(out.asnumpy(), (X[:2] * W[:3] + table[1:])[::-1])


def test_a_batch_norm_counts_no_padding():
    class Normed(Plain):
        def __init__(self):
            super().__init__()
            self.norm = nn.MaskedBatchNorm(3)

        def message(self, x_j, edge_mask):
            return self.norm(x_j, edge_mask)

    class Blind(Normed):
        def message(self, x_j):
            return self.norm(x_j)

    class Inherits(Blind):
        def message(self, x_j):
            return super().message(x_j)

    class ByName(Normed):
        def message(self, x_j, name="norm"):
            return getattr(self, name)(x_j)

    class OnNodes(Normed):
        def message(self, x_j):
            return ops.relu(x_j)

    graph, rows = Graph(Tensor(PADDED), 5, ignore_negative=True), X[EDGES[0]]
    assert_close(OnNodes().set_train()(graph, x=Tensor(X)).asnumpy(), reduced(rows.clip(0), EDGES[1], 5))
    expected = reduced((rows - rows.mean(0)) / np.sqrt(rows.var(0) + 1e-5), EDGES[1], 5)
    assert_close(Normed().set_train()(graph, x=Tensor(X)).asnumpy(), expected)
    assert_close(Blind().set_train()(Tensor(EDGES), x=Tensor(X)).asnumpy(), expected)
    for kind in Blind, Inherits, ByName:
        with raises(ValueError, kind.__name__, "batch norm", "edge_mask"):
            kind().set_train()(graph, x=Tensor(X))


def test_an_aggregate_with_no_dim_size_shows_no_extra_node():
    class Unsized(MessagePassing):
        def construct(self, x, edge_index):
            return self.propagate(Graph(edge_index, 5, ignore_negative=True), x=x)

        def aggregate(self, inputs, index):
            return scatter_sum(inputs, index, 0)

    layer = Unsized()

    def run(x, edge_index):
        return layer(x, edge_index)

    for function in run, ms.jit(run):
        for edges, count in (PADDED, 5), (PADDED.clip(0), 3):
            j, i = edges[:, (edges >= 0).all(0)]
            assert_close(function(Tensor(X), Tensor(edges)).asnumpy(), reduced(X[j], i, count))


class Scores(MessagePassing):
    def construct(self, x, edge_index):
        return self.edge_updater(edge_index, x=x)

    def edge_update(self, x_i, x_j, edge_attr=0):
        return (x_i * x_j).sum(-1) + edge_attr


def test_edge_updater_keeps_the_order_and_takes_the_graphs_values():
    scores = (X[EDGES[0]] * X[EDGES[1]]).sum(-1)
    graph = Graph(Tensor(PADDED), 5, edge_attr=Tensor(np.insert(W, [0, 3], np.nan)), ignore_negative=True)
    assert_close(copy.deepcopy(Scores())(Tensor(X), graph).asnumpy(), np.insert(scores + W, [0, 3], 0))
    looped = Scores()(Tensor(X), Graph(Tensor(EDGES), 5, add_self_loops=True))
    assert_close(looped.asnumpy(), np.r_[scores[:6], 0, (X * X).sum(-1)])
    assert Scores()(Tensor(X), Tensor(EDGES[:, :0])).shape == (0,)


class Mixed(MessagePassing):
    """One fused call and one that is not, with other keywords."""

    def construct(self, x, edge_index, w):
        graph = Graph(edge_index, x.shape[0], ignore_negative=True)
        return self.propagate(graph, x=x * x, w=w) + self.propagate(graph, x=x, w=self.edge_updater(graph, x=x, w=w))

    def edge_update(self, x_i, x_j, w):
        return (x_i * x_j).sum(-1) * w

    def message(self, x_j, w):
        return w.view(-1, 1) * x_j


def mixed(x, edges, w):
    j, i = edges
    return reduced(w[:, None] * x[j] * (x[j] + (x[i] * x[j]).sum(-1, keepdims=True)), i, len(x))


GIVEN = X, PADDED, np.insert(W, [0, 3], np.nan)


@pytest.mark.parametrize("compile", [lambda function: function, ms.jit], ids=["eager", "jit"])
def test_second_derivatives(compile):
    layer, along, (_, edges, w) = Mixed(), normal(5, 3)[::-1].copy(), to_tensors(GIVEN)
    direction = Tensor(along)

    def total(x):
        return layer(x, edges, w).sum()

    def slope(x):
        return (ms.grad(total)(x) * direction).sum()

    def second(x):
        return ms.grad(slope)(x)

    above, middle, below = (mixed(X + s * along.astype(float), EDGES, W).sum() for s in (1e-3, 0, -1e-3))
    curvature = (compile(second)(Tensor(X)).asnumpy() * along).sum()
    np.testing.assert_allclose(curvature, (above - 2 * middle + below) / 1e-6, 1e-4)


def test_an_export_with_open_shapes(graph_mode, tmp_path):
    shapes = ((None, 3), ms.float32), ((2, None), ms.int64), ((None,), ms.float32)
    open_inputs = [Tensor(shape=shape, dtype=dtype) for shape, dtype in shapes]
    ms.export(Mixed(), *open_inputs, file_name=str(tmp_path / "mixed"), file_format="MINDIR")
    loaded = ms.nn.GraphCell(ms.load(str(tmp_path / "mixed.mindir")))
    assert_close(loaded(*to_tensors(GIVEN)).asnumpy(), mixed(X, EDGES, W))
    smaller = X[:3], EDGES[:, :3].copy(), W[:3]
    assert_close(loaded(*to_tensors(smaller)).asnumpy(), mixed(*smaller))


class Flat(Plain):
    def message(self, x_j):
        return x_j.sum(-1)


class Unshaped(Plain):
    def message(self, x_j, w):
        return w * x_j


class Sparse(Plain):
    def message_and_aggregate(self, adj_t, x):
        return adj_t @ x


class Ignored(nn.GCNConv):
    def message(self, x_j):
        return 2 * x_j


def call(layer, edges=EDGES, **kwargs):
    return layer(to_tensors(edges), **to_tensors(kwargs)).asnumpy()


def looped():
    return Graph(Tensor(EDGES), 5, add_self_loops=True)


ERRORS = [
    (lambda: call(Plain(), h=X), TypeError, "Plain", "message takes x_j", "self.propagate(edge_index, x=...)"),
    (lambda: call(Unshaped(), x=X), TypeError, "Unshaped", "message takes w", "w=..."),
    (lambda: call(Unshaped(), x=X, w=W), ValueError, "Unshaped", "(7, 3)", "view(-1, 1)"),
    (lambda: call(Plain(), x=X[:4]), ValueError, "Plain", "edge_index[0, 5] = 4"),
    (lambda: call(Difference(), x=(X, X[:2])), ValueError, "Difference", "edge_index[1, 3] = 2"),
    (lambda: call(Difference(), PADDED, x=X), ValueError, "Difference", "edge_index[1, 4] = -1"),
    (lambda: call(Plain(), x=X, size=(4, 4)), ValueError, "Plain", "(5, 3)", "4 nodes"),
    (lambda: call(Plain(), x=X, size=5), TypeError, "Plain", "size must be a pair"),
    (lambda: call(Plain(), x=X[:, 0]), ValueError, "Plain", "node_dim=0"),
    (lambda: call(Flat(), x=X), ValueError, "Flat", "(7,)", "node_dim=0"),
    (lambda: call(Plain(), X, x=X), TypeError, "Plain", "edge_index must be int32"),
    (lambda: call(Plain(None), x=X), TypeError, "Plain", "define aggregate"),
    (lambda: call(Difference(), looped(), x=X, w=W), ValueError, "Difference", "new loops have no w"),
    (lambda: call(Unshaped(), looped(), x=X, w=W[:, None]), ValueError, "Unshaped", "new loops have no w"),
    (lambda: Plain().edge_updater(Tensor(EDGES)), NotImplementedError, "Plain", "edge_update"),
    (lambda: Plain("median"), ValueError, "Plain", "'median'", "define aggregate"),
    (lambda: Plain("softmax", aggr_kwargs={"p": 1}), TypeError, "Plain", "'p'"),
    (lambda: Plain(flow="up"), ValueError, "Plain", "'up'"),
    (Sparse, TypeError, "Sparse", "Define message"),
    (lambda: Ignored(3, 3), TypeError, "Ignored", "GCNConv", "never call message", "MessagePassing"),
    (lambda: setattr(nn.SAGEConv(3, 3), "message", abs), TypeError, "SAGEConv", "never call message"),
    (lambda: nn.Linear(-1, 3), ValueError, "Linear", "in_channels", "x.shape[-1]"),
    (lambda: nn.SAGEConv((-1, -1), 3), ValueError, "SAGEConv", "in_channels", "x.shape[-1]"),
    (lambda: nn.Linear(4, 3)(Tensor(X)), ValueError, "Linear", "[..., 4]", "(5, 3)"),
]


@pytest.mark.parametrize("error", ERRORS, ids=lambda error: f"{error[2]}-{error[3]}")
def test_bad_input(error):
    with raises(*error[1:]):
        error[0]()


def test_a_subclass_of_a_built_in_layer_may_call_its_own_message():
    class Calls(Ignored):
        def construct(self, x, edge_index):
            return self.message(x)

    assert_close(Calls(3, 3)(Tensor(X), None).asnumpy(), 2 * X)
