"""Learned values inside a Graph get their gradient, and compiled code follows them, wherever the Graph is built."""

import mindspore as ms
import numpy as np
import pytest
from layers import edge_layer_reference
from layers.layer_reference import CHANNELS, EDGES, NODES, WEIGHT, X, gcn, normal, parameters_of, slopes, tensor
from support import raises, to_arrays

import ms_ops_gnn
from ms_ops_gnn import nn

OTHER = np.array([[0, 1, 2, 6], [6, 2, 1, 3]])
READY = {"add_self_loops": True, "normalize": True}


def assert_near(actual, expected):
    np.testing.assert_allclose(actual.asnumpy(), expected, atol=2e-5)


class Holder(ms.nn.Cell):
    """Keeps its Graph, which it gives to a layer or reads itself."""

    def __init__(self, reads_itself=False, **options):
        super().__init__()
        self.weight, self.conv = ms.Parameter(tensor(WEIGHT)), nn.GCNConv(CHANNELS, 3, bias=False)
        self.graph, self.reads_itself = nn.Graph(ms.Tensor(EDGES), NODES, self.weight, **options), reads_itself

    def construct(self, x):
        if not self.reads_itself:
            return self.conv(x, self.graph)
        graph = self.graph
        return ms_ops_gnn.spmm_csr(self.conv.lin(x), graph.indptr, graph.indices, graph.weight, "sum", graph.transposed)

    def expected(self, weight, edges=EDGES):
        return gcn(parameters_of(self.conv), X, weight, edges=edges)


def stepper(model, mode, request):
    differentiate = ms.value_and_grad(ms.jit(model) if mode == "jitted model" else model, None, model.weight)
    if mode == "graph mode":
        request.getfixturevalue("graph_mode")

    def step(x):
        return differentiate(x)

    return ms.jit(step) if mode == "jitted step" else step


@pytest.mark.parametrize(
    ("mode", "options"),
    [
        *[("eager", options) for options in ({}, READY, {**READY, "reads_itself": True})],
        ("jitted model", {}),
        ("jitted step", {**READY, "reads_itself": True}),
        ("graph mode", READY),
    ],
    ids=str,
)
def test_a_parameter_in_a_kept_graph_is_trained_and_a_new_graph_is_seen(mode, options, request):
    model = Holder(**options)
    step = stepper(model, mode, request)
    for weight in WEIGHT, WEIGHT[::-1] ** 2:
        model.weight.copy_(tensor(weight))
        out, gradient = step(tensor(X))
        assert_near(out, model.expected(weight))
        assert_near(gradient, slopes(lambda v: model.expected(v[0]).sum(), [weight])[0])
    model.graph = nn.Graph(ms.Tensor(EDGES[::-1].copy()), NODES, model.weight, **READY)
    assert_near(step(tensor(X))[0], model.expected(weight, EDGES[::-1]))


def test_compiled_code_follows_a_graph_that_is_replaced(graph_mode):
    first, second = nn.Graph(ms.Tensor(EDGES), NODES), nn.Graph(ms.Tensor(OTHER), NODES)
    model = Holder()
    listed, graph = [first], first

    @ms.jit
    def by_closure(x):
        return model.conv(x, graph), model.conv(x, listed[0])

    for graph, edges in [(first, EDGES), (second, OTHER)] * 2:
        model.graph = listed[0] = graph
        for out in model(tensor(X)), *by_closure(tensor(X)):
            assert_near(out, model.expected(1, edges))
    assert len(model.compile_cache) == 2


