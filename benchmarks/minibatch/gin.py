"""Training steps of the GIN of examples/graph_batches.py, each on another 128 small graphs. Only ours are padded."""

from __future__ import annotations

import warnings
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from benchmarks.graphs import GraphSource
from benchmarks.minibatch import gin_reference
from benchmarks.probe import Form
from benchmarks.versus import Versus
from examples.small_graphs import DEGREES, FAMILIES, make_graph

_STEPS, _GRAPHS, _WIDTH, _DEPTH, _RATE = 8, 128, 64, 3, 0.001
# Each step's loss, and its gradients by name.
_Steps = list[tuple[float, dict[str, Any]]]


class _Task(NamedTuple):
    graphs: list[dict[str, Any]]
    batch_size: int
    has_norm: bool
    weights: dict[str, np.ndarray]

    def batches(self, graphs: list[Any]) -> list[list[Any]]:
        return [graphs[step * self.batch_size :][: self.batch_size] for step in range(_STEPS)]


def _make(has_norm: bool, source: GraphSource) -> _Task:
    rng, batch_size = np.random.default_rng(0), max(_GRAPHS // source.shrink, 2)
    weights = {
        name: (rng.uniform(-1, 1, shape) / np.sqrt(shape[-1]) + name.endswith("norm.weight")).astype(np.float32)
        for name, shape in gin_reference.shapes(DEGREES, _WIDTH, _DEPTH, len(FAMILIES), has_norm).items()
    }
    # The loader chooses its sizes for a whole shuffled data set, of which the steps are the start.
    return _Task([make_graph(rng) for _ in range(4 * _STEPS * batch_size)], batch_size, has_norm, weights)


def _read(steps: _Steps) -> _Steps:
    return [(loss, {name: slope.numpy() for name, slope in slopes.items()}) for loss, slopes in steps]


def _ours(task: _Task) -> Form:
    import mindspore as ms

    from examples import graph_batches
    from ms_ops_gnn.data import GraphLoader

    class Unchanged(ms.nn.Cell):
        def construct(self, x: Any, mask: Any) -> Any:
            return x

    model, names = graph_batches.Classifier(_WIDTH, _DEPTH), list(task.weights)
    if not task.has_norm:
        for block in model.blocks:
            block.norm = Unchanged()
    named = dict(model.parameters_and_names())
    for name in names:
        named[name].set_data(ms.Tensor(task.weights[name]))
    compiled = ms.jit(graph_batches.make_step(model, ms.nn.Adam([named[name] for name in names], _RATE)))
    loader = partial(GraphLoader, task.graphs, task.batch_size, node=["x"], graph=["y"])
    padded = loader(buckets=loader(shuffle=True, buckets=3).buckets)
    columns = [padded.column_names.index(name) for name in graph_batches.COLUMNS]

    def step(*batch: Any) -> tuple[float, dict[str, Any]]:
        loss, gradients = compiled(*batch)
        return float(loss), dict(zip(names, gradients))

    batches = [[ms.Tensor(batch[column]) for column in columns] for batch in map(padded.__getitem__, range(_STEPS))]
    return Form(lambda: [step(*batch) for batch in batches], _read)


def _pyg(is_sparse: bool, task: _Task) -> Form:
    import torch
    from torch_geometric import data, nn, utils

    warnings.filterwarnings("ignore", module="torch_geometric")

    def block(inputs: int) -> Any:
        mlp = torch.nn.Sequential(torch.nn.Linear(inputs, _WIDTH), torch.nn.ReLU(), torch.nn.Linear(_WIDTH, _WIDTH))
        norm = torch.nn.BatchNorm1d(_WIDTH) if task.has_norm else torch.nn.Identity()
        return torch.nn.ModuleDict({"conv": nn.GINConv(mlp), "norm": norm})

    blocks = torch.nn.ModuleList(block(_WIDTH if layer else DEGREES) for layer in range(_DEPTH))
    head = torch.nn.Linear(_WIDTH, len(FAMILIES))
    named = dict(torch.nn.ModuleDict({"blocks": blocks, "head": head}).named_parameters())
    for name, parameter in named.items():
        parameter.data = torch.tensor(task.weights[name])
    optimizer = torch.optim.Adam(named.values(), _RATE)
    graphs = [
        data.Data(torch.tensor(graph["x"]), torch.tensor(graph["edge_index"]).long(), y=torch.tensor([int(graph["y"])]))
        for graph in task.graphs[: _STEPS * task.batch_size]
    ]

    def step(batch: Any, edges: Any) -> tuple[float, dict[str, Any]]:
        optimizer.zero_grad()
        x = batch.x
        for layer in blocks:
            x = torch.relu(layer["norm"](layer["conv"](x, edges)))
        loss = torch.nn.functional.cross_entropy(head(nn.global_add_pool(x, batch.batch, len(batch.y))), batch.y)
        loss.backward()
        optimizer.step()
        return loss.item(), {name: parameter.grad for name, parameter in named.items()}

    batches = [data.Batch.from_data_list(part) for part in task.batches(graphs)]
    adjacencies = [
        utils.to_torch_csr_tensor(batch.edge_index.flip(0), size=len(batch.x)) if is_sparse else batch.edge_index
        for batch in batches
    ]
    return Form(lambda: list(map(step, batches, adjacencies)), _read)


def _is_right(task: _Task, steps: _Steps) -> bool:
    """The first step's gradients, and every step's loss as Adam moves the weights."""
    weights = {name: values.astype(float) for name, values in task.weights.items()}
    mean, square = dict.fromkeys(weights, np.zeros(())), dict.fromkeys(weights, np.zeros(()))
    checks = [len(steps) == _STEPS]
    for number, (graphs, (loss, gradients)) in enumerate(zip(task.batches(task.graphs), steps), 1):
        true_loss, slopes, _ = gin_reference.evaluate(weights, graphs)
        # Adam magnifies the rounding of a gradient that is near 0.
        checks.append(abs(loss - true_loss) <= (1e-4 if number == 1 else 2e-2) * true_loss)
        largest = max(np.abs(slope).max() for slope in slopes.values())
        for name, slope in slopes.items():
            checks.append(number > 1 or np.abs(gradients[name] - slope).max() <= 1e-3 * largest)
            mean[name], square[name] = 0.9 * mean[name] + 0.1 * slope, 0.999 * square[name] + 0.001 * slope**2
            weights[name] -= (
                _RATE * mean[name] / (1 - 0.9**number) / (np.sqrt(square[name] / (1 - 0.999**number)) + 1e-8)
            )
    return all(checks)


def _case(name: str, has_norm: bool, target: float) -> Versus:
    peers: dict[str, Any] = {"PyG": partial(_pyg, False), "PyG torch.sparse": partial(_pyg, True)}
    return Versus(name, partial(_make, has_norm), _ours, peers, _is_right, target)


CASES = [_case("gin/8 steps", False, 1), _case("gin/8 steps/batch norm", True, 1.5)]
