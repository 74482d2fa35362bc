"""The layers against dense NumPy references: values, and gradients by finite differences of those references."""

import mindspore as ms
import numpy as np
import pytest

from ms_ops_gnn import nn

NODES, TARGETS, CHANNELS = 7, 4, 5
# Directed and unsorted, with a repeated edge (0 -> 1), a loop (2), a node with no in-edge (3) and one with no edge (6).
EDGES = np.array([[0, 3, 2, 1, 0, 4, 5, 3, 1, 5], [1, 0, 2, 0, 1, 2, 4, 5, 4, 1]])
BIPARTITE_EDGES = EDGES[:, EDGES[1] < TARGETS]
WEIGHT = np.linspace(0.5, 2, EDGES.shape[1])


def normal(seed, *shape):
    return np.random.default_rng(seed).standard_normal(shape)


def tensor(array):
    return ms.Tensor(array, ms.float32)


def sparse(array):
    row, col = np.nonzero(array)
    indptr = np.searchsorted(row, np.arange(len(array) + 1))
    return ms.CSRTensor(ms.Tensor(indptr, ms.int32), ms.Tensor(col, ms.int32), tensor(array[row, col]), array.shape)


def adjacency(edges, targets, weight=1.0):
    matrix = np.zeros((targets, NODES))
    np.add.at(matrix, (edges[1], edges[0]), weight)
    return matrix


def gcn(p, x, weight=1.0, improved=False, add_self_loops=True, normalize=True, **_):
    matrix = adjacency(EDGES, NODES, weight)
    if normalize:
        matrix += np.diag((np.diag(matrix) == 0) * add_self_loops * (2 if improved else 1))
        scale = np.array([degree**-0.5 if degree else 0 for degree in matrix.sum(1)])
        matrix = scale[:, None] * matrix * scale
    return matrix @ x @ p["lin.weight"].T + p.get("bias", 0)


def sage(p, x_src, x_dst, edges, aggr="mean", normalize=False, **_):
    if "lin.weight" in p:
        x_src = np.maximum(x_src @ p["lin.weight"].T + p["lin.bias"], 0)
    groups = [x_src[edges[0, edges[1] == node]] for node in range(len(x_dst))]
    pooled = np.array([getattr(np, aggr)(group, 0) if len(group) else np.zeros(x_src.shape[1]) for group in groups])
    out = pooled @ p["lin_l.weight"].T + p.get("lin_l.bias", 0)
    if "lin_r.weight" in p:
        out += x_dst @ p["lin_r.weight"].T
    return out / np.linalg.norm(out, axis=1, keepdims=True) if normalize else out


def gat(p, x_src, x_dst, edges, heads=1, concat=True, negative_slope=0.2, add_self_loops=True, **_):
    h_src = (x_src @ p.get("lin_src.weight", p.get("lin.weight")).T).reshape(len(x_src), heads, -1)
    h_dst = (x_dst @ p.get("lin_dst.weight", p.get("lin.weight")).T).reshape(len(x_dst), heads, -1)
    count = adjacency(edges, len(x_dst))
    if add_self_loops:
        np.fill_diagonal(count, 1)
    score = (h_dst * p["att_dst"]).sum(-1)[:, None] + (h_src * p["att_src"]).sum(-1)
    weight = count[..., None] * np.exp(np.where(score > 0, score, negative_slope * score))
    out = np.einsum("tsh,shc->thc", weight / weight.sum(1, keepdims=True).clip(1e-300), h_src)
    out = out.reshape(len(x_dst), -1) if concat else out.mean(1)
    return out + p.get("bias", 0) + (x_dst @ p["res.weight"].T if "res.weight" in p else 0)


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
    for value, gradient in zip(values, [*by_input[1:], *by_parameter] if inputs else by_parameter):
        slope = np.zeros_like(value)
        for place in np.ndindex(value.shape):
            sides = []
            for shift in 1e-6, -1e-6:
                moved = value.copy()
                moved[place] += shift
                sides.append((expected([moved if other is value else other for other in values]) * cotangent).sum())
            slope[place] = (sides[0] - sides[1]) / 2e-6
        np.testing.assert_allclose(gradient.asnumpy(), slope, rtol=1e-3, atol=1e-4)


