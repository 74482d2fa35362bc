"""A compiled training step of a linear map and then the layer, so that the layer's input needs its gradient."""

from __future__ import annotations

from typing import Any

import mindspore as ms
import numpy as np
from mindspore import ops

from benchmarks.own_layers.models import LEARNING_RATE, arguments
from benchmarks.probe import Form
from benchmarks.steps.models import initial_value
from examples import paper_layers
from ms_ops_gnn import nn


def mlp(inputs: int, hidden: int, outputs: int) -> ms.nn.Cell:
    return ms.nn.SequentialCell(nn.Linear(inputs, hidden), ms.nn.ReLU(), nn.Linear(hidden, outputs))


def layer(name: str, width: int) -> ms.nn.Cell:
    return getattr(paper_layers, name)(*arguments(name, width, mlp))


class _Network(ms.nn.Cell):
    def __init__(self, name: str, width: int) -> None:
        super().__init__()
        self.before, self.layer = nn.Linear(width, width), layer(name, width)

    def construct(self, x: ms.Tensor, *rest: ms.Tensor) -> ms.Tensor:
        return ops.square(self.layer(self.before(x), *rest)).mean()


def form(name: str, given: dict[str, np.ndarray]) -> Form:
    from benchmarks.steps.training import initialised  # It sets the device and threads, which the tests must not.

    network = _Network(name, given["x"].shape[1])
    parameters = initialised(network, initial_value)
    optimizer, gradient = ms.nn.Adam(parameters, LEARNING_RATE), ms.value_and_grad(network, None, parameters)

    @ms.jit
    def step(*inputs: ms.Tensor) -> tuple[ms.Tensor, Any]:
        loss, gradients = gradient(*inputs)
        optimizer(gradients)
        return loss, gradients

    inputs = [ms.Tensor(array) for array in given.values()]

    def run() -> list[np.ndarray]:
        loss, gradients = step(*inputs)
        for parameter in parameters:
            parameter.asnumpy()
        return [each.asnumpy() for each in (loss, *gradients)]

    return Form(run, list)
