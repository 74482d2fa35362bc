"""The layers against dense NumPy references: values, and gradients by finite differences of those references."""

import mindspore as ms
import numpy as np
import pytest
from layers.layer_reference import (
    BIPARTITE_EDGES,
    CHANNELS,
    EDGES,
    NODES,
    TARGETS,
    WEIGHT,
    X_TARGETS,
    X,
    gat,
    gcn,
    normal,
    parameters_of,
    sage,
    slopes,
    sparse,
    tensor,
)

from ms_ops_gnn import nn


def check(layer, call, reference, inputs, compiled=False):
    """Compares `call(*inputs)`, and its gradients for inputs and parameters, with `reference(parameters, *inputs)`."""
    names, parameters = zip(*layer.parameters_and_names())
    values = [*inputs, *(0.5 * normal(seed, *parameter.shape) for seed, parameter in enumerate(parameters, 10))]
    for parameter, value in zip(parameters, values[len(inputs) :]):
        parameter.set_data(tensor(value))

    def expected(values):
        return reference(dict(zip(names, values[len(inputs) :])), *values[: len(inputs)])

    cotangent = normal(1, *expected(values).shape)

    def loss(cotangent, *tensors):
        out = call(*tensors)
        return (out * cotangent).sum(), out

    differentiate = ms.value_and_grad(loss, tuple(range(len(inputs) + 1)), list(parameters), has_aux=True)

    def step(*tensors):
        return differentiate(*tensors)

    (_, out), (by_input, by_parameter) = (ms.jit(step) if compiled else step)(*map(tensor, [cotangent, *inputs]))
    np.testing.assert_allclose(out.asnumpy(), expected(values), rtol=1e-4, atol=1e-5)
    wanted = slopes(lambda moved: (expected(moved) * cotangent).sum(), values)
    for gradient, slope in zip([*by_input[1:], *by_parameter] if inputs else by_parameter, wanted):
        np.testing.assert_allclose(gradient.asnumpy(), slope, rtol=1e-3, atol=1e-4)


both_modes = pytest.mark.parametrize("compiled", [False, True], ids=["eager", "compiled"])


@both_modes
@pytest.mark.parametrize("options", [{}, {"improved": True}, {"add_self_loops": False}, {"normalize": False}], ids=str)
def test_gcn_with_edge_weights(options, compiled):
    layer, edges = nn.GCNConv(CHANNELS, 3, **options), ms.Tensor(EDGES)

    def call(x, weight):
        return layer(x, edges, weight)

    check(layer, call, lambda p, x, weight: gcn(p, x, weight, **options), [X, WEIGHT], compiled)


def on(layer, graph):
    def call(x):
        return layer(x, graph)

    return call


@pytest.mark.parametrize("dtype", [ms.int32, ms.int64], ids=str)
@pytest.mark.parametrize("options", [{}, {"improved": True, "bias": False}, {"normalize": False}], ids=str)
def test_gcn_without_edge_weights(options, dtype):
    layer = nn.GCNConv(CHANNELS, 3, **options)
    check(layer, on(layer, ms.Tensor(EDGES, dtype)), lambda p, x: gcn(p, x, **options), [X])


@both_modes
@pytest.mark.parametrize("ready", [{}, {"add_self_loops": True}, {"add_self_loops": True, "normalize": True}], ids=str)
def test_gcn_does_what_the_graph_left_undone(ready, compiled):
    layer, graph = nn.GCNConv(CHANNELS, 3), nn.Graph(ms.Tensor(EDGES), NODES, tensor(WEIGHT), **ready)
    check(layer, on(layer, graph), lambda p, x: gcn(p, x, WEIGHT), [X], compiled)


@both_modes
def test_gcn_cached_keeps_the_first_graph(compiled):
    layer = nn.GCNConv(CHANNELS, 3, cached=True)
    check(layer, on(layer, ms.Tensor(EDGES)), gcn, [X], compiled)
    layer(tensor(X), ms.Tensor(EDGES))
    check(layer, on(layer, ms.Tensor(EDGES[:, :2])), gcn, [X], compiled)


