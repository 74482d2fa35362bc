"""Layers that the package does not ship, against NumPy: values and slopes, on every form of graph."""

import mindspore as ms
import numpy as np
import pytest
from passing import paper_reference
from support import assert_close, to_arrays, to_tensors

from benchmarks.own_layers import models, ours
from benchmarks.steps.models import initial_value
from ms_ops_gnn.nn import Graph
from ms_ops_gnn.utils import gcn_norm

NAMES, NODES, WIDTH = ("GCN", *models.LAYERS), 6, 8
# With a loop, a repeated edge, and a node that nothing reaches.
EDGES = np.array([[0, 1, 2, 3, 3, 4, 5, 2, 2, 0, 5], [1, 0, 1, 2, 3, 0, 4, 4, 4, 2, 1]])
GAPS = [0, 4, 11]


def prepared(name, edge_index, is_padded):
    if name == "ChebConv":
        is_no_loop = (edge_index[0] != edge_index[1]).astype(ms.float32)
        _, weight = gcn_norm(edge_index, is_no_loop, NODES, False, False, "target_to_source", None, is_padded)
        return Graph(edge_index, NODES, weight, ignore_negative=is_padded)
    normalize = name in ("GCN", "APPNP")
    return Graph(edge_index, NODES, None, normalize or name == "AGNNConv", normalize, ignore_negative=is_padded)


class Problem:
    def __init__(self, name, form):
        self.name, self.form, self.layer = name, form, ours.layer(name, WIDTH)
        self.named = dict(self.layer.parameters_and_names())
        self.values = {key: initial_value(key, value.shape) for key, value in self.named.items()}
        for key, value in self.values.items():
            self.named[key].set_data(ms.Tensor(value))
        self.given = models.inputs(name, WIDTH, EDGES, NODES)
        given = dict(self.given)
        if form == "padded":
            given["edge_index"] = np.insert(EDGES, GAPS, [[-1, 2, -1], [-1, -1, 3]], 1)
            given |= {"edge_attr": np.insert(given["edge_attr"], GAPS, np.nan, 0)} if "edge_attr" in given else {}
        self.tensors = to_tensors(tuple(given.values()))

    def function(self):
        name, form, layer, at = self.name, self.form, self.layer, list(self.given).index("edge_index")

        def loss(*given):
            graph = given[at] if form == "edge_index" else prepared(name, given[at], form == "padded")
            out = layer(*given[:at], graph, *given[at + 1 :])
            return (out * out).sum(), out

        return ms.value_and_grad(loss, 0, list(self.named.values()) or None, has_aux=True)

    def expected(self, leaves):
        leaves = {key: value.astype(np.float64) for key, value in leaves.items()}
        return getattr(paper_reference, self.name)(leaves, **self.given | {"x": leaves["x"]})

    def check(self, outcome):
        (_, out), gradients = outcome
        gradients = (gradients[0], *gradients[1]) if self.named else (gradients,)
        leaves, rng = {"x": self.given["x"], **self.values}, np.random.default_rng(1)
        assert_close(out.asnumpy(), self.expected(leaves), label=self.name)
        for (key, leaf), gradient in zip(leaves.items(), to_arrays(gradients)):
            along = rng.standard_normal(leaf.shape)
            above, below = ((self.expected(leaves | {key: leaf + s * along}) ** 2).sum() for s in (1e-6, -1e-6))
            terms = gradient * along
            assert abs(terms.sum() - (above - below) / 2e-6) < 1e-4 * max(np.linalg.norm(terms), 1), (self.name, key)


@pytest.mark.parametrize("form", ["edge_index", "graph", "padded"])
@pytest.mark.parametrize("name", NAMES)
def test_eager(name, form):
    problem = Problem(name, form)
    problem.check(problem.function()(*problem.tensors))


@pytest.mark.parametrize(("name", "form"), [("HGTConv", "padded"), ("APPNP", "graph")])
def test_compiled(name, form):
    """The benchmark compiles all eight, and compares each with PyG."""
    problem = Problem(name, form)
    function = problem.function()

    def step(*given):
        return function(*given)

    problem.check(ms.jit(step)(*problem.tensors))
