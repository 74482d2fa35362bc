"""A Graph that is built anywhere, with padding and edge attributes, and shared by the layers of a model."""

import collections

import mindspore as ms
import numpy as np
import pytest
from layers.layer_reference import (
    CHANNELS,
    EDGES,
    NODES,
    WEIGHT,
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
from support import reference, to_arrays
from support.graphs import compiled_graphs, nodes_of

from ms_ops_gnn import nn
from ms_ops_gnn._dispatch._primitive import GnnPrimitive
from ms_ops_gnn.nn._edge_features import edge_list, without_padding
from ms_ops_gnn.nn._graph import as_graph

both_modes = pytest.mark.parametrize("compiled", [False, True], ids=["eager", "compiled"])
PLACES = [0, 4, 4, 10]
PADDED = np.insert(EDGES, PLACES, [[-1, 3, -2, -1], [-1, -1, 5, -1]], 1)
IS_REAL = (PADDED >= 0).all(0)
PADDED_WEIGHT = np.insert(WEIGHT, PLACES, np.nan)


class Model(ms.nn.Cell):
    """Three layers on one Graph."""

    def __init__(self, add_self_loops=False):
        super().__init__()
        self.gcn, self.gat, self.sage = nn.GCNConv(CHANNELS, 3), nn.GATConv(3, 2), nn.SAGEConv(2, 2)
        self.add_self_loops = add_self_loops

    def construct(self, x, weight, edges):
        graph = nn.Graph(edges, x.shape[0], weight, self.add_self_loops, ignore_negative=True)
        return self.sage(self.gat(self.gcn(x, graph), graph), graph)

    def expected(self, x, weight, edges=EDGES):
        x = gcn(parameters_of(self.gcn), x, weight, edges=edges)
        x = gat(parameters_of(self.gat), x, x, edges)
        return sage(parameters_of(self.sage), x, x, edges)


def stepper(model):
    def step(x, weight, edges):
        return ms.value_and_grad(model, (0, 1))(x, weight, edges)

    return step


@both_modes
def test_a_graph_follows_its_edges_and_padding_changes_nothing(compiled):
    model = Model()
    step = ms.jit(stepper(model)) if compiled else stepper(model)
    for order in slice(None), slice(None, None, -1):
        out, (by_x, by_weight) = to_arrays(step(tensor(X), tensor(PADDED_WEIGHT), ms.Tensor(PADDED[order].copy())))
        wanted = slopes(lambda v, edges=EDGES[order]: model.expected(*v, edges).sum(), [X, WEIGHT])
        np.testing.assert_allclose(out, model.expected(X, WEIGHT, EDGES[order]), atol=1e-5)
        np.testing.assert_allclose(by_x, wanted[0], atol=1e-5)
        np.testing.assert_allclose(by_weight, np.insert(wanted[1], PLACES, 0), atol=1e-5)


def test_one_compilation_builds_graphs_of_every_size(graph_mode):
    model, floats = Model(), [ms.Tensor(shape=shape, dtype=ms.float32) for shape in ([None, CHANNELS], [None])]
    model.set_inputs(*floats, ms.Tensor(shape=[2, None], dtype=ms.int64))
    few = EDGES[:, [0, 2, 3]]
    for x, given, real in (X, (PADDED_WEIGHT, PADDED), (WEIGHT, EDGES)), (X[:3], (WEIGHT[:3], few), (WEIGHT[:3], few)):
        out = model(tensor(x), tensor(given[0]), ms.Tensor(given[1]))
        np.testing.assert_allclose(out.asnumpy(), model.expected(x, *real), atol=1e-5)
    assert len(model.compile_cache) == 1


@both_modes
@pytest.mark.parametrize(("add_self_loops", "sorts"), [(True, 1), (False, 2)])
def test_layers_share_the_sorts(add_self_loops, sorts, compiled, monkeypatch):
    """Forward and backward. If the Graph has no loops, the layers that want them share a second sort."""
    step, arguments = stepper(Model(add_self_loops)), (tensor(X), tensor(PADDED_WEIGHT), ms.Tensor(PADDED))
    if compiled:
        before = compiled_graphs()
        ms.jit(step)(*arguments)
        counts = collections.Counter(node.op_type for phase in compiled_graphs() - before for node in nodes_of(phase))
    else:
        counts, call = collections.Counter(), GnnPrimitive.__call__
        monkeypatch.setattr(GnnPrimitive, "__call__", lambda op, *args: counts.update([op.name]) or call(op, *args))
        step(*arguments)
    assert [counts[name] for name in ("GnnEdgeIndexToCsr", "GnnCsrTranspose", "GnnCooToCsr")] == [sorts, sorts, 0]


@both_modes
def test_a_graph_has_its_attributes_wherever_it_is_built(compiled):
    def attributes(edges, weight, attr):
        graph = nn.Graph(edges, (NODES, NODES + 1), edge_weight=weight, edge_attr=attr)
        facts = graph.num_sources, graph.num_targets
        return facts, (graph.indptr, graph.indices, graph.perm, *graph.transposed, graph.weight, graph.edge_attr)

    attr = tensor(normal(1, len(WEIGHT), 2))
    facts, arrays = (ms.jit(attributes) if compiled else attributes)(ms.Tensor(EDGES), tensor(WEIGHT), attr)
    indptr, indices, perm = reference.edge_index_to_csr(EDGES, (NODES, NODES + 1))
    expected = indptr, indices, perm, *reference.csr_transpose(indptr, indices, NODES), WEIGHT[perm], attr.asnumpy()
    assert facts == (NODES, NODES + 1)
    for actual, right in zip(to_arrays(arrays), expected):
        np.testing.assert_allclose(actual, right, 1e-6)


def test_compiled_code_builds_a_graph_by_any_name_but_no_subclass():
    class Named(nn.Graph):
        name = "mine"

    layer, kind, outside = nn.GCNConv(CHANNELS, 3), nn.Graph, Named(ms.Tensor(EDGES), NODES)

    def loss(weight, edges):
        build = kind
        return (layer(tensor(X), build(edges, NODES, weight)) + layer(tensor(X), outside) * len(outside.name)).sum()

    def subclassed(edges):
        return Named(edges, NODES).indptr

    wanted = slopes(lambda v: gcn(parameters_of(layer), X, v[0]).sum(), [WEIGHT])[0]
    np.testing.assert_allclose(ms.jit(ms.grad(loss))(tensor(WEIGHT), ms.Tensor(EDGES)).asnumpy(), wanted, atol=1e-5)
    with pytest.raises(TypeError, match="cannot build a subclass. Build it outside"):
        ms.jit(subclassed)(ms.Tensor(EDGES))


def test_sparse_features_as_an_argument_of_a_compiled_step():
    layer, x = nn.GCNConv(CHANNELS, 3), np.maximum(X, 0)
    differentiate = ms.value_and_grad(layer, None, layer.lin.weight)

    @ms.jit
    def step(x, edges):
        return differentiate(x, edges)

    out, gradient = to_arrays(step(sparse(x), ms.Tensor(EDGES)))
    np.testing.assert_allclose(out, gcn(parameters_of(layer), x), atol=1e-5)
    np.testing.assert_allclose(gradient, np.tile(gcn({"lin.weight": np.eye(CHANNELS)}, x).sum(0), (3, 1)), atol=1e-5)


@both_modes
def test_edges_and_attributes_return_to_the_callers_order(compiled):
    def restore(edges, attr):
        graph = nn.Graph(edges, NODES, edge_attr=attr, ignore_negative=True)
        graph = as_graph("Layer", graph, NODES, NODES, True)
        return edge_list(graph), without_padding(graph, graph.edge_attr)

    edges, attr = (ms.jit(restore) if compiled else restore)(ms.Tensor(PADDED), tensor(PADDED_WEIGHT))
    is_kept = IS_REAL & (PADDED[0] != PADDED[1])
    np.testing.assert_array_equal(edges.asnumpy(), np.hstack([np.where(is_kept, PADDED, -1), [range(NODES)] * 2]))
    np.testing.assert_allclose(attr.asnumpy(), np.where(is_kept, PADDED_WEIGHT, 0), 1e-6)
