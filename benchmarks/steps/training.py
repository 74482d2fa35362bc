"""The training step that ms_ops_gnn and stock MindSpore share."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import mindspore as ms
from mindspore import nn, ops

from benchmarks.operators.libraries import Forms, Run, _mindspore  # noqa: F401  It sets the device and threads.
from benchmarks.steps.models import LEARNING_RATE, Task

# From edge_index and the number of nodes to what both layers take as their graph.
Prepare = Callable[[ms.Tensor, int], Any]


class _Network(nn.Cell):
    def __init__(self, first: nn.Cell, second: nn.Cell, attention: bool, prepare: Prepare | None) -> None:
        super().__init__()
        self.first, self.second = first, second
        self.prepare = prepare
        self.activation = ops.elu if attention else ops.relu
        self.loss = nn.SoftmaxCrossEntropyWithLogits(sparse=True, reduction="mean")

    def construct(self, x: ms.Tensor, y: ms.Tensor, edges: Any, *per_edge: ms.Tensor) -> ms.Tensor:
        graph = edges if self.prepare is None else self.prepare(edges, x.shape[0])
        hidden = self.activation(self.first(x, graph, *per_edge))
        return self.loss(self.second(hidden, graph, *per_edge), y)


def mlp(inputs: int, hidden: int, outputs: int) -> nn.Cell:
    return nn.SequentialCell(nn.Dense(inputs, hidden), nn.ReLU(), nn.Dense(hidden, outputs))


def initialised(cell: nn.Cell, initial_value: Callable[[str, tuple[int, ...]], Any]) -> list[ms.Parameter]:
    """Gives the trainable parameters their starting values, and lists them by name."""
    named = {name: parameter for name, parameter in cell.parameters_and_names() if parameter.requires_grad}
    for name, parameter in named.items():
        parameter.set_data(ms.Tensor(initial_value(name, parameter.shape)))
    return [named[name] for name in sorted(named)]


def trainer(task: Task, layers: list[nn.Cell], prepare: Prepare, jit: bool) -> Run:
    """A step that returns the loss and the gradients, once every parameter is updated."""
    is_ready = task.case.step == "ready"
    network = _Network(layers[0], layers[1], task.attention, None if is_ready else prepare)
    parameters = initialised(network, task.initial_value)
    optimizer, gradient = nn.Adam(parameters, LEARNING_RATE), ms.value_and_grad(network, None, parameters)
    constants = (prepare(ms.Tensor(task.graph[0]), len(task.x)),) if is_ready else ()

    def step(*inputs: ms.Tensor) -> tuple[ms.Tensor, tuple[ms.Tensor, ...]]:
        loss, gradients = gradient(*inputs, *constants)
        optimizer(gradients)
        return loss, gradients

    compiled: Callable[..., Any] = ms.jit(step) if jit else step
    inputs = [ms.Tensor(array) for array in (task.x, task.y, *(() if constants else task.graph))]

    def run() -> list[Any]:
        loss, gradients = compiled(*inputs)
        for parameter in parameters:
            parameter.asnumpy()
        return [loss.asnumpy(), *gradients]

    return run


def modes(name: str, task: Task, runner: Callable[[Task, bool], Run]) -> Forms:
    """The eager form, the compiled one or both, as the case asks."""
    forms: Forms = {} if task.case.step == "compiled" else {name: partial(runner, task, False)}
    return forms if task.case.step == "eager" else forms | {f"{name} jit": partial(runner, task, True)}