LAYERS = [
    (nn.SAGEConv, sage, {"out_channels": 3}),
    (nn.SAGEConv, sage, {"out_channels": 6, "aggr": "sum", "normalize": True}),
    (nn.SAGEConv, sage, {"out_channels": 3, "aggr": "max", "root_weight": False, "bias": False}),
    (nn.SAGEConv, sage, {"out_channels": 3, "project": True}),
    (nn.GATConv, gat, {"out_channels": 3, "heads": 2, "dropout": 0.5}),
    (nn.GATConv, gat, {"out_channels": 3, "heads": 2, "concat": False, "negative_slope": 0.6, "residual": True}),
    (nn.GATConv, gat, {"out_channels": 3, "add_self_loops": False, "bias": False}),
]
each_layer = pytest.mark.parametrize(("kind", "reference", "options"), LAYERS)


@both_modes
@each_layer
def test_on_edge_index(kind, reference, options, compiled):
    layer = kind(CHANNELS, **options)
    check(layer, on(layer, ms.Tensor(EDGES)), lambda p, x: reference(p, x, x, EDGES, **options), [X], compiled)


@pytest.mark.parametrize("prepared", [False, True], ids=["edge_index", "Graph"])
@each_layer
def test_bipartite(kind, reference, options, prepared):
    layer, edges = kind((CHANNELS, 2), **options), ms.Tensor(BIPARTITE_EDGES, ms.int32)
    loops = kind is nn.GATConv and options.get("add_self_loops", True)
    graph = nn.Graph(edges, (NODES, TARGETS), add_self_loops=loops) if prepared else edges

    def call(x_src, x_dst):
        return layer((x_src, x_dst), graph)

    check(layer, call, lambda p, *x: reference(p, *x, BIPARTITE_EDGES, **options), [X, X_TARGETS], compiled=prepared)


PLAIN = pytest.mark.parametrize(
    ("kind", "reference"),
    [
        (nn.GCNConv, gcn),
        (nn.SAGEConv, lambda p, x: sage(p, x, x, EDGES)),
        (nn.GATConv, lambda p, x: gat(p, x, x, EDGES)),
    ],
    ids=["gcn", "sage", "gat"],
)


@both_modes
@PLAIN
def test_sparse_features(kind, reference, compiled):
    layer, x, edges = kind(CHANNELS, 6), np.where(X > 0, X, 0), ms.Tensor(EDGES)
    features = sparse(x)

    def call():
        return layer(features, edges)

    check(layer, call, lambda p: reference(p, x), [], compiled)


def test_graph_mode_compiles_once_for_a_gcn_on_graphs_of_any_size(graph_mode):
    layer = nn.GCNConv(CHANNELS, 3)
    layer.set_inputs(ms.Tensor(shape=[None, CHANNELS], dtype=ms.float32), ms.Tensor(shape=[2, None], dtype=ms.int64))
    expected = gcn(parameters_of(layer), X)
    np.testing.assert_allclose(layer(tensor(X), ms.Tensor(EDGES)).asnumpy(), expected, atol=1e-5)
    twice = layer(tensor(np.vstack([X, X])), ms.Tensor(np.hstack([EDGES, EDGES + NODES])))
    np.testing.assert_allclose(twice.asnumpy(), np.vstack([expected, expected]), atol=1e-5)
    assert len(layer.compile_cache) == 1


@PLAIN
def test_graph_mode_takes_a_graph_as_an_argument(kind, reference, graph_mode):
    layer = kind(CHANNELS, 3)
    layer(tensor(X), nn.Graph(ms.Tensor(EDGES[::-1].copy()), NODES))
    out = layer(tensor(X), nn.Graph(ms.Tensor(EDGES), NODES))
    np.testing.assert_allclose(out.asnumpy(), reference(parameters_of(layer), X), atol=1e-5)


