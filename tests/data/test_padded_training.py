"""Padding changes no loss, gradient or running statistic, and the example that relies on that learns."""

import re
import sys
from pathlib import Path

import mindspore as ms
import numpy as np
import pytest
from support import bits, to_arrays
from support.graphs import compiled_graphs

from benchmarks.minibatch import gin_reference
from examples import graph_batches, small_graphs
from ms_ops_gnn import nn
from ms_ops_gnn.data import Buckets, GraphLoader, collate


def values_of(model):
    return {name: parameter.asnumpy().astype(float) for name, parameter in model.parameters_and_names()}


def test_padding_changes_nothing_in_gin():
    ms.set_seed(1)
    rng, model = np.random.default_rng(0), graph_batches.Classifier(8, 2)
    graphs = [small_graphs.make_graph(rng) for _ in range(5)]
    graphs[2] |= {"x": graphs[2]["x"][:0], "edge_index": graphs[2]["edge_index"][:, :0]}
    named, start = dict(model.parameters_and_names()), values_of(model)
    names = [name for name, parameter in named.items() if parameter.requires_grad]
    eager = ms.value_and_grad(graph_batches.Loss(model).set_train(), None, [named[name] for name in names])

    @ms.jit
    def compiled(*batch):
        return eager(*batch)

    def run(function, batch):
        for block in model.blocks:
            block.norm.reset_parameters()
        loss, gradients = to_arrays(function(*(ms.Tensor(batch[name]) for name in graph_batches.COLUMNS)))
        return loss, *gradients, *(to_arrays(value) for name, value in named.items() if "running" in name)

    plain, padded = collate(graphs, "x", (), "y"), collate(graphs, "x", (), "y", Buckets([(300, 999)]), 8)
    noisy = padded | {"x": np.where(padded["node_mask"][:, None], padded["x"], np.float32(1e6))}
    loss, gradients, normed = gin_reference.evaluate(start, graphs)
    running = [value for rows in normed for value in (0.1 * rows.mean(0), 0.9 + 0.1 * rows.var(0, ddof=1))]
    results = [run(eager, plain), run(eager, padded), run(compiled, padded)]
    for result in results:
        for value, true in zip(result, (loss, *map(gradients.get, names), *running)):
            np.testing.assert_allclose(value, true, 1e-4, 1e-4)
    # Only the stock Dense rounds otherwise, when it adds up another number of graphs.
    labels = "loss", *names, *["running"] * len(running)
    assert {name for name, *pair in zip(labels, *results[:2]) if bits(pair[0]) != bits(pair[1])} <= {"head.weight"}
    assert bits(run(eager, noisy)) == bits(results[1])
    # Without its mask, batch norm does see the padding.
    assert abs(run(eager, padded | {"node_mask": np.ones(300, bool)})[0] - loss) > 0.01


def test_gin_learns_with_worker_processes_and_compiles_at_most_three_times(monkeypatch, capsys):
    options = ["--graphs", "400", "--batch-size", "16", "--epochs", "3", "--workers", "2"]
    monkeypatch.setattr(sys, "argv", ["graph_batches", *options])
    before = compiled_graphs()
    graph_batches.main()
    assert 1 <= len(compiled_graphs() - before) <= 3
    assert float(re.findall(r"test accuracy (\S+)%", capsys.readouterr().out)[0]) > 80


@pytest.mark.parametrize("shape", [(), (1,), (3,)])
def test_the_loss_of_the_manual_is_the_mean_over_real_graphs_for_any_shape_of_label(shape):
    page = (Path(__file__).parents[2] / "docs/batches.md").read_text()
    width = int(np.prod(shape))
    names = {"ms": ms, **vars(nn), "conv": lambda x, graph: x}
    exec(re.search(r"(?ms)^def loss\(.*?\n\n", page)[0], names)
    for error in 0, 2:
        rows = np.arange(3 * width, dtype=np.float32).reshape(3, 1, width)
        graphs = [{"x": x, "edge_index": [[], []], "y": x.reshape(shape) + np.float32(error)} for x in rows]
        loader = GraphLoader(graphs, 4, "x", graph="y", buckets=1)
        losses = [float(names["loss"](*batch)) for shard in range(2) for batch in loader.dataset(1, 2, shard)]
        assert losses == [error**2, 0]
