"""A compiled function reads, and updates, the weights that its Parameters have now."""

import mindspore as ms
import numpy as np
import pytest
from support import assert_close, bits, to_arrays

import ms_ops_gnn
from ms_ops_gnn import nn

X = ms.Tensor(np.random.default_rng(0).normal(size=(4, 3)), ms.float32)
EDGES = ms.Tensor([[0, 1, 2, 3, 0], [1, 2, 3, 0, 2]])


class Model(ms.nn.Cell):
    def __init__(self):
        super().__init__()
        self.conv = nn.GCNConv(3, 2)

    def construct(self, x, edges):
        return self.conv(x, edges)


class CompiledModel(Model):
    @ms.jit
    def construct(self, x, edges):
        return self.conv(x, edges)


def test_a_compiled_cell_sees_each_way_to_change_a_weight(tmp_path):
    net, other = CompiledModel(), Model()
    first = bits(to_arrays(net(X, EDGES)))
    old = {parameter: parameter.asnumpy() for parameter in net.get_parameters()}

    ms.save_checkpoint(other, str(tmp_path / "other.ckpt"))
    ms.load_param_into_net(net, ms.load_checkpoint(str(tmp_path / "other.ckpt")))
    assert_close(to_arrays(net(X, EDGES)), to_arrays(other(X, EDGES)))
    for _ in range(3):
        net.conv.reset_parameters()
        assert_close(to_arrays(net(X, EDGES)), to_arrays(net.conv(X, EDGES)))

    for parameter, values in old.items():
        parameter.set_data(ms.Tensor(values))
    assert bits(to_arrays(net(X, EDGES))) == first


def test_a_compiled_training_step_starts_again_from_a_checkpoint(tmp_path):
    net = CompiledModel()
    optimizer = ms.nn.Adam(net.trainable_params(), 0.1)

    def loss(x, edges):
        return (net.conv(x, edges) ** 2).sum()

    gradients_of = ms.value_and_grad(loss, None, optimizer.parameters)

    @ms.jit
    def step(x, edges):
        value, gradients = gradients_of(x, edges)
        optimizer(gradients)
        return value

    def train():
        """Each loss, and then what a second graph and eager code make of the trained weights."""
        losses = [step(X, EDGES).item() for _ in range(3)]
        assert_close(to_arrays(net(X, EDGES)), to_arrays(net.conv(X, EDGES)))
        return [*losses, loss(X, EDGES).item()]

    train()
    ms.save_checkpoint(optimizer, str(tmp_path / "state.ckpt"))
    first = train()
    assert len(set(first)) == 4
    for _ in range(2):
        ms.load_param_into_net(optimizer, ms.load_checkpoint(str(tmp_path / "state.ckpt")))
        assert train() == first


class Branching(ms.nn.Cell):
    def __init__(self):
        super().__init__()
        self.scale, self.total = ms.Parameter(ms.Tensor([2.0]), "scale"), ms.Parameter(ms.Tensor([0.0]), "total")

    def construct(self, x, indptr):
        x = ms_ops_gnn.segment_sum_csr(x, indptr)
        while x.sum() < 10:
            x = x * self.scale
        if x.sum() > 0:
            ms.ops.assign_add(self.total, x)
        return x


@pytest.mark.parametrize("mode", ["jit", "GRAPH_MODE"])
def test_weights_that_only_a_loop_or_a_branch_uses(mode, request):
    if mode == "GRAPH_MODE":
        request.getfixturevalue("graph_mode")
    net = Branching()
    run = ms.jit(net) if mode == "jit" else net
    for scale, expected in ((2.0, 12), (5.0, 15), (3.0, 27)):
        net.scale.set_data(ms.Tensor([scale]))
        net.total.set_data(ms.Tensor([scale]))
        for turn in (1, 2):
            assert run(ms.Tensor([1.0, 2.0]), ms.Tensor([0, 2])).item() == expected
            assert net.total.item() == scale + turn * expected


DTYPES = [ms.float16, ms.bfloat16, ms.float32, ms.float64, ms.int32, ms.int64]


def test_every_dtype():
    dtypes = [dtype for dtype in DTYPES if dtype != ms.float64 or ms.get_context("device_target") == "CPU"]
    weights = ms.ParameterTuple(ms.Parameter(ms.Tensor([1, 2], dtype), str(dtype)) for dtype in dtypes)
    indptr = ms.Tensor([0, 2])

    @ms.jit
    def reduce(indptr):
        return [ms_ops_gnn.segment_sum_csr(weight, indptr) for weight in weights]

    expected = [3] * len(dtypes)
    for position, weight in enumerate(weights):
        assert [result.item() for result in reduce(indptr)] == expected
        weight.set_data(ms.Tensor([5, 6], weight.dtype))
        expected[position] = 11
    assert [result.item() for result in reduce(indptr)] == expected