@both_modes
def test_gat_drops_attention_coefficients_after_the_softmax(compiled):
    """With one-hot features and identity weights, the output is the attention matrix itself."""
    nodes, heads = 30, 2
    layer = nn.GATConv(nodes, nodes, heads, dropout=0.6)
    layer.lin.weight.set_data(tensor(np.tile(np.eye(nodes), (heads, 1))))
    x, graph = tensor(np.eye(nodes)), nn.Graph(ms.Tensor(np.indices((nodes, nodes)).reshape(2, -1)), nodes)
    whole = layer(x, graph).asnumpy()
    call = on(layer.set_train(), graph)
    call = ms.jit(call) if compiled else call
    first, second = call(x).asnumpy(), call(x).asnumpy()
    kept = first != 0
    np.testing.assert_allclose(first[kept], whole[kept] / 0.4, rtol=1e-5)
    assert abs(kept.mean() - 0.4) < 0.08
    assert (kept != (second != 0)).any()
    assert (kept[:, :nodes] != kept[:, nodes:]).any()


def test_initial_values_are_pygs():
    ms.set_seed(0)
    found = parameters_of(nn.GATConv(100, 50, 4)) | parameters_of(nn.SAGEConv(100, 200))
    found["gcn"] = nn.GCNConv(100, 20).lin.weight.asnumpy()
    glorot = {"gcn": 120, "lin.weight": 300, "att_src": 54, "att_dst": 54}
    bounds = {name: np.sqrt(6 / fans) for name, fans in glorot.items()}
    bounds |= {"lin_l.weight": 0.1, "lin_l.bias": 0.1, "lin_r.weight": 0.1, "bias": 0}
    assert {name: np.abs(value).max() for name, value in found.items()} == pytest.approx(bounds, rel=0.05)
    assert not np.array_equal(found["att_src"], found["att_dst"])


@both_modes
@pytest.mark.parametrize(
    ("pool", "reduce"), [(nn.global_add_pool, np.sum), (nn.global_mean_pool, np.mean), (nn.global_max_pool, np.max)]
)
def test_pooling(pool, reduce, compiled):
    def pools(x, column, stack, batch):
        return (
            pool(x, batch),
            pool(x, batch, 5),
            pool(x, None),
            pool(column, batch),
            pool(stack, batch),
            pool(stack, None),
        )

    batch = np.array([3, 0, 0, 3, 1, 0, 3])
    rows = np.array([reduce(X[batch == graph], 0) if graph in batch else np.zeros(CHANNELS) for graph in range(5)])
    results = (ms.jit(pools) if compiled else pools)(tensor(X), tensor(X[:, 0]), tensor([X, 2 * X]), ms.Tensor(batch))
    stacked = np.array([rows[:4], 2 * rows[:4]]), reduce([X, 2 * X], 1)
    for result, expected in zip(results, [rows[:4], rows, reduce(X, 0)[None], rows[:4, 0], *stacked]):
        assert result.shape == expected.shape
        np.testing.assert_allclose(result.asnumpy(), expected, atol=1e-5)


def test_gcn_takes_weights_as_a_column_or_as_integers():
    layer, edges, counts = nn.GCNConv(CHANNELS, 3), ms.Tensor(EDGES), np.arange(1, 11)
    check(layer, lambda x, weight: layer(x, edges, weight), lambda p, x, w: gcn(p, x, w[:, 0]), [X, WEIGHT[:, None]])
    for graph in (edges, ms.Tensor(counts)), (nn.Graph(edges, NODES, ms.Tensor(counts[:, None], ms.int32)),):
        np.testing.assert_allclose(layer(tensor(X), *graph).asnumpy(), gcn(parameters_of(layer), X, counts), atol=1e-5)


