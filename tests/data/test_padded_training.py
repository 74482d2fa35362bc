"""Padding changes no loss, gradient or running statistic, and the two examples that rely on that learn."""

import re
import sys
from pathlib import Path

import mindspore as ms
import numpy as np
import pytest
from support import bits, to_arrays
from support.graphs import compiled_graphs

from benchmarks.minibatch import gin_reference
from examples import graph_batches, lennard_jones, potential, small_graphs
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


def complex_step(function, pos):
    """The gradient of an analytic function, to the last digit."""
    steps = 1e-20j * np.eye(pos.size).reshape(-1, *pos.shape)
    return np.reshape([function(pos + step).imag * 1e20 for step in steps], pos.shape)


def test_the_cells_have_the_energies_and_forces_of_all_their_images():
    rng, shifts = np.random.default_rng(0), np.indices((7, 7, 7)).reshape(3, -1).T - 3
    for cell in (lennard_jones.make_cell(rng) for _ in range(4)):

        def energy(pos, images=shifts @ cell["cell"]):
            r = np.sqrt(((pos[:, None, None] + images[:, None] - pos) ** 2).sum(-1))
            r = r[(r.real > 0.1) & (r.real < 2)]
            return 2 * (r**-12 - r**-6 - (2**-12 - 2**-6) - (r - 2) * (6 * 2**-7 - 12 * 2**-13)).sum()

        np.testing.assert_allclose(cell["energy"], energy(cell["pos"].astype(float)), 1e-4)
        np.testing.assert_allclose(cell["forces"], -complex_step(energy, cell["pos"]), 1e-3, 1e-3)


def true_energy(p, cell, pos):
    source, target = cell["edge_index"]
    distance = np.sqrt(((pos[source] + cell["offset"] - pos[target]) ** 2).sum(1, keepdims=True))
    basis = np.exp(-(((distance - potential.CENTRES) / potential.SPREAD) ** 2)) * np.cos(distance * np.pi / 4) ** 2

    def dense(name, rows):
        return rows @ p[f"{name}.weight"].T + p.get(f"{name}.bias", 0)

    features = np.ones((len(pos), p["readout.weight"].shape[1]))
    for layer in ("interactions.0", "interactions.1"):
        messages = dense(f"{layer}.before", features)[source] * dense(f"{layer}.filter", basis)
        summed = np.eye(len(pos))[target].T @ messages
        features = features + dense(f"{layer}.after.2", np.tanh(dense(f"{layer}.after.0", summed)))
    return dense("readout", features).sum()


def true_losses(p, cells):
    """Those of the energies and of the forces."""
    energies = [(true_energy(p, c, c["pos"].astype(float)) - c["energy"]) / c["atoms"] for c in cells]
    forces = [-complex_step(lambda pos, c=c: true_energy(p, c, pos), c["pos"]) - c["forces"] for c in cells]
    return np.array([potential.ENERGY_WEIGHT * np.mean(np.square(energies)), np.mean(np.concatenate(forces) ** 2)])


@pytest.mark.parametrize("with_energies", [False, True], ids=["forces", "both"])
def test_the_potentials_weight_gradient_is_that_of_finite_differences(potential_step, with_energies):
    """Where the labels are the model's own energies, only the forces have a loss."""
    model, step = potential_step
    rng, p = np.random.default_rng(1), values_of(model)
    cells = sorted((lennard_jones.make_cell(rng) for _ in range(8)), key=lambda cell: cell["atoms"])[:3]
    if not with_energies:
        cells = [cell | {"energy": np.float32(true_energy(p, cell, cell["pos"]))} for cell in cells]
    batch = collate(cells, **potential.ATTRIBUTES, buckets=Buckets([(40, 900)]), num_graphs=5)
    loss, gradients = to_arrays(step(*(ms.Tensor(batch[name]) for name in potential.COLUMNS)))
    np.testing.assert_allclose(loss, true_losses(p, cells).sum(), 1e-5)
    for (name, values), gradient in zip(p.items(), gradients):
        direction = rng.standard_normal(values.shape)
        after, before = (true_losses(p | {name: values + size * direction}, cells) for size in (1e-6, -1e-6))
        slope = (after - before)[1 - with_energies :].sum() / 2e-6
        assert name in ("readout.bias", "interactions.1.after.2.bias") or abs(slope) > 1e-3, name
        np.testing.assert_allclose((gradient * direction).sum(), slope, 1e-3, 1e-4, err_msg=name)


@pytest.fixture(scope="module", params=[lambda step: step, ms.jit], ids=["eager", "jit"])
def potential_step(request):
    ms.set_seed(1)
    model = potential.Potential(8)
    return model, request.param(potential.make_step(model, ms.nn.SGD(model.trainable_params(), 0.0)))


def test_the_potential_learns_and_compiles_at_most_three_times(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["potential", "--cells", "120", "--epochs", "10"])
    before = compiled_graphs()
    potential.main()
    assert 1 <= len(compiled_graphs() - before) <= 3
    errors = re.findall(r"error (\S+); guessing the mean gives (\S+)", capsys.readouterr().out)
    assert len(errors) == 2 and all(float(error) < 0.5 * float(guess) for error, guess in errors), errors
