"""The layers on the operators' own grid: second derivatives, half types, empty sides, dynamic shapes and vmap."""

import hypothesis
import hypothesis.strategies as st
import mindspore as ms
import numpy as np
import pytest
from layers.layer_reference import CHANNELS, EDGES, NODES, X, gat, gcn, normal, parameters_of, sage, slopes, tensor
from support import HALVES, available, to_arrays

from ms_ops_gnn import nn

KINDS = {
    "gcn": (nn.GCNConv, {}),
    "gcn-weighted": (nn.GCNConv, {"improved": True}),
    "sage": (nn.SAGEConv, {}),
    "sage-max": (nn.SAGEConv, {"aggr": "max", "project": True, "normalize": True}),
    "gat": (nn.GATConv, {"heads": 2}),
    "gat-mean": (nn.GATConv, {"heads": 2, "concat": False, "residual": True, "add_self_loops": False}),
}
each_kind = pytest.mark.parametrize("kind", KINDS)
both_modes = pytest.mark.parametrize("compiled", [False, True], ids=["eager", "compiled"])
# Compiling is slow, and these take nearly every path of the others.
RICH = ["gcn-weighted", "sage-max", "gat-mean"]


def in_both_modes(compiled_kinds):
    """Every kind eagerly, and those compiled."""
    cases = [pytest.param(kind, False, id=f"{kind}-eager") for kind in KINDS]
    cases += [pytest.param(kind, True, id=f"{kind}-compiled") for kind in compiled_kinds]
    return pytest.mark.parametrize(("kind", "compiled"), cases)


class Model(ms.nn.Cell):
    """One layer, called as `model(x, weight, edges)`."""

    def __init__(self, kind, dtype=ms.float32):
        super().__init__()
        layer_class, self.options = KINDS[kind]
        self.layer, self.is_weighted = layer_class(CHANNELS, 3, **self.options), kind == "gcn-weighted"
        for seed, parameter in enumerate(self.trainable_params(), 10):
            parameter.set_data(tensor(0.5 * normal(seed, *parameter.shape)))
            parameter.set_dtype(dtype)

    def construct(self, x, weight, edges):
        return self.layer(x, edges, weight) if self.is_weighted else self.layer(x, edges)

    def expected(self, x, weight, edges, parameters=None):
        p = parameters_of(self.layer)
        p = p if parameters is None else dict(zip(p, parameters))
        if isinstance(self.layer, nn.GCNConv):
            return gcn(p, x, weight if self.is_weighted else 1.0, edges=edges, **self.options)
        sides = x if isinstance(x, tuple) else (x, x)
        return (sage if isinstance(self.layer, nn.SAGEConv) else gat)(p, *sides, edges, **self.options)

    def values(self):
        return list(parameters_of(self.layer).values())


class Step(ms.nn.Cell):
    """The output, and the gradients of its product with `cotangent` for x, the weights and the parameters."""

    def __init__(self, model):
        super().__init__(auto_prefix=False)
        self.model, self.weights = model, ms.ParameterTuple(model.trainable_params())

    def loss(self, x, weight, edges, cotangent):
        out = self.model(x, weight, edges)
        return (out.astype(cotangent.dtype) * cotangent).sum(), out

    def construct(self, x, weight, edges, cotangent):
        differentiate = ms.value_and_grad(self.loss, (0, 1), self.weights, has_aux=True)
        (_, out), (by_input, by_parameter) = differentiate(x, weight, edges, cotangent)
        return out, by_input + by_parameter


def stepper(model, compiled):
    step = Step(model)

    def call(x, weight, edges, cotangent):
        return step(x, weight, edges, cotangent)

    return ms.jit(call) if compiled else call


def weight_for(edges):
    return np.linspace(0.5, 2, edges.shape[1])


def assert_near(actual, expected, tolerance):
    assert actual.shape == expected.shape
    np.testing.assert_allclose(
        actual.astype(np.float64), expected, 0, tolerance * np.abs(expected).max(initial=1), False
    )


