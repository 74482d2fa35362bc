"""Mixed precision: the ops follow their inputs' dtype, and refuse a mixture by name."""

import mindspore as ms
import numpy as np
import pytest
from programs import Block, FloatProgram, groups
from support import raises, reference, to_arrays, to_tensors
from support.graphs import calls_of
from support.inputs import Inputs

import ms_ops_gnn

INPUTS = Inputs()
WEIGHT = np.random.default_rng(0).uniform(-1, 1, (3, 3)).astype(np.float32)
ARGUMENTS = (INPUTS.col_features, INPUTS.indptr, INPUTS.col, INPUTS.edge_weights)


class Layer(ms.nn.Cell):
    def __init__(self, casts):
        super().__init__()
        self.dense, self.casts = ms.nn.Dense(3, 3, ms.Tensor(WEIGHT), has_bias=False), casts

    def construct(self, x, indptr, indices, weight):
        x = self.dense(x)
        if self.casts:
            weight = weight.astype(x.dtype)
        return ms_ops_gnn.spmm_csr(x, indptr, indices, weight)


@pytest.fixture(params=["eager", "graph"])
def mode(request):
    if request.param == "graph":
        request.getfixturevalue("graph_mode")


@pytest.mark.parametrize("level", ["O1", "O2", "O3", "auto"])
def test_a_layer_and_its_gradient(mode, level, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)  # O1 writes the rewritten network there
    net = ms.amp.auto_mixed_precision(Layer(casts=True), level)
    out, (gradient,) = to_arrays(ms.value_and_grad(net, None, net.trainable_params())(*to_tensors(ARGUMENTS)))
    x, *graph = ARGUMENTS
    np.testing.assert_allclose(out, reference.spmm_csr(x @ WEIGHT.T, *graph), atol=2e-2)
    assert np.abs(out - reference.spmm_csr(x @ WEIGHT.T, *graph)).max() > 1e-5  # so something did run in float16
    assert gradient.dtype == np.float32
    np.testing.assert_allclose(gradient, np.tile(reference.spmm_csr(x, *graph).sum(0), (3, 1)), atol=2e-2)


def test_a_mixture_is_refused(mode):
    net = ms.amp.auto_mixed_precision(Layer(casts=False), "auto")
    with raises(TypeError, "spmm_csr", "weight must be a Tensor of float16, like x"):
        net(*to_tensors(ARGUMENTS))


@pytest.mark.parametrize("labels", groups(), ids=lambda labels: labels[0])
def test_calls_in_a_cell_that_casts_its_inputs(labels):
    program = FloatProgram(calls_of(labels, Inputs("float16", width=2)))
    net = ms.amp.auto_mixed_precision(Block(program.of_floats()), "O3")
    floats, cotangents = (tuple(t.float() for t in tensors) for tensors in (program.floats, program.cotangents))
    gradients = to_arrays(ms.ops.GradOperation(get_all=True, sens_param=True)(net)(*floats, cotangents))
    assert {gradient.dtype.name for gradient in gradients} == {"float32"}
    program.check_results(tuple(result.astype(np.float16) for result in to_arrays(net(*floats))))
    program.check_gradients(tuple(gradient.astype(np.float16) for gradient in gradients))


def test_bfloat16_gradients_in_a_graph():
    """Few stock CPU ops take bfloat16, and fewer in a graph."""
    labels = ["segment_mean_csr-start", "spmm_csr-max-heads", "spmm_csr-mean-heads", "sddmm_csr-sub", "sddmm_csr-mul"]
    program = FloatProgram(calls_of(labels, Inputs("bfloat16", width=2)))
    differentiate = ms.jit(ms.ops.GradOperation(get_all=True, sens_param=True)(program.of_floats()))
    program.check_gradients(to_arrays(differentiate(*program.floats, program.cotangents)))
