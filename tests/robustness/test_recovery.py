"""A training loop that catches an error goes on as if the bad batch had never come."""

import mindspore as ms
import numpy as np
import pytest
from layers.layer_reference import CHANNELS, EDGES, X, tensor
from support import bits, to_arrays

import ms_ops_gnn
from ms_ops_gnn import nn
from ms_ops_gnn._mindspore import pynative_executor

GOOD, BAD = ms.Tensor(EDGES), ms.Tensor(np.where(EDGES == 5, 9, EDGES))


class Loss(ms.nn.Cell):
    def __init__(self):
        super().__init__()
        self.first, self.second = nn.GCNConv(CHANNELS, 4), nn.GATConv(4, 2)

    def construct(self, x, edges, scale):
        x = self.second(self.first(x, edges), edges)
        messages = ms_ops_gnn.gather_coo(x, ms.Tensor([0] * 10))
        return (ms_ops_gnn.scatter_max(messages, ms.Tensor(EDGES[1]), dim_size=7) * scale).sum()


def arguments(edges=GOOD, x=X, width=2):
    return tensor(x), edges, ms.ops.ones(width)


FAULTS = {
    "an index": lambda: arguments(edges=BAD),
    "a shape": lambda: arguments(x=X[:, :2]),
    "a stock op": lambda: arguments(width=3),
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("form", ["cell", "function", "float16", "vjp", "nested"])
def test_the_next_eager_step_works(form, fault):
    net = Loss().to_float(ms.float16) if form == "float16" else Loss()
    seen = []
    net.first.bias.register_hook(lambda gradient: seen.append(gradient.shape))
    step = ms.value_and_grad(net if form != "function" else lambda *batch: net(*batch), None, net.trainable_params())
    failing = {"vjp": lambda *batch: ms.vjp(net, *batch), "nested": ms.grad(ms.grad(net))}.get(form, step)
    first = bits(to_arrays(step(*arguments())))
    for _ in range(2):
        with pytest.raises(ValueError):
            to_arrays(failing(*FAULTS[fault]()))
        assert not pynative_executor.grad_flag() and not net.requires_grad
        assert (net.first.bias * 1).dtype == ms.float32 and GOOD[1].shape == (10,)
        assert bits(to_arrays(step(*arguments()))) == first
    assert len(seen) == 3


@pytest.mark.parametrize("fault", FAULTS)
def test_an_error_in_a_cast_cell_leaves_no_cast_behind(fault):
    net = Loss().to_float(ms.float16)
    first = bits(to_arrays(net(*arguments())))
    with pytest.raises(ValueError):
        to_arrays(net(*FAULTS[fault]()))
    assert (net.first.bias * 1).dtype == ms.float32
    assert bits(to_arrays(net(*arguments()))) == first


def test_an_error_caught_inside_the_function_leaves_its_gradient_whole():
    def loss(x):
        squares = x * x
        with pytest.raises(ValueError):
            ms_ops_gnn.segment_sum_csr(squares, ms.Tensor([0, 9]))
        return ms_ops_gnn.segment_max_csr(squares, ms.Tensor([0, 3]))

    assert ms.grad(loss)(ms.Tensor([1.0, 2.0, 6.0])).tolist() == [0, 0, 12]


def test_the_next_step_works_after_an_error_in_the_backward_pass():
    x, indptr, indices = ms.ops.ones((2, 1)), ms.Tensor([0, 1, 3]), ms.Tensor([1, 0, 1])
    step = ms.grad(lambda x, transposed: ms_ops_gnn.spmm_csr(x * x, indptr, indices, transposed=transposed))
    with pytest.raises((ValueError, RuntimeError), match="transposed"):
        step(x, (indptr, indices, indices)).asnumpy()
    assert step(x, None).tolist() == [[2], [4]] and GOOD[1].shape == (10,)


def test_a_compiled_step_says_how_to_go_on():
    net = Loss()
    weights = net.trainable_params()

    def step(x, edges, scale):
        return ms.value_and_grad(net, None, weights)(x, edges, scale)

    compiled = ms.jit(step)
    first = bits(to_arrays(compiled(*arguments())))
    with pytest.raises((ValueError, RuntimeError), match="Call ms.jit on the function again"):
        to_arrays(compiled(*arguments(edges=BAD)))
    assert bits(to_arrays(ms.jit(step)(*arguments()))) == first


def test_a_cell_in_graph_mode_says_how_to_go_on(graph_mode):
    net = Loss()
    first = bits(to_arrays(net(*arguments())))
    with pytest.raises((ValueError, RuntimeError), match=r"compile_cache.clear\(\)"):
        to_arrays(net(*arguments(edges=BAD)))
    net.compile_cache.clear()
    assert bits(to_arrays(net(*arguments()))) == first
