"""Eager second derivatives through stock ops."""

import mindspore as ms
import numpy as np
import pytest
from mindspore import ops

import ms_ops_gnn

EXPRESSIONS = [
    "x.reshape(3, 4)",
    "x.T",
    "x.sum(1)",
    "x.mean(0)",
    "x[:, None]",
    "x @ x.T",
    "ops.norm(x, dim=1)",
    "ops.cat((x, x * x), 1)",
    "ops.cat((x.T, x.reshape(3, 4)))",
    "ms.mint.split(x, (3, 1))[0].T",
    "ops.stack((x, x * x, x.sin()), 1)",
    "ops.tile(x, (2, 1))",
    "ops.bmm(x[None], x.T[None])",
    "ops.split(x, 1, 1)[1]",
    "ops.unstack(x)[1]",
    "ops.unstack(x, 1)[0] * ops.unstack(x, -1)[2]",
    "x.unbind(1)[0] * ops.unbind(x, 1)[1]",
]


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_a_second_derivative_is_the_slope_of_the_first(expression):
    function = eval(f"lambda x: {expression}")

    @ms.grad
    def first(x):
        y = function(x * x)
        return ops.sin(y * ms.Tensor(np.linspace(0.2, 0.6, y.size, dtype=np.float32).reshape(y.shape))).sum()

    x, direction = np.random.default_rng(0).uniform(0.5, 1.5, (2, 4, 3)).astype(np.float32)
    slope = (first(ms.Tensor(x + 1e-3 * direction)) - first(ms.Tensor(x - 1e-3 * direction))).asnumpy() / 2e-3
    second = ms.grad(lambda x: (first(x) * ms.Tensor(direction)).sum())(ms.Tensor(x)).asnumpy()
    np.testing.assert_allclose(second, slope, atol=0.01 * np.abs(slope).max())


@pytest.mark.parametrize("wrap", [lambda step: step, ms.jit], ids=["eager", "jit"])
def test_a_loss_on_forces(wrap):
    row, col = ms.Tensor([0, 1]), ms.Tensor([1, 0])

    def energy(pos, w):
        v = ms_ops_gnn.sddmm_coo(pos, pos, row, col, op="sub")
        return (w * ops.sqrt((v * v).sum(1))).sum()

    def loss(pos, w):
        forces = ms.grad(energy)(pos, w)
        return (forces * forces).sum()

    gradient = wrap(ms.grad(loss, 1))(ms.Tensor([[0.0, 0, 0], [1, 2, 2]]), ms.Tensor(2.0))
    assert gradient.item() == pytest.approx(32)
