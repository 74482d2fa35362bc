"""The network inside GINConv, GINEConv and EdgeConv: its batch norms count real rows only, and it can be reset."""

import mindspore as ms
import numpy as np
import pytest
from layers.layer_reference import EDGES, NODES, normal, parameters_of, tensor
from support import raises, to_arrays

from ms_ops_gnn import nn

pytestmark = pytest.mark.legacy_kernels("Assign", "BiasAdd", "BiasAddGrad")
runs_stock_norm = pytest.mark.needs_cann("stock batch norm")

WIDTH = 3
X, ATTR = normal(2, NODES, WIDTH), normal(3, EDGES.shape[1], WIDTH)
PADDED_X, PADDED_ATTR = np.r_[X, normal(4, 3, WIDTH) + 9], np.r_[ATTR, normal(5, 2, WIDTH)]
PADDED, IS_REAL, NO_EDGES = np.c_[EDGES, np.full((2, 2), -1)], np.arange(NODES + 3) < NODES, np.zeros((2, 0), int)
LAYERS = {"gin": nn.GINConv, "gine": nn.GINEConv, "edge_conv": nn.EdgeConv}


class Block(ms.nn.Cell):
    """A norm that a layer cannot reach."""

    def __init__(self):
        super().__init__()
        self.norm = ms.nn.BatchNorm1d(4)

    def construct(self, x):
        return self.norm(x)


class MaskedBlock(ms.nn.Cell):
    def __init__(self):
        super().__init__()
        self.norm = nn.MaskedBatchNorm(4)

    def construct(self, x, mask=None):
        return self.norm(x, mask)


NORMS = {
    "stock": lambda: ms.nn.BatchNorm1d(4),
    "masked": lambda: nn.MaskedBatchNorm(4),
    "nested": lambda: ms.nn.SequentialCell([ms.nn.BatchNorm1d(4)]),
    "block": MaskedBlock,
    "hidden": Block,
}


def make(kind, norm):
    dense = ms.nn.Dense(2 * WIDTH if kind == "edge_conv" else WIDTH, 4)
    return LAYERS[kind](ms.nn.SequentialCell(dense, NORMS[norm]()), aggr="add").set_train()


def statistics(layer):
    return [value for name, value in parameters_of(layer).items() if "mean" in name or "var" in name]


def expected(kind, layer, edges):
    """The output, the running mean and the running variance after one batch."""
    if kind == "edge_conv":
        rows = np.c_[X[edges[1]], X[edges[0]] - X[edges[1]]]
    else:
        rows = X.copy()
        np.add.at(rows, edges[1], X[edges[0]] if kind == "gin" else np.maximum(X[edges[0]] + ATTR, 0))
    dense = parameters_of(layer.nn[0])
    rows = rows @ dense["weight"].T + dense["bias"]
    out = (rows - rows.mean(0)) / np.sqrt(rows.var(0) + 1e-5)
    if kind == "edge_conv":
        out = np.eye(NODES)[edges[1]].T @ out
    return out, 0.1 * rows.mean(0), 0.9 + 0.1 * rows.var(0, ddof=1)


def on_padding(layer, loops=False, with_mask=True, compiled=False):
    def call(x, edges, attr, mask):
        graph = nn.Graph(edges, x.shape[0], None, loops, False, False, attr, True, mask if with_mask else None)
        return layer(x, graph)

    given = tensor(PADDED_X), ms.Tensor(PADDED), tensor(PADDED_ATTR), ms.Tensor(IS_REAL)
    return (ms.jit(call) if compiled else call)(*given).asnumpy()[:NODES]


@pytest.mark.parametrize(
    ("kind", "norm", "options"),
    [
        *[(kind, norm, {}) for kind in LAYERS for norm in ("stock", "masked", "nested", "block")],
        ("edge_conv", "stock", {"with_mask": False}),
        ("edge_conv", "masked", {"loops": True}),
        ("edge_conv", "stock", {"compiled": True}),
        ("gin", "block", {"compiled": True}),
    ],
    ids=str,
)
def test_a_norm_counts_real_rows_only(kind, norm, options):
    layer = make(kind, norm)
    edges = np.c_[EDGES[:, EDGES[0] != EDGES[1]], [range(NODES)] * 2] if options.get("loops") else EDGES
    for actual, right in zip([on_padding(layer, **options), *statistics(layer)], expected(kind, layer, edges)):
        np.testing.assert_allclose(actual, right, atol=2e-5)