X, X_TARGETS = normal(2, NODES, CHANNELS), normal(3, TARGETS, 2)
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


def parameters_of(layer):
    return {name: parameter.asnumpy() for name, parameter in layer.parameters_and_names()}


@PLAIN
def test_graph_mode_compiles_once_for_graphs_of_any_size(kind, reference, graph_mode):
    layer = kind(CHANNELS, 3)
    layer.set_inputs(ms.Tensor(shape=[None, CHANNELS], dtype=ms.float32), ms.Tensor(shape=[2, None], dtype=ms.int64))
    expected = reference(parameters_of(layer), X)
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


def test_a_graph_with_no_edges():
    x, none = tensor(X), np.zeros((2, 0), np.int64)
    for graph in ms.Tensor(none), nn.Graph(ms.Tensor(none), NODES):
        convolution, attention, mean = nn.GCNConv(CHANNELS, 3), nn.GATConv(CHANNELS, 3), nn.SAGEConv(CHANNELS, 3)
        for layer in convolution, attention:
            np.testing.assert_allclose(layer(x, graph).asnumpy(), X @ layer.lin.weight.asnumpy().T, atol=1e-5)
        np.testing.assert_allclose(mean(x, graph).asnumpy(), sage(parameters_of(mean), X, X, none), atol=1e-5)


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
    def pools(x, batch):
        return pool(x, batch), pool(x, batch, 5), pool(x, None), pool(x[:, 0], batch)

    batch = np.array([3, 0, 0, 3, 1, 0, 3])
    rows = np.array([reduce(X[batch == graph], 0) if graph in batch else np.zeros(CHANNELS) for graph in range(5)])
    results = (ms.jit(pools) if compiled else pools)(tensor(X), ms.Tensor(batch))
    for result, expected in zip(results, [rows[:4], rows, reduce(X, 0)[None], rows[:4, 0]]):
        assert result.shape == expected.shape
        np.testing.assert_allclose(result.asnumpy(), expected, atol=1e-5)


def graph_of(**options):
    return nn.Graph(ms.Tensor(EDGES), NODES, **options)


def convolve(*arguments, x=X, **options):
    return nn.GCNConv(CHANNELS, 3, **options)(tensor(x), *arguments).asnumpy()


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
        (lambda: nn.Graph(ms.Tensor(EDGES), (7, 8), normalize=True), ValueError, "as many sources as targets"),
        (lambda: nn.Graph(ms.Tensor([[9], [0]]), NODES), ValueError, "= 9"),
        (lambda: nn.GCNConv(-1, 3), ValueError, "in_channels must be at least 1"),
        (lambda: nn.GCNConv(2, 3, add_self_loops=True, normalize=False), ValueError, "needs normalize=True"),
        (lambda: nn.SAGEConv(2, 3, aggr="lstm"), ValueError, "not 'lstm'"),
        (lambda: nn.SAGEConv(CHANNELS, 3, aggr="max")(sparse(X), graph_of()), TypeError, "needs dense features"),
        (lambda: nn.GATConv(2, 3, dropout=1), ValueError, "dropout must be"),
    ],
)
def test_bad_input(action, error, message):
    with pytest.raises(error, match=message):
        action()


@pytest.mark.parametrize("kind", [nn.GCNConv, nn.SAGEConv, nn.GATConv])
@pytest.mark.parametrize("edge", [(0, NODES), (NODES, 0), (NODES, NODES), (-1, 0), (0, -1)])
def test_a_node_out_of_range_is_an_error(kind, edge):
    with pytest.raises(ValueError, match=f"= {NODES if NODES in edge else -1}"):
        kind(CHANNELS, 3)(tensor(X), ms.Tensor(np.array(edge)[:, None])).asnumpy()