def check_step(model, step, x, edges, dtype=ms.float32, tolerance=1e-4):
    """Returns the results' dtypes. The reference starts from the inputs as they are rounded to `dtype`."""
    tensors = [
        tensor(value).astype(dtype) if dtype != ms.float64 else ms.Tensor(value) for value in (x, weight_for(edges))
    ]
    x, weight = (value.asnumpy().astype(np.float64) for value in tensors)
    expected = model.expected(x, weight, edges)
    cotangent = normal(1, *expected.shape).astype(np.float64 if dtype == ms.float64 else np.float32)
    out, gradients = to_arrays(step(*tensors, ms.Tensor(edges), ms.Tensor(cotangent)))
    wanted = slopes(lambda v: (model.expected(*v[:2], edges, v[2:]) * cotangent).sum(), [x, weight, *model.values()])
    assert len(gradients) == len(wanted)
    for actual, right in zip([out, *gradients], [expected, *wanted]):
        assert_near(actual, right, tolerance)
    return [result.dtype.name for result in (out, *gradients)]


@in_both_modes([*RICH, "gat"])
def test_second_derivatives(kind, compiled):
    """As in a force field: the parameters' gradient of a function of the inputs' gradient."""
    model, weight, edges = Model(kind), weight_for(EDGES), ms.Tensor(EDGES)
    parameters, along = model.trainable_params(), (normal(4, *X.shape), normal(5, *weight.shape))
    cotangent = normal(1, *model.expected(X, weight, EDGES).shape)
    x_along, weight_along, factors = tensor(along[0]), tensor(along[1]), tensor(cotangent)

    def energy(x, weight):
        # The products put a stock op on each side of the layer, as in a model.
        out = model(x * x + x, weight * weight, edges)
        return (out * out * factors).sum()

    def slope(x, weight):
        by_x, by_weight = ms.grad(energy, (0, 1))(x, weight)
        return (by_x * x_along).sum() + (by_weight * weight_along).sum()

    def second(x, weight):
        return ms.grad(slope, (0, 1), parameters)(x, weight)

    def expected_slope(values):
        sides = []
        for step in 1e-4, -1e-4:
            x, weight = (value + step * direction for value, direction in zip(values, along))
            sides.append((model.expected(x * x + x, weight * weight, EDGES, values[2:]) ** 2 * cotangent).sum())
        return (sides[0] - sides[1]) / 2e-4

    by_input, by_parameter = to_arrays((ms.jit(second) if compiled else second)(tensor(X), tensor(weight)))
    for actual, expected in zip(by_input + by_parameter, slopes(expected_slope, [X, weight, *model.values()], 1e-4)):
        assert_near(actual, expected, 5e-4)


@pytest.mark.parametrize("kind", ["gcn", "sage", "gat"])
def test_an_eager_second_derivative_survives_views_around_a_layer(kind):
    model, edges, weight = Model(kind), ms.Tensor(EDGES), tensor(weight_for(EDGES))
    x = X if kind == "gat" else np.array([X, -X])

    def energy(x):
        out = ms.ops.reshape(model(x * x, weight, edges), (-1,))
        return (out * out).sum()

    def expected_slope(values):
        sides = [(values[0] + step) ** 2 for step in (1e-4, -1e-4)]
        above, below = (
            sum((model.expected(one, 1, EDGES) ** 2).sum() for one in side.reshape(-1, *X.shape)) for side in sides
        )
        return (above - below) / 2e-4

    assert_near(ms.grad(ms.grad(energy))(tensor(x)).asnumpy(), slopes(expected_slope, [x], 1e-4)[0], 5e-4)


def test_a_zero_row_of_a_normalised_sage_has_finite_derivatives():
    layer, edges = nn.SAGEConv(CHANNELS, 3, normalize=True, root_weight=False, bias=False), ms.Tensor(EDGES)

    def energy(x):
        out = layer(x, edges)
        return (out * out * out).sum()

    assert not layer(tensor(X), edges).asnumpy()[6].any()
    assert np.isfinite(ms.grad(ms.grad(energy))(tensor(X)).asnumpy()).all()


@both_modes
@pytest.mark.parametrize("dtype", HALVES + available("float64"))
@pytest.mark.parametrize("kind", RICH)
def test_parameters_and_features_of_another_dtype(kind, dtype, compiled):
    model, tolerance = Model(kind, getattr(ms, dtype)), {"float16": 1e-2, "bfloat16": 8e-2, "float64": 1e-7}[dtype]
    assert set(check_step(model, stepper(model, compiled), X, EDGES, getattr(ms, dtype), tolerance)) == {dtype}