@runs_stock_norm
def test_a_norm_that_would_count_padding_is_refused_in_training_only():
    block = Block()
    as_function = nn.GINConv(lambda x: block.norm(ms.ops.cat((x, x[:, :1]), 1)))
    cases = [
        (make("gin", "stock"), {"with_mask": False}, "node_mask="),
        (make("edge_conv", "masked"), {"with_mask": False, "loops": True}, "node_mask="),
        (make("gine", "hidden"), {}, "directly in a SequentialCell"),
        (as_function, {}, "directly in a SequentialCell"),
    ]
    for layer, options, advice in cases:
        block.set_train()
        with raises(ValueError, type(layer).__name__, "batch norm", advice):
            on_padding(layer, **options)
        block.set_train(False)
        assert np.isfinite(on_padding(layer.set_train(False), **options)).all()


@pytest.mark.parametrize("kind", ["gin", "edge_conv"])
def test_a_batch_of_no_rows_or_of_one_moves_no_statistics(kind):
    layer, hidden = make(kind, "stock"), make(kind, "hidden")
    for x, edges in (X[:0], NO_EDGES), (X[:1], NO_EDGES), (X[:1], np.zeros((2, 1), int)):
        out, gradients = to_arrays(
            ms.value_and_grad(layer, None, layer.trainable_params())(tensor(x), ms.Tensor(edges))
        )
        assert all(np.isfinite(part).all() for part in (out, *gradients))
        np.testing.assert_array_equal(statistics(layer), [np.zeros(4), np.ones(4)])
        with raises(ValueError, type(layer).__name__, "cannot train on", "MaskedBatchNorm"):
            hidden(tensor(x), ms.Tensor(edges))


@pytest.mark.legacy_kernels
@pytest.mark.parametrize("norm", ["stock", pytest.param("hidden", marks=runs_stock_norm)])
def test_an_empty_batch_among_those_of_any_size(norm, graph_mode):
    layer = make("edge_conv", norm)
    layer.set_inputs(ms.Tensor(shape=[None, WIDTH], dtype=ms.float32), ms.Tensor(shape=[2, None], dtype=ms.int64))
    out, *wanted = expected("edge_conv", layer, EDGES)
    np.testing.assert_allclose(layer(tensor(X), ms.Tensor(EDGES)).asnumpy(), out, atol=2e-5)
    if norm == "hidden":
        with raises((ValueError, RuntimeError), "EdgeConv", "needs two rows"):
            layer(tensor(X), ms.Tensor(NO_EDGES)).asnumpy()
    else:
        assert not layer(tensor(X), ms.Tensor(NO_EDGES)).asnumpy().any()
        np.testing.assert_allclose(statistics(layer), wanted, atol=2e-5)


@pytest.mark.parametrize("kind", LAYERS)
@pytest.mark.parametrize("is_function", [False, True], ids=["cell", "function"])
def test_reset_parameters_reaches_stock_cells(kind, is_function):
    cells = [
        ms.nn.Dense(100, 50),
        Block(),
        ms.nn.LayerNorm((4,)),
        ms.nn.PReLU(),
        MaskedBlock(),
        ms.mint.nn.Linear(100, 50),
    ]
    network = ms.nn.SequentialCell(cells)
    fresh = parameters_of(network)
    for parameter in network.get_parameters():
        parameter.set_data(tensor(np.full(parameter.shape, 9)))
    LAYERS[kind]((lambda x: network(x)) if is_function else network).reset_parameters()
    for name, value in parameters_of(network).items():
        if name[0] in "05":
            assert 0.08 < np.abs(value).max() <= 0.1
            assert (value != fresh[name]).any()
        else:
            np.testing.assert_array_equal(value, fresh[name])


def test_a_cell_that_cannot_be_reset_is_named():
    with raises(TypeError, "GINConv", "cannot reset the Embedding", "reset_parameters()"):
        nn.GINConv(ms.nn.Embedding(2, 2)).reset_parameters()


@pytest.mark.parametrize("width", [3, 40])
def test_edge_conv_subtracts_exactly_far_from_the_origin(width):
    """Two clouds, which no one shift brings near it."""
    x = (np.r_[normal(1, NODES, width) + 1e5, normal(2, NODES, width) - 1e5]).astype(np.float32).astype(np.float64)
    edges, dense = np.c_[EDGES, EDGES + NODES], ms.nn.Dense(2 * width, 4, has_bias=False)
    dense.weight.set_data(tensor(np.c_[np.zeros((4, width)), normal(3, 4, width)]))
    layer, gaps = nn.EdgeConv(dense, "add"), x[edges[0]] - x[edges[1]]
    out, gradient = to_arrays(ms.value_and_grad(layer, None, dense.weight)(tensor(x), ms.Tensor(edges)))
    wanted = np.eye(2 * NODES)[edges[1]].T @ gaps @ dense.weight.asnumpy()[:, width:].T
    np.testing.assert_allclose(out, wanted, atol=1e-6 * np.abs(wanted).max())
    np.testing.assert_allclose(gradient[:, width:], np.tile(gaps.sum(0), (4, 1)), atol=1e-5)
