"""A GCN with its default arguments trains on the Ascend back end as it does in NumPy."""

import mindspore as ms
import numpy as np
import pytest
from layers.layer_reference import CHANNELS, EDGES, NODES, X, gcn, normal, parameters_of, slopes, tensor
from mindspore import mint

from ms_ops_gnn import nn

LABELS, RATE = np.eye(3)[np.arange(NODES) % 3], 0.5


class Net(ms.nn.Cell):
    def __init__(self):
        super().__init__()
        self.first, self.second = nn.GCNConv(CHANNELS, 4), nn.GCNConv(4, 3)

    def construct(self, x, edge_index, labels):
        logits = self.second(mint.nn.functional.relu(self.first(x, edge_index)), edge_index)
        return -mint.sum(mint.nn.functional.log_softmax(logits, 1) * labels) / NODES


def expected_loss(names, values):
    first, second = (
        {name.partition(".")[2]: v for name, v in zip(names, values) if name[0] == start} for start in "fs"
    )
    logits = gcn(second, np.maximum(gcn(first, X), 0))
    return -((logits - np.log(np.exp(logits).sum(1, keepdims=True))) * LABELS).sum() / NODES


@pytest.mark.parametrize("mode", [lambda function: function, ms.jit], ids=["eager", "jit"])
def test_three_steps_of_gradient_descent(mode):
    net = Net()
    weights = ms.ParameterTuple(net.trainable_params())
    for seed, weight in enumerate(weights):
        weight.set_data(tensor(normal(seed, *weight.shape)))
    names, values = zip(*parameters_of(net).items())

    @mode
    def step(x, edge_index, labels):
        loss, gradients = ms.value_and_grad(net, None, weights)(x, edge_index, labels)
        for weight, gradient in zip(weights, gradients):
            weight.add_(gradient * -RATE)
        return loss

    for _ in range(3):
        assert step(tensor(X), ms.Tensor(EDGES), tensor(LABELS)).item() == pytest.approx(
            expected_loss(names, values), rel=1e-4
        )
        gradients = slopes(lambda moved: expected_loss(names, moved), list(values))
        values = [value - RATE * gradient for value, gradient in zip(values, gradients)]
    for actual, expected in zip(parameters_of(net).values(), values):
        np.testing.assert_allclose(actual, expected, 0, 1e-4)
