"""The primitives that fuse the layers' passes on CPU, and the layers' use of them."""

import mindspore as ms
import numpy as np
import pytest
from layers.layer_reference import EDGES, NODES, adjacency, normal, tensor
from ops import OPS
from support import FLOATS, array, assert_close, at_any_thread_count, bits, is_float, to_arrays, to_tensors
from support.inputs import Inputs

from ms_ops_gnn import nn
from ms_ops_gnn._enums import MEAN, SUM
from ms_ops_gnn._generated import primitives
from ms_ops_gnn.nn._dense import takes_own_kernels

GRAPH = Inputs(degrees=(2, 0, 5, 1), cols=4)
EDGE_LIST = GRAPH.indptr, GRAPH.col
CALLS = {
    "bias_relu": lambda v: (v(4, 3), v(3), v(4, 3), True),
    "bias_relu-gate": lambda v: (v(4, 3), None, v(4, 3), False),
    "dense_product": lambda v: (v(4, 3), v(2, 3), v(2), False, True, True),
    "dense_product-plain": lambda v: (v(4, 3), v(3, 2), None, False, False, False),
    "dense_product-summed": lambda v: (v(4, 3), v(4, 2), None, True, False, False),
    "dropout": lambda v: (v(9, 61), np.array([7]), 0.25),
    "spmm_add": lambda v: (v(4, 3), *EDGE_LIST, v(8), None, None, None, v(4, 3), v(1), v(3), None, MEAN, True),
    "spmm_add-back": lambda v: (v(4, 3), *EDGE_LIST, v(8), None, None, None, None, v(1), None, 4, SUM, False),
}


@pytest.fixture(autouse=True)
def _on_own_kernels():
    if not takes_own_kernels():
        pytest.skip("the layers take stock operators here")


def run(op, *arguments):
    return to_arrays(getattr(primitives, op)(*to_tensors(arguments), "test"))


def as_tuple(grads):
    return grads if isinstance(grads, tuple) else (grads,)


class Call:
    """A primitive and its reference, as functions of the floats."""

    def __init__(self, label, dtype="float64", seed=0):
        rng = np.random.default_rng(seed)
        self.op, self.arguments = label.split("-")[0], CALLS[label](lambda *shape: array(rng.normal(size=shape), dtype))
        self.places = [place for place, value in enumerate(self.arguments) if is_float(value)]
        self.floats = tuple(self.arguments[place] for place in self.places)
        primitive, fixed = getattr(primitives, self.op), to_tensors(self.arguments)
        order = tuple(self.places.index(i) if i in self.places else None for i in range(len(fixed)))

        def function(*floats):
            arguments = ()
            for i in range(len(order)):
                arguments += (fixed[i] if order[i] is None else floats[order[i]],)
            return primitive(*arguments, "test")

        self.function = function

    def expected(self, *floats):
        given = dict(zip(self.places, floats))
        return OPS[self.op].expected(*(given.get(place, value) for place, value in enumerate(self.arguments)))


@pytest.mark.parametrize("label", CALLS)
def test_values(label):
    for dtype in FLOATS:
        call = Call(label, dtype)
        assert_close(run(call.op, *call.arguments), call.expected(*call.floats), dtype)


@pytest.mark.parametrize("label", CALLS)
def test_two_derivatives(label):
    call, along = Call(label), Call(label, seed=1).floats
    positions, directions, step = tuple(range(len(along))), to_tensors(along), 1e-4

    def slope(*floats):
        grads = ms.grad(lambda *floats: (call.function(*floats) ** 2).sum(), positions)(*floats)
        return sum((grad * direction).sum() for grad, direction in zip(as_tuple(grads), directions))

    def loss(*floats):
        return (call.expected(*floats) ** 2).sum()

    def change(function, by):
        def moved(floats, sign):
            return function(*(value + sign * step * each for value, each in zip(floats, by)))

        return lambda *floats: (moved(floats, 1) - moved(floats, -1)) / (2 * step)

    value, grads = to_arrays(ms.value_and_grad(slope, positions)(*to_tensors(call.floats)))
    np.testing.assert_allclose(value, change(loss, along)(*call.floats), 1e-5)
    other = Call(label, seed=2).floats
    curvature = sum((grad * each).sum() for grad, each in zip(as_tuple(grads), other))
    np.testing.assert_allclose(curvature, change(change(loss, along), other)(*call.floats), 1e-4)


@pytest.mark.parametrize(
    ("label", "batched"),
    [
        ("bias_relu", (0, 1)),
        ("dense_product", (0,)),
        ("dense_product", (1,)),
        ("dense_product-summed", (0,)),
        ("dropout", (0,)),
        ("spmm_add", (0, 3)),
    ],
    ids=str,
)
def test_vmap(label, batched):
    call, other = Call(label, "float32"), Call(label, "float32", 1).floats
    second = [other[i] if i in batched else value for i, value in enumerate(call.floats)]
    given = tuple(np.stack([value, second[i]], 1) if i in batched else value for i, value in enumerate(call.floats))
    out = ms.vmap(call.function, tuple(1 if i in batched else None for i in range(len(given))))(*to_tensors(given))
    assert_close(out.asnumpy(), np.stack([call.expected(*call.floats), call.expected(*second)]))


