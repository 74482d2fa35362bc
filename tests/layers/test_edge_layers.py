"""The layers that take edge features, relations or a network, against NumPy and in every mode."""

import copy

import hypothesis
import hypothesis.strategies as st
import mindspore as ms
import numpy as np
import pytest
from layers import edge_layer_reference as reference
from layers.layer_reference import BIPARTITE_EDGES, EDGES, NODES, TARGETS, normal, parameters_of, tensor
from support import HALVES, raises, to_arrays

from ms_ops_gnn import nn

WIDTH, EDGE_DIM = 4, 2
X, NO_EDGES = normal(2, NODES, WIDTH), np.zeros((2, 0), np.int64)


class Bend(ms.nn.Cell):
    """x / (1 + x^2), from stock ops that have every derivative on every device."""

    def construct(self, x):
        return x / (x * x + 1)


class Map(ms.nn.Dense):
    """Not a plain Dense, so EdgeConv applies it to each edge."""


def mlp(inputs, first=ms.nn.Dense):
    return ms.nn.SequentialCell(first(inputs, 3), Bend(), ms.nn.Dense(3, 2))


def gin(**options):
    return nn.GINConv(mlp(WIDTH), **options)


def gine(**options):
    return nn.GINEConv(mlp(WIDTH), **options)


def edge_conv(first=ms.nn.Dense, **options):
    return nn.EdgeConv(mlp(2 * WIDTH, first), **options)


def rgcn(out_channels=WIDTH, **options):
    return nn.RGCNConv(WIDTH, out_channels, **options)


def gat(**options):
    return nn.GATConv(WIDTH, 3, **options)


def gatv2(**options):
    return nn.GATv2Conv(WIDTH, 3, **options)


def transformer(**options):
    return nn.TransformerConv(WIDTH, 3, **options)


# Together, these take every path. RGCN's depends on the numbers of relations and edges, and on the widths.
KINDS = {
    "gin": (gin, {"eps": 0.5, "train_eps": True}),
    "gine": (gine, {"edge_dim": EDGE_DIM}),
    "edge_conv": (edge_conv, {}),
    "rgcn": (rgcn, {"num_relations": 3, "num_bases": 2}),
    "rgcn-many": (rgcn, {"num_relations": 17, "num_blocks": 2}),
    "gat": (gat, {"heads": 2, "edge_dim": EDGE_DIM}),
    "gatv2": (gatv2, {"heads": 2, "edge_dim": EDGE_DIM, "fill_value": 0.5, "residual": True}),
    "transformer": (transformer, {"heads": 2, "edge_dim": EDGE_DIM, "beta": True}),
    "gin-max": (gin, {"aggr": "max"}),
    "gine-mean": (gine, {"aggr": "mean"}),
    "edge_conv-any": (edge_conv, {"first": Map, "aggr": "mean"}),
    "rgcn-narrow": (rgcn, {"out_channels": 1, "num_relations": 3}),
    "rgcn-sum": (rgcn, {"out_channels": 1, "num_relations": 3, "aggr": "add", "root_weight": False, "bias": False}),
    "rgcn-max": (rgcn, {"num_relations": 17, "aggr": "max"}),
    "gat-plain": (gat, {"add_self_loops": False}),
    "gatv2-shared": (gatv2, {"heads": 2, "concat": False, "share_weights": True, "bias": False}),
    "gatv2-max": (gatv2, {"edge_dim": EDGE_DIM, "fill_value": "max", "negative_slope": 0.5}),
    "transformer-plain": (transformer, {"heads": 2, "concat": False, "root_weight": False}),
}
MAIN = list(KINDS)[:8]
ATTENTION = [kind for kind, (make, _) in KINDS.items() if make in (gat, gatv2, transformer)]
each_kind = pytest.mark.parametrize("kind", KINDS)