@both_modes
@pytest.mark.parametrize("level", ["O1", "O2", "auto"])
@pytest.mark.parametrize("kind", ["gcn-weighted", "sage", "gat-mean"])
def test_automatic_mixed_precision(kind, level, compiled, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)  # O1 writes the rewritten network there
    model = Model(kind)
    dtypes = check_step(model, stepper(ms.amp.auto_mixed_precision(model, level), compiled), X, EDGES, tolerance=1e-2)
    assert set(dtypes[1:]) == {"float32"}


@pytest.mark.large
@pytest.mark.parametrize("way", ["weights", "to_float", "O2", "compiled"])
def test_a_hubs_degree_does_not_overflow_float16(way):
    leaves = 70_000
    edges = ms.Tensor(np.stack([np.arange(1, leaves + 1), np.zeros(leaves, np.int64)]))
    layer, x, ones = nn.GCNConv(1, 1), ms.ops.ones((leaves + 1, 1), ms.float16), ms.ops.ones(leaves, ms.float16)
    layer.lin.weight.set_data(tensor([[1]]))
    net = (
        layer
        if way == "weights"
        else ms.amp.auto_mixed_precision(layer, "O2")
        if way == "O2"
        else layer.to_float(ms.float16)
    )

    def call(x, edges, weight):
        return net(x, edges, weight)

    for weight in ones, None:
        out = (ms.jit(call) if way == "compiled" else call)(x, edges, weight)
        assert out.asnumpy()[0, 0] == pytest.approx(leaves / np.sqrt(leaves + 1), rel=2e-3)


@both_modes
def test_a_long_row_is_normalised_under_to_float(compiled):
    model = Model("sage-max").to_float(ms.float16)

    def call(x, edges):
        return model(x, None, edges)

    out = (ms.jit(call) if compiled else call)(tensor(1000 * X), ms.Tensor(EDGES))
    assert_near(out.asnumpy(), model.expected(1000 * X, 1, EDGES), 1e-2)


NO_EDGES = np.zeros((2, 0), np.int64)


@in_both_modes(RICH)
def test_no_edges_and_no_nodes(kind, compiled):
    model = Model(kind)
    step = stepper(model, compiled)
    check_step(model, step, X, NO_EDGES)
    check_step(model, step, X[:0], NO_EDGES)


def test_a_prepared_graph_with_no_edges_or_no_nodes():
    for kind in "gcn", "sage", "gat":
        model = Model(kind)
        for x in X, X[:0]:
            for options in {}, {"add_self_loops": kind != "sage", "normalize": kind == "gcn"}:
                out = model.layer(tensor(x), nn.Graph(ms.Tensor(NO_EDGES), len(x), **options))
                assert_near(out.asnumpy(), model.expected(x, 1, NO_EDGES), 1e-5)


class Sides(ms.nn.Cell):
    """The output of a bipartite layer, and its sum's gradients for the parameters."""

    def __init__(self, model):
        super().__init__(auto_prefix=False)
        self.layer, self.weights = model.layer, ms.ParameterTuple(model.trainable_params())

    def apply_layer(self, x_src, x_dst, edges):
        return self.layer((x_src, x_dst), edges)

    def construct(self, x_src, x_dst, edges):
        return ms.value_and_grad(self.apply_layer, None, self.weights)(x_src, x_dst, edges)


def open_rows(*shape, dtype=ms.float32):
    return ms.Tensor(shape=shape, dtype=dtype)


@pytest.mark.parametrize(
    "mode", ["eager", pytest.param("dynamic", marks=pytest.mark.legacy_kernels("OnesLike", "ZerosLike"))]
)
@pytest.mark.parametrize("kind", ["sage", "gat-mean"])
def test_an_empty_side_after_an_ordinary_batch(request, kind, mode):
    """MindSpore's pool then hands the gradients memory that holds the last batch's."""
    model = Model(kind)
    step = Sides(model)
    if mode == "dynamic":
        request.getfixturevalue("graph_mode")
        step.set_inputs(open_rows(None, CHANNELS), open_rows(None, CHANNELS), open_rows(2, None, dtype=ms.int64))
    ordinary = X, X + 1, EDGES
    for x_src, x_dst, edges in ordinary, (X, X[:0], NO_EDGES), ordinary, (X[:0], X, NO_EDGES):
        out, gradients = to_arrays(step(tensor(x_src), tensor(x_dst), ms.Tensor(edges)))
        assert_near(out, model.expected((x_src, x_dst), 1, edges), 1e-4)
        wanted = slopes(lambda v, x=(x_src, x_dst), edges=edges: model.expected(x, 1, edges, v).sum(), model.values())
        for actual, expected in zip(gradients, wanted):
            assert_near(actual, expected, 1e-4)