@pytest.mark.parametrize(
    ("rows", "depth", "width"), [(2100, 1433, 64), (300, 700, 451), (1100, 33, 7), (53, 130, 200), (0, 3, 2), (3, 0, 2)]
)
@pytest.mark.parametrize("share", [1, 0.02])
def test_products_of_any_size(rows, depth, width, share):
    x = array(normal(0, rows, depth) * (np.random.default_rng(0).random((rows, depth)) < share))
    weight, bias, grad = array(normal(1, width, depth)), array(normal(2, width)), array(normal(3, rows, width))
    for arguments in (
        (x, weight, bias, False, True, True),
        (grad, weight, None, False, False, False),
        (grad, x, None, True, False, False),
        (x, grad, None, True, False, False),
    ):
        out = at_any_thread_count(lambda arguments=arguments: run("dense_product", *arguments), (1, 7))
        assert_close(out, OPS["dense_product"].expected(*arguments))


@pytest.mark.parametrize("bad", [np.inf, np.nan])
def test_skipping_zeros_changes_no_bit(bad):
    """A value of the other factor that is not finite must meet every zero, and so stops the skipping."""
    x = array(normal(0, 400, 600) * (np.random.default_rng(0).random((400, 600)) < 0.03))
    x[5, 7] = bad
    for transpose_x, right in (False, array(normal(1, 600, 41))), (True, array(normal(1, 400, 41))):
        spoiled = right.copy()
        spoiled[::16, -1] = bad
        skipped, full = (run("dense_product", x, each, None, transpose_x, False, False) for each in (right, spoiled))
        assert bits(skipped[:, :-1]) == bits(full[:, :-1])
        assert np.isnan(full[:, -1]).all() and np.isfinite(skipped).all(1).sum() == len(skipped) - 1


def test_the_relu_is_the_stock_one_and_its_gradient_stops_a_nan():
    x = array([[np.nan, -np.inf, np.inf, -1]])
    stock = ms.ops.relu(ms.Tensor(x)).asnumpy()
    np.testing.assert_array_equal(run("bias_relu", x, None, None, True), stock)
    np.testing.assert_array_equal(run("dense_product", x.T.copy(), array([[1]]), None, False, False, True), stock.T)
    np.testing.assert_array_equal(run("bias_relu", x, None, array([[0, -1, 1, 1]]), False), [[0, 0, np.inf, -1]])


def test_a_hub_gets_the_other_terms_once():
    indptr, indices = np.array([0, 1, 90001, 90003]), np.arange(90003) % 3
    x, addend, eps, bias = (array(normal(0, *shape)) for shape in ((3, 20), (3, 20), (1,), (20,)))
    arguments = x, indptr, indices, None, None, None, None, addend, eps, bias, None, MEAN, True
    assert_close(at_any_thread_count(lambda: run("spmm_add", *arguments)), OPS["spmm_add"].expected(*arguments))


@pytest.mark.parametrize(
    ("hidden", "activation", "aggr", "compiled"),
    [(3, None, "add", True), (3, None, "mean", False), (3, "tanh", "add", False), (9, None, "add", False)],
)
def test_gin_is_its_network_on_the_sums(hidden, activation, aggr, compiled):
    network = ms.nn.SequentialCell(ms.nn.Dense(5, hidden, activation=activation), ms.nn.ReLU(), ms.nn.Dense(hidden, 2))
    layer, matrix = nn.GINConv(network, 0.25, True, aggr=aggr), adjacency(EDGES, NODES, NODES)
    matrix = tensor(matrix / np.maximum(matrix.sum(1, keepdims=True), 1) if aggr == "mean" else matrix)
    x, edges, weights = tensor(normal(0, NODES, 5)), ms.Tensor(EDGES), layer.trainable_params()

    def fused(x):
        return layer(x, edges) ** 2

    def plain(x):
        return network(ms.ops.matmul(matrix, x) + (1 + layer.eps) * x) ** 2

    ours, stock = (ms.value_and_grad(function, 0, weights) for function in (fused, plain))
    assert_close(to_arrays((ms.jit(ours) if compiled else ours)(x)), to_arrays(stock(x)))


def test_a_hook_on_a_relu_is_called():
    network, seen = ms.nn.SequentialCell(ms.nn.Dense(5, 3), ms.nn.ReLU()), []
    network[1].register_forward_hook(lambda cell, inputs, out: seen.append(out.shape))
    nn.GINConv(network)(tensor(normal(0, NODES, 5)), ms.Tensor(EDGES))
    assert seen == [(NODES, 3)]