class Model(ms.nn.Cell):
    """One layer, called as `model(x, attr, types, edges)`. It takes its columns of `attr`, or `types`, or neither."""

    def __init__(self, kind, dtype=ms.float32):
        super().__init__()
        make, self.options = KINDS[kind]
        self.layer, self.reference = make(**self.options), getattr(reference, make.__name__)
        self.relations, self.edge_dim = self.options.get("num_relations"), self.options.get("edge_dim")
        self.edge_dim = self.edge_dim or (WIDTH if make is gine else None)
        for seed, parameter in enumerate(self.trainable_params(), 10):
            parameter.set_data(tensor(0.5 * normal(seed, *parameter.shape)))
            parameter.set_dtype(dtype)

    def construct(self, x, extra, edges):
        return self.layer(x, edges, extra) if self.relations or self.edge_dim else self.layer(x, edges)

    def extra(self, edges):
        if self.relations:
            return np.arange(edges.shape[1]) ** 2 % 3 * (self.relations // 2)
        return normal(7, edges.shape[1], self.edge_dim or 1)

    def whole(self, x, extra, edges, parameters=None):
        sides, extra = x if isinstance(x, tuple) else (x, x), extra if self.relations or self.edge_dim else None
        return self.reference({**parameters_of(self.layer), **(parameters or {})}, *sides, edges, extra, **self.options)

    def expected(self, *arguments):
        whole = self.whole(*arguments)
        return whole[0] if isinstance(whole, tuple) else whole


def tensors(value, dtype=ms.float32):
    if isinstance(value, tuple):
        return tuple(tensors(part, dtype) for part in value)
    return tensor(value).astype(dtype) if value.dtype.kind == "f" else ms.Tensor(value)


def assert_near(actual, expected, tolerance=1e-4):
    assert actual.shape == expected.shape
    limit = tolerance * np.abs(expected).max(initial=1)
    np.testing.assert_allclose(actual.astype(np.float64), expected, 0, limit, False)


class Step(ms.nn.Cell):
    """The output, and the gradients of half its sum of squares for x, the edges' features and the parameters."""

    def __init__(self, model, prepare=None):
        super().__init__(auto_prefix=False)
        self.model, self.weights, self.prepare = model, ms.ParameterTuple(model.trainable_params()), prepare

    def loss(self, x, extra, edges):
        out = self.model(x, extra, edges) if self.prepare is None else self.prepare(self.model, x, extra, edges)
        wide = out.astype(ms.float32)
        return (wide * wide).sum() * 0.5, out

    def construct(self, x, extra, edges):
        differentiate = ms.value_and_grad(self.loss, (0, 1) if self.model.edge_dim else (0,), self.weights, True)
        (_, out), (by_input, by_parameter) = differentiate(x, extra, edges)
        return out, (by_input if self.model.edge_dim else (by_input,)) + by_parameter


def variables_of(model, x, extra):
    """What a Step differentiates for, and the model's output as a function of them."""
    names = [name for name, parameter in model.layer.parameters_and_names() if parameter.requires_grad]
    inputs = [x, extra] if model.edge_dim else [x]

    def function(values, edges):
        parameters = dict(zip(names, values[len(inputs) :]))
        return model.expected(values[0], values[1] if model.edge_dim else extra, edges, parameters)

    return inputs + [parameters_of(model.layer)[name] for name in names], function


def check_slopes(gradients, values, function, tolerance, step=1e-6):
    """Checks each gradient along one random direction."""
    assert len(gradients) == len(values)
    for chosen, gradient in enumerate(gradients):
        along = normal(chosen, *values[chosen].shape)
        above, below = (
            function([v + s * along if i == chosen else v for i, v in enumerate(values)]) for s in (step, -step)
        )
        terms = gradient.astype(np.float64) * along
        assert gradient.shape == along.shape
        assert abs(terms.sum() - (above - below) / (2 * step)) <= tolerance * max(np.linalg.norm(terms), 1), chosen


def check_outcome(model, outcome, x, edges, tolerance=1e-4):
    (out, gradients), (values, function) = to_arrays(outcome), variables_of(model, x, model.extra(edges))
    assert_near(out, function(values, edges), tolerance)
    check_slopes(gradients, values, lambda v: (function(v, edges) ** 2).sum() / 2, 3 * tolerance)


def check_step(model, x, edges, step=None):
    check_outcome(model, (step or Step(model))(*tensors((x, model.extra(edges), edges))), x, edges)


@each_kind
def test_values_and_gradients(kind):
    model = Model(kind)
    for x, edges in (X, EDGES), (X[:3], EDGES % 3), (X, NO_EDGES), (X[:0], NO_EDGES):
        check_step(model, x, edges)


@each_kind
def test_two_sides(kind):
    model, x = Model(kind), (X, normal(3, TARGETS, WIDTH))
    given = (x, model.extra(BIPARTITE_EDGES), BIPARTITE_EDGES)
    assert_near(model(*tensors(given)).asnumpy(), model.expected(*given))


@each_kind
@hypothesis.settings(max_examples=6)
@hypothesis.given(nodes=st.integers(1, NODES), data=st.data())
def test_any_small_graph(kind, nodes, data):
    node = st.integers(0, nodes - 1)
    edges = np.array(data.draw(st.lists(st.tuples(node, node), max_size=20)), np.int32).reshape(-1, 2).T.copy()
    model = Model(kind)
    given = (X[:nodes], model.extra(edges), edges)
    assert_near(model(*tensors(given)).asnumpy(), model.expected(*given))


def on_padded_graph(model, x, extra, edges):
    graph = nn.Graph(edges, x.shape[0], None, False, False, False, extra if model.edge_dim else None, True)
    return model.layer(x, graph, extra) if model.relations else model.layer(x, graph)


def check_padded(model, step):
    """The padding comes first and last, and its features are NaN."""
    extra = model.extra(EDGES)
    junk = np.full((1, *extra.shape[1:]), -1 if model.relations else np.nan)
    out, gradients = step(*tensors((X, np.r_[junk, extra, junk], np.c_[[-1, 2], EDGES, [1, -1]])))
    if model.edge_dim:
        by_edge = gradients[1].asnumpy()
        assert not by_edge[[0, -1]].any()
        gradients = (gradients[0], ms.Tensor(by_edge[1:-1]), *gradients[2:])
    check_outcome(model, (out, gradients), X, EDGES)


@each_kind
def test_a_padded_graph_changes_nothing(kind):
    model = Model(kind)
    check_padded(model, Step(model, on_padded_graph))


@pytest.mark.legacy_kernels("OnesLike", "ZerosLike")
@pytest.mark.parametrize("kind", MAIN)
def test_one_compiled_step_serves_graphs_of_every_size(kind, graph_mode):
    model, is_padded = Model(kind), kind in ("gine", "rgcn-many", "gatv2")
    step, extra = Step(model, on_padded_graph if is_padded else None), tensors(model.extra(EDGES))
    shapes = (None, WIDTH), (None, *extra.shape[1:]), (2, None)
    step.set_inputs(*(ms.Tensor(shape=s, dtype=d) for s, d in zip(shapes, (ms.float32, extra.dtype, ms.int64))))
    for x, edges in (X, EDGES), (X[:3], EDGES[:, [0, 2, 3]]), (X[:2], NO_EDGES):
        check_step(model, x, edges, step)
    if is_padded:
        check_padded(model, step)
    assert len(step.compile_cache) == 1


@pytest.mark.parametrize(("kind", "compiled"), [(kind, False) for kind in KINDS] + [("gine", True)])
def test_second_derivatives(kind, compiled):
    """As in a force field: the gradient of a function of the gradient for x."""
    model, along = Model(kind), normal(4, *X.shape)
    direction, edges, parameters = tensor(along), ms.Tensor(EDGES), model.trainable_params()

    def energy(x, extra):
        out = model(x * x + x, extra, edges)
        return (out * out).sum()

    def slope(x, extra):
        return (ms.grad(energy)(x, extra) * direction).sum()

    def second(x, extra):
        return ms.grad(slope, (0, 1) if model.edge_dim else (0,), parameters)(x, extra)

    values, function = variables_of(model, X, model.extra(EDGES))

    def expected_slope(values):
        sides = [values[0] + step * along for step in (1e-5, -1e-5)]
        above, below = ((function([x * x + x, *values[1:]], EDGES) ** 2).sum() for x in sides)
        return (above - below) / 2e-5

    by_input, by_parameter = to_arrays((ms.jit(second) if compiled else second)(*tensors((X, model.extra(EDGES)))))
    check_slopes((by_input if model.edge_dim else (by_input,)) + by_parameter, values, expected_slope, 1e-3, 1e-5)


@pytest.mark.parametrize("dtype", HALVES)
@pytest.mark.parametrize("kind", ["rgcn", "rgcn-many", "gat", "gatv2", "transformer"])
def test_half_types(kind, dtype):
    model = Model(kind, getattr(ms, dtype))
    outcome = Step(model)(*tensors((X, model.extra(EDGES), EDGES), getattr(ms, dtype)))
    assert {part.dtype.name for part in to_arrays((outcome[0], *outcome[1]))} == {dtype}
    check_outcome(model, outcome, X, EDGES, {"float16": 1e-2, "bfloat16": 8e-2}[dtype])


@pytest.mark.parametrize("level", ["O1", "O2", "auto"])
@pytest.mark.parametrize("kind", MAIN)
def test_automatic_mixed_precision(kind, level, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)  # O1 writes the rewritten network there
    model = Model(kind)
    given = (X, model.extra(EDGES), EDGES)
    expected = model.expected(*given)
    assert_near(ms.amp.auto_mixed_precision(model, level)(*tensors(given)).asnumpy(), expected, 1e-2)


@pytest.mark.legacy_kernels
@pytest.mark.parametrize("kind", ["edge_conv", "rgcn-many", "transformer"])
def test_vmap(kind):
    model = Model(kind)
    examples = [(X, model.extra(EDGES), EDGES), (-X[::-1], model.extra(EDGES)[::-1], EDGES % 3)]

    def call(x, extra, edges):
        return model(x, extra, edges)

    out = ms.vmap(call)(*tensors(tuple(map(np.array, zip(*examples)))))
    assert_near(out.asnumpy(), np.array([model.expected(*example) for example in examples]))


@pytest.mark.parametrize(("kind", "compiled"), [(kind, False) for kind in ATTENTION] + [("gat", True)])
def test_attention_weights(kind, compiled):
    model = Model(kind)
    extra = model.extra(EDGES) if model.edge_dim else None

    def call(x, edges, extra):
        return model.layer(x, edges, extra, return_attention_weights=True)

    given = tensor(X), ms.Tensor(EDGES), None if extra is None else tensor(extra)
    out, (edges, weights) = to_arrays((ms.jit(call) if compiled else call)(*given))
    expected, (expected_edges, expected_weights) = model.whole(X, extra, EDGES)
    assert_near(out, expected)
    np.testing.assert_array_equal(edges, expected_edges, strict=True)
    assert_near(weights, expected_weights)


@pytest.mark.parametrize("make", [gatv2, transformer])
def test_dropout_acts_on_the_attention_in_training_only(make):
    layer, given = make(heads=8, dropout=0.5), (tensor(X), ms.Tensor(EDGES), None, True)
    out, (_, weights) = to_arrays(layer(*given))
    dropped_out, (_, dropped) = to_arrays(layer.set_train()(*given))
    assert not np.allclose(out, dropped_out)
    if make is transformer:
        assert_near(dropped, weights)
    else:
        assert 0.3 < (dropped == 0).mean() < 0.7
        assert_near(dropped, 2 * weights * (dropped != 0))


@pytest.mark.parametrize("numbers", [None, np.array([3, 3, 0, 1, 2, 1, 0])], ids=["none", "numbers"])
def test_nodes_without_features_are_one_hot(numbers):
    model = Model("rgcn")
    edges, x = (EDGES % WIDTH, np.eye(WIDTH)) if numbers is None else (EDGES, np.eye(WIDTH)[numbers])
    out = model(None if numbers is None else ms.Tensor(numbers), *tensors((model.extra(edges), edges)))
    assert_near(out.asnumpy(), model.expected(x, model.extra(edges), edges))


def test_a_hook_in_edge_convs_network_sees_each_edge():
    model, seen = copy.deepcopy(Model("edge_conv")), []
    model.layer.nn[0].register_forward_hook(lambda cell, inputs, out: seen.append(out.shape))
    check_step(model, X, EDGES)
    assert seen == [(EDGES.shape[1], 3)]


def test_shared_weights_keep_both_of_their_names():
    layer = gatv2(share_weights=True)
    assert {"lin_l.weight", "lin_r.weight"} <= set(layer.state_dict())
    assert [parameter.name for parameter in layer.trainable_params()] == ["att", "bias", "lin_l.weight", "lin_l.bias"]


def looped():
    return nn.Graph(ms.Tensor(EDGES), NODES, add_self_loops=True)


def attr(width, count=10):
    return ms.ops.ones((count, width))


def types(*last):
    return ms.Tensor([0] * (10 - len(last)) + list(last))


MISTAKES = {
    "GINEConv: edge_attr is needed": lambda x, edges: gine()(x, edges),
    "GINEConv: edge_attr must have shape [edges, 4]": lambda x, edges: gine()(x, edges, attr(2)),
    "GINEConv: edge_attr has shape (9, 4)": lambda x, edges: gine()(x, edges, attr(4, 9)),
    "GINEConv: the Graph's new loops have no edge_attr": lambda x, edges: gine()(x, looped(), attr(4)),
    "GINConv: size is (7, 3)": lambda x, edges: gin()(x, edges, (7, 3)),
    "GINConv: edge_index[0, 6] = 5 is out of range": lambda x, edges: gin()(x[:5], edges[:, :7] % 6),
    "EdgeConv: nn takes 8 features": lambda x, edges: edge_conv()(x[:, :3], edges),
    "EdgeConv: aggr must be": lambda x, edges: edge_conv(aggr="median"),
    "RGCNConv: edge_type[9] = 3 is out of range": lambda x, edges: rgcn(num_relations=3)(x, edges, types(3)),
    "RGCNConv: edge_type[9] = -1 is negative": lambda x, edges: rgcn(num_relations=3)(x, edges, types(-1)),
    "RGCNConv: the Graph's new loops have no edge_type": lambda x, edges: rgcn(num_relations=3)(x, looped(), types()),
    "RGCNConv: num_blocks must divide": lambda x, edges: rgcn(num_relations=3, num_blocks=3),
    "GATConv: edge_attr was given, but": lambda x, edges: gat()(x, edges, attr(2)),
    "GATv2Conv: fill_value must be": lambda x, edges: gatv2(edge_dim=2, fill_value=ms.Tensor([1.0, 2.0, 3.0])),
    "TransformerConv: edge_attr is needed": lambda x, edges: transformer(edge_dim=2)(x, edges),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named(message):
    with raises(ValueError, *message.split(": ")):
        MISTAKES[message](tensor(X), ms.Tensor(EDGES)).asnumpy()