@pytest.mark.parametrize("is_parameter", [True, False], ids=["parameter", "computed"])
@pytest.mark.parametrize("way", ["jit", "recompute", "Cell.recompute"])
def test_a_graph_as_an_argument_keeps_its_gradients(way, is_parameter):
    class Both(ms.nn.Cell):
        def __init__(self):
            super().__init__()
            self.gcn, self.gat = nn.GCNConv(CHANNELS, 3), nn.GATConv(3, 2, edge_dim=2)

        def construct(self, x, graph):
            return self.gat(self.gcn(x, graph), graph)

    model, attr = Both(), normal(5, len(WEIGHT), 2)
    learned = [ms.Parameter(tensor(WEIGHT), "weight"), ms.Parameter(tensor(attr), "attr")]
    call = {"jit": lambda: ms.jit(model), "recompute": lambda: lambda *given: ms.recompute(model, *given)}
    call = call.get(way, lambda: model.recompute() or model)()

    def loss(x):
        weight, attr = learned if is_parameter else [value * 1 for value in learned]
        return call(x, nn.Graph(ms.Tensor(EDGES), NODES, weight, edge_attr=attr)).sum()

    def expected(values):
        h = gcn({**parameters_of(model.gcn), "lin.weight": values[2]}, X, values[0])
        return edge_layer_reference.gat(parameters_of(model.gat), h, h, EDGES, values[1])[0].sum()

    wanted = slopes(expected, [WEIGHT, attr, parameters_of(model.gcn)["lin.weight"]])
    for _ in range(2):
        for gradient, slope in zip(ms.grad(loss, None, [*learned, model.gcn.lin.weight])(tensor(X)), wanted):
            assert_near(gradient, slope)


def test_what_compiled_code_would_freeze_is_refused():
    model = Holder()

    @ms.jit
    def read(graphs):
        return graphs[0].weight

    def loss(weight):
        model.graph = nn.Graph(ms.Tensor(EDGES), NODES, weight * 2)
        return ms.jit(model)(tensor(X))

    with raises(ValueError, "Graph", "edge_weight is a Parameter", "build the Graph there"):
        read([model.graph])
    with raises(ValueError, "Graph", "no gradient to the edge_weight", "Pass the Graph as an argument"):
        ms.grad(loss)(tensor(WEIGHT))


def test_a_cache_never_keeps_a_learned_weight():
    layer, edges, kept = nn.GCNConv(CHANNELS, 3, cached=True), ms.Tensor(EDGES), tensor(WEIGHT)

    def call(weight):
        return layer(tensor(X), edges, weight)

    assert_near(call(kept), gcn(parameters_of(layer), X, WEIGHT))
    assert_near(call(kept * kept), gcn(parameters_of(layer), X, WEIGHT**2))
    wanted = slopes(lambda v: gcn(parameters_of(layer), X, v[0]).sum(), [WEIGHT])[0]
    for differentiate in ms.grad(call), ms.grad(call), ms.jit(ms.grad(call)):
        assert_near(differentiate(kept), wanted)


@pytest.mark.parametrize(
    ("kind", "fill", "compiled"), [("gat", [0.5, -1], False), ("gatv2", [0.7], False), ("gatv2", [[0.5, -1]], True)]
)
def test_a_fill_value_that_is_a_parameter_is_trained(kind, fill, compiled):
    parameter, attr = ms.Parameter(tensor(fill)), normal(5, len(WEIGHT), 2)
    layer = {"gat": nn.GATConv, "gatv2": nn.GATv2Conv}[kind](CHANNELS, 3, edge_dim=2, fill_value=parameter)
    assert parameter.name == "fill_value"
    assert any(found is parameter for found in layer.trainable_params())

    def expected(values):
        run = getattr(edge_layer_reference, kind)
        return run(parameters_of(layer), X, X, EDGES, attr, fill_value=values[0].reshape(-1))[0].sum()

    differentiate = ms.grad(ms.jit(layer) if compiled else layer, None, parameter)
    gradient = to_arrays(differentiate(tensor(X), ms.Tensor(EDGES), tensor(attr)))
    assert gradient.any()
    np.testing.assert_allclose(gradient, slopes(expected, [np.array(fill)])[0], atol=2e-5)
    parameter.set_data(parameter + 1)
    layer.reset_parameters()
    assert_near(parameter, fill)
