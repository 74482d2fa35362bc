"""ms_ops_gnn.utils in graphs. A graph holds many calls, because compiling is what takes the time."""

import mindspore as ms
import numpy as np
import pytest
from support import array, ints, raises, utils_reference
from support.utils_calls import arrays, assert_same, tensors

from ms_ops_gnn import gather_rows, utils


def graph(edges, nodes, seed):
    """(edge_index, edge_attr, x, batch), in which the last node has an edge if any does."""
    rng = np.random.default_rng(seed)
    edge_index, batch = rng.integers(0, max(nodes, 1), (2, edges)), np.sort(rng.integers(0, 3, nodes))
    edge_index[0, :1] = nodes - 1
    return edge_index, array(rng.normal(size=(edges, 2))), array(rng.normal(size=(nodes, 3))), batch


def end(edges, side):
    """In a graph on Ascend, `edges[side]` is a legacy kernel."""
    return gather_rows(edges, ms.Tensor([side])).reshape(-1) if isinstance(edges, ms.Tensor) else edges[side]


def with_sizes(u, edges, attr, x, batch):
    """Each form of edge_attr, with the sizes given."""
    nodes = x.shape[0]
    return (
        u.scatter(x, batch, 0, 3, "mean"),
        u.softmax(x, batch, num_nodes=3),
        u.degree(batch, 3),
        u.add_self_loops(edges, attr, 0.5, (nodes, nodes + 1)),
        u.sort_edge_index(edges, num_nodes=nodes),
        u.sort_edge_index(edges, None, nodes, False),
        u.coalesce(edges, [attr, attr], nodes, "max"),
        u.subgraph([2, 0, 1], edges, attr, True, nodes, return_edge_mask=True),
        u.to_dense_batch(x, batch, x.sum(), 2, 3),
    )


def without_sizes(u, edges, attr, x, batch):
    """Each function, with the sizes left to the data."""
    return (
        u.scatter(x, batch, reduce="any"),
        u.softmax(x, batch),
        u.remove_self_loops(edges),
        u.add_self_loops(edges, attr, "mean"),
        u.add_remaining_self_loops(edges, attr, 2.0),
        u.to_undirected(edges, attr),
        u.coalesce(edges),
        u.sort_edge_index(edges, attr),
        u.index_sort(batch),
        u.group_argsort(u.degree(batch), u.degree(batch).astype("int64")),
        u.subgraph(u.degree(batch) > -1, edges * 0, attr),
        u.k_hop_subgraph(0, 2, edges, True),
        u.to_dense_batch(x, batch),
        u.degree(end(edges, 1)),
    )


def chained(u, edges, attr, x, batch):
    """Each result's open length goes into the next call."""
    edges, attr = u.add_remaining_self_loops(*u.to_undirected(edges, attr), "mean", x.shape[0])
    edges, attr = u.subgraph([4, 0, 1, 2], *u.sort_edge_index(*u.remove_self_loops(*u.add_self_loops(edges, attr))))
    dense = u.to_dense_batch(u.scatter(u.softmax(attr, end(edges, 1)), end(edges, 0), 0, x.shape[0]), batch)[0]
    return dense


class Net(ms.nn.Cell):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def construct(self, edges, attr, x, batch):
        return self.function(utils, edges, attr, x, batch)


def leave_lengths_open(net):
    forms = ([2, None], ms.int64), ([None, 2], ms.float32), ([None, 3], ms.float32), ([None], ms.int64)
    net.set_inputs(*(ms.Tensor(shape=shape, dtype=dtype) for shape, dtype in forms))
    return net


def flat(value):
    """With fullgraph, which shows that nothing runs as Python, MindSpore can return neither None nor a list."""
    if not isinstance(value, (tuple, list)):
        return () if value is None else (value,)
    leaves = ()
    for item in value:
        leaves = leaves + flat(item)
    return leaves


@pytest.mark.parametrize("function", [with_sizes, without_sizes])
def test_jit_follows_new_values(function):
    @ms.jit(fullgraph=True)
    def compiled(edges, attr, x, batch):
        return flat(function(utils, edges, attr, x, batch))

    for seed in range(3):
        given = graph(9, 5, seed)
        assert_same(arrays(compiled(*tensors(given))), flat(function(utils_reference, *given)))


@pytest.mark.parametrize("function", [with_sizes, without_sizes])
def test_one_graph_serves_every_size(graph_mode, function):
    net = leave_lengths_open(Net(function))
    for edges, nodes in ((9, 5), (0, 3), (1, 3), (30, 7)) + ((0, 0),) * (function is without_sizes):
        given = graph(edges, nodes, 0)
        assert_same(arrays(net(*tensors(given))), function(utils_reference, *given), f"{edges} edges")
    assert len(net.compile_cache) == 1


def test_a_chain_and_its_gradient():
    def loss(attr, edges, x, batch):
        return chained(utils, edges, attr, x, batch)

    # The weights are given, because MindSpore's own ones are a legacy kernel on Ascend.
    def gradient_of(edges, attr, x, batch, weights):
        return ms.ops.GradOperation(sens_param=True)(loss)(attr, edges, x, batch, weights)

    compiled = ms.jit(gradient_of)
    for seed in range(2):
        given = graph(9, 5, seed)
        weights = chained(utils_reference, *given)
        gradient = arrays(compiled(*tensors((*given, weights))))
        assert_same(gradient, arrays(gradient_of(*tensors((*given, weights)))))
        direction = np.cos(np.arange(18)).reshape(9, 2)
        ahead, behind = (
            chained(utils_reference, given[0], given[1] + h * direction, *given[2:]) for h in (1e-6, -1e-6)
        )
        np.testing.assert_allclose((gradient * direction).sum(), ((ahead - behind) * weights).sum() / 2e-6, 1e-3)
        assert gradient.any()


def sorted_edges(u, edges, attr, x, batch):
    return u.sort_edge_index(edges, attr)


def test_a_graph_keeps_the_checks(graph_mode):
    edges, attr, x, batch = graph(3, 3, 0)
    for given, message in (
        ((ints([[0, 1, 2], [0, -1, 2]]), attr), "edge_index[1, 1] = -1"),
        ((edges[:, :2], attr), "2"),
    ):
        with raises((ValueError, RuntimeError), "sort_edge_index", message):
            arrays(leave_lengths_open(Net(sorted_edges))(*tensors((*given, x, batch))))