@pytest.mark.legacy_kernels("OnesLike", "ZerosLike")
@pytest.mark.parametrize("kind", ["gcn", *RICH])
def test_one_compiled_step_serves_graphs_of_every_size(kind, graph_mode):
    model = Model(kind)
    step, width = Step(model), model.expected(X, 1, EDGES).shape[1]
    step.set_inputs(
        open_rows(None, CHANNELS), open_rows(None), open_rows(2, None, dtype=ms.int64), open_rows(None, width)
    )
    for x, edges in (
        (X, EDGES),
        (X[:3], EDGES[:, [0, 2, 3]]),
        (X[:1], NO_EDGES),
        (X[:0], NO_EDGES),
        (X, EDGES[::-1].copy()),
    ):
        check_step(model, step, x, edges)
    assert len(step.compile_cache) == 1


@pytest.mark.legacy_kernels
@pytest.mark.parametrize(("kind", "mapped"), [("gcn-weighted", "edges"), ("sage-max", "x"), ("gat", "all")])
def test_vmap(kind, mapped):
    model, in_axes = Model(kind), {"x": (0, None, None), "edges": (None, None, 0), "all": (0, 0, 0)}[mapped]
    examples = [
        (X, weight_for(EDGES), EDGES),
        (X[::-1] * 2, weight_for(EDGES) ** 2, EDGES[::-1]),
        (-X, np.ones(10), EDGES % 3),
    ]
    examples = [
        [own if axis == 0 else shared for own, shared, axis in zip(one, examples[0], in_axes)] for one in examples
    ]
    x, weight, edges = (np.array(column) if axis == 0 else column[0] for column, axis in zip(zip(*examples), in_axes))

    def call(x, weight, edges):
        return model(x, weight, edges)

    out = ms.vmap(call, in_axes)(tensor(x), tensor(weight), ms.Tensor(edges))
    assert_near(out.asnumpy(), np.array([model.expected(*example) for example in examples]), 1e-4)


@pytest.mark.legacy_kernels
@pytest.mark.parametrize("kind", ["gat-mean"])
def test_a_gradient_for_each_example(kind):
    model, weight, x = Model(kind), tensor(weight_for(EDGES)), np.array([X, X[::-1]])

    def loss(x, edges):
        out = model(x, weight, edges)
        return (out * out).sum()

    gradients = ms.vmap(ms.grad(loss), (0, None))(tensor(x), ms.Tensor(EDGES))
    expected = [slopes(lambda v: (model.expected(v[0], 1, EDGES) ** 2).sum(), [one])[0] for one in x]
    assert_near(gradients.asnumpy(), np.array(expected), 1e-4)


@each_kind
@hypothesis.settings(max_examples=15)
@hypothesis.given(nodes=st.integers(1, NODES), data=st.data())
def test_any_small_graph(kind, nodes, data):
    """At most one loop on a node, since the reference would add up several."""
    node = st.integers(0, nodes - 1)
    pairs = data.draw(st.lists(st.tuples(node, node), max_size=20))
    pairs = [pair for place, pair in enumerate(pairs) if pair[0] != pair[1] or pair not in pairs[:place]]
    model, edges = Model(kind), np.array(pairs, np.int32).reshape(-1, 2).T.copy()
    out = model(tensor(X[:nodes]), tensor(weight_for(edges)), ms.Tensor(edges))
    assert_near(out.asnumpy(), model.expected(X[:nodes], weight_for(edges), edges), 1e-4)


@pytest.mark.large
def test_a_matrix_too_large_for_our_own_kernel():
    layer, x = nn.GCNConv(600, 500), normal(8, NODES, 600)
    out, by_weight = ms.value_and_grad(layer, None, layer.lin.weight)(tensor(x), ms.Tensor(EDGES))
    assert_near(out.asnumpy(), gcn(parameters_of(layer), x), 1e-4)
    assert_near(by_weight.asnumpy(), np.tile(gcn({"lin.weight": np.eye(600)}, x).sum(0), (500, 1)), 1e-4)