@both_modes
def test_a_batch_of_signals_on_one_graph(compiled):
    convolution, mean = nn.GCNConv(CHANNELS, 3), nn.SAGEConv((CHANNELS, 2), 6, normalize=True, project=True)
    edges, bipartite = ms.Tensor(EDGES), ms.Tensor(BIPARTITE_EDGES)

    def pair(x_src, x_dst):
        return mean([x_src, x_dst], bipartite)

    def each(p, x_src, x_dst):
        return np.array([sage(p, *x, BIPARTITE_EDGES, normalize=True) for x in zip(x_src, x_dst)])

    check(mean, pair, each, [normal(4, 2, NODES, CHANNELS), normal(5, 2, TARGETS, 2)], compiled)
    x = normal(6, 2, 3, NODES, CHANNELS)
    check(
        convolution,
        on(convolution, edges),
        lambda p, x: np.array([[gcn(p, one) for one in row] for row in x]),
        [x],
        compiled,
    )


def test_sizes_may_be_numpy_integers():
    three, channels, x = np.int64(3), np.int32(CHANNELS), tensor(X)
    graph = nn.Graph(ms.Tensor(EDGES), np.int64(NODES))
    for layer in nn.GCNConv(channels, three), nn.SAGEConv((channels, channels), three), nn.GATConv(channels, 1, three):
        assert layer(x, graph).shape == (NODES, 3)
    assert nn.global_add_pool(x, ms.Tensor(np.zeros(NODES, np.int64)), three).shape == (3, CHANNELS)


@pytest.mark.parametrize("count", [np.float64(NODES), ms.Tensor(NODES), (float(NODES), ms.Tensor(float(NODES)))])
def test_a_graph_takes_any_whole_number_of_nodes(count):
    graph = nn.Graph(ms.Tensor(EDGES), count)
    assert (graph.num_sources, graph.num_targets, graph.indptr.shape) == (NODES, NODES, (NODES + 1,))


def test_reset_parameters_draws_again_in_place_and_empties_the_cache():
    convolution = nn.GCNConv(CHANNELS, 3, cached=True)
    convolution(tensor(X), ms.Tensor(EDGES[:, :2]))
    for layer in convolution, nn.SAGEConv(CHANNELS, 3, project=True), nn.GATConv((CHANNELS, 2), 3, 2, residual=True):
        held, first = dict(layer.parameters_and_names()), parameters_of(layer)
        for parameter in held.values():
            parameter.set_data(tensor(np.full(parameter.shape, 9)))
        layer.reset_parameters()
        for name, parameter in held.items():
            values = parameter.asnumpy()
            assert not values.any() if name == "bias" else (abs(values) < 1.5).all() and (values != first[name]).all()
    out = convolution(tensor(X), ms.Tensor(EDGES))
    np.testing.assert_allclose(out.asnumpy(), gcn(parameters_of(convolution), X), atol=1e-5)


def test_checkpoints_keep_their_names_and_shapes():
    shapes = {
        nn.GCNConv(5, 3): {"lin.weight": (3, 5), "bias": (3,)},
        nn.SAGEConv((5, 2), 3, project=True): {
            "lin.weight": (5, 5),
            "lin.bias": (5,),
            "lin_l.weight": (3, 5),
            "lin_l.bias": (3,),
            "lin_r.weight": (3, 2),
        },
        nn.GATConv(5, 3, 2, residual=True): {
            "att_src": (1, 2, 3),
            "att_dst": (1, 2, 3),
            "bias": (6,),
            "lin.weight": (6, 5),
            "res.weight": (6, 5),
        },
        nn.GATConv((5, 2), 3, bias=False): {
            "att_src": (1, 1, 3),
            "att_dst": (1, 1, 3),
            "lin_src.weight": (3, 5),
            "lin_dst.weight": (3, 2),
        },
    }
    for layer, expected in shapes.items():
        assert {parameter.name: parameter.shape for parameter in layer.get_parameters()} == expected
