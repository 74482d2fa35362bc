"""The training step that ms_ops_gnn and stock MindSpore share."""

from collections.abc import Callable
from typing import Any

import mindspore as ms
from mindspore import nn, ops

from benchmarks.libraries import Run
from benchmarks.models import LEARNING_RATE, Task


class _Network(nn.Cell):
    def __init__(self, first: nn.Cell, second: nn.Cell, attention: bool) -> None:
        super().__init__()
        self.first, self.second = first, second
        self.activation = ops.elu if attention else ops.relu
        self.loss = nn.SoftmaxCrossEntropyWithLogits(sparse=True, reduction="mean")

    def construct(self, x: ms.Tensor, y: ms.Tensor, graph: Any) -> ms.Tensor:
        return self.loss(self.second(self.activation(self.first(x, graph)), graph), y)


def trainer(task: Task, layers: list[nn.Cell], graph: Any, jit: bool) -> Run:
    """A step that returns the loss and the first weight matrix's gradient, once every parameter is updated."""
    network = _Network(layers[0], layers[1], task.attention)
    parameters = network.trainable_params()
    matrix = next(i for i, parameter in enumerate(parameters) if parameter.ndim == 2)
    optimizer, gradient = nn.Adam(parameters, LEARNING_RATE), ms.value_and_grad(network, None, parameters)

    def step(x: ms.Tensor, y: ms.Tensor) -> tuple[ms.Tensor, ms.Tensor]:
        loss, gradients = gradient(x, y, graph)
        optimizer(gradients)
        return loss, gradients[matrix]

    compiled: Callable[..., Any] = ms.jit(step) if jit else step
    x, y = ms.Tensor(task.x), ms.Tensor(task.y)
    return lambda: [tensor.asnumpy() for tensor in (*compiled(x, y), *parameters)][:2]
