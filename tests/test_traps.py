"""Ways in which an operator outside MindSpore's tree gives wrong numbers and no error. Each test names its guard."""

import sys

import mindspore as ms
import numpy as np
import pytest
from support import assert_close, assert_equal, bits, ints, reference, run_python, to_arrays

import ms_ops_gnn
from ms_ops_gnn._gradients.rule import Rule

SRC = np.arange(1, 9, dtype=np.float32).reshape(4, 2)
INDPTR = ints([0, 1, 4])

RACE = """
import mindspore as ms, numpy as np, ms_ops_gnn
indptr, two = ms.Tensor(np.arange(0, 20001, 10)), ms.Tensor(2.0, ms.float32)
for value in range(1, 31):
    src = ms.Tensor(np.full((20000, 64), value, np.float32))
    assert (ms.mint.mul(ms_ops_gnn.segment_sum_csr(src, indptr), two).asnumpy() == 20 * value).all(), value
    assert (ms_ops_gnn.segment_sum_csr(ms.mint.mul(src, two), indptr).asnumpy() == 20 * value).all(), value
"""


def test_built_in_ops_and_ours_wait_for_each_other():
    """CpuRunner::_Run. In a new process, since a blocking launch would hide the race."""
    run_python("-c", RACE, MS_DEV_LAUNCH_BLOCKING="0", MS_OPS_GNN_KEEP_QUEUES="1")


TAPE_RACE = """
import time, mindspore as ms, numpy as np, ms_ops_gnn
indptr, two = ms.Tensor(np.arange(9)), ms.Tensor(2.0, ms.float32)
def chain(x, pause):
    for _ in range(5):
        x = ms.mint.mul(x, two)
        time.sleep(pause)
        x = ms_ops_gnn.segment_sum_csr(ms_ops_gnn.segment_max_csr(x, indptr), indptr)
    return x * x
for value in range(1, 61):
    gradient = ms.grad(chain)(ms.Tensor(np.full((8, 2), value, np.float32)), value % 3 * 1e-4)
    assert (gradient.asnumpy() == 2048 * value).all(), value
"""


def test_built_in_ops_and_ours_reach_the_tape_in_order():
    """InlineTape, with the built-in op's entry still queued and, after a pause, not."""
    run_python("-c", TAPE_RACE, MS_DEV_LAUNCH_BLOCKING="0", MS_OPS_GNN_KEEP_QUEUES="1")


def test_views_are_read_as_views():
    """ContiguousInputs."""
    src, indptr = ms.Tensor(SRC), ms.Tensor(INDPTR)
    transposed, strided = ms.Tensor(SRC.T.copy()).permute(1, 0), ms.Tensor(np.repeat(INDPTR, 2))[::2]
    assert not transposed.is_contiguous() and not strided.is_contiguous()
    for arguments in ((transposed, indptr), (src, strided)):
        assert_close(to_arrays(ms_ops_gnn.segment_sum_csr(*arguments)), reference.segment_sum_csr(SRC, INDPTR))

    weights = ms.Tensor([[1.0, 2.0], [3.0, 4.0]])
    gradient = ms.grad(lambda x: ms_ops_gnn.segment_sum_csr(x, indptr).permute(1, 0) * weights)(src)
    assert_equal(to_arrays(gradient), [[1, 3], [2, 4], [2, 4], [2, 4]])


@pytest.mark.parametrize("view", [lambda x: x.reshape(4, 2), lambda x: x.permute(1, 0)], ids=["dense", "strided"])
def test_a_view_keeps_its_history(view):
    """ToTensorPtr."""
    gradient = ms.grad(lambda x: ms_ops_gnn.segment_sum_csr(view(x * 2), ms.Tensor(INDPTR)))(ms.Tensor(SRC.T.copy()))
    assert_equal(to_arrays(gradient), np.full((2, 4), 2))


def test_an_eager_call_is_on_the_tape():
    """Recording."""
    gradient = ms.grad(ms_ops_gnn.segment_max_csr)(ms.Tensor(SRC), ms.Tensor(INDPTR))
    assert_equal(to_arrays(gradient), [[1, 1], [0, 0], [0, 0], [1, 1]])


@pytest.mark.skipif(tuple(map(int, ms.__version__.split(".")[:2])) < (2, 10), reason="older versions are not asked")
def test_only_wanted_gradients_are_computed(monkeypatch):
    """LeadsToWantedGradient. What an inner gradient skips, an outer one may still want."""
    asked, backward = [], Rule.backward
    monkeypatch.setattr(
        Rule, "backward", lambda rule, needs, *rest: asked.append(needs) or backward(rule, needs, *rest)
    )

    def product(x, weight):
        return ms_ops_gnn.segment_matmul(x, ms.Tensor([0, 4]), weight)

    x, weight = ms.Tensor(SRC), ms.Tensor(SRC[None, :2])
    assert_equal(to_arrays(ms.grad(product, 1)(x, weight)), [[[16, 16], [20, 20]]])
    assert_equal(to_arrays(ms.grad(product, 0)(x, weight)), [[3, 7]] * 4)
    assert asked == [[False, False, True], [True, False, False]]
    assert_equal(to_arrays(ms.grad(ms.grad(product, 0), 1)(x, weight)), np.full((1, 2, 2), 4))


def test_a_backward_pass_is_on_the_tape():
    """RuleNode, whose rule calls ops that record themselves."""

    def loss(x):
        sums = ms_ops_gnn.segment_sum_csr(x, ms.Tensor(INDPTR))
        return sums * sums

    assert_equal(to_arrays(ms.grad(ms.grad(loss))(ms.Tensor(SRC))), [[2, 2], [6, 6], [6, 6], [6, 6]])


def by_method(src, indptr):
    return src.segment_max_csr(indptr)


def test_a_tensor_method_has_a_gradient_in_a_graph():
    """_hooks.methods."""
    gradient = ms.jit(ms.grad(by_method))(ms.Tensor(SRC), ms.Tensor(INDPTR))
    assert_equal(to_arrays(gradient), [[1, 1], [0, 0], [0, 0], [1, 1]])


def test_a_gradient_that_is_a_view_keeps_the_second_derivative():
    """KeepViewHistory. The rule of sddmm ends in a reshape, and the product's backward pass is given that."""
    graph = ms.Tensor(ints([0, 1])), ms.Tensor(ints([0]))
    ones = ms.Tensor([[1.0, 1.0]])

    def loss(a):
        dot = ms_ops_gnn.sddmm_csr(a * ones, ms.Tensor([[1.0, 2.0]]), *graph)
        return dot * dot

    assert_equal(to_arrays(ms.grad(ms.grad(loss))(ones * 3)), [[6, 12]])


def test_subnormals_survive_in_a_graph():
    """StandardFloatMode."""
    arguments = ms.Tensor(ints([1, 2, 3, 4]).astype(np.int32).view(np.float32)), ms.Tensor(INDPTR)
    expected = np.array([1, 9], np.int32).view(np.float32)
    for function in (ms_ops_gnn.segment_sum_csr, ms.jit(ms_ops_gnn.segment_sum_csr)):
        assert bits(to_arrays(function(*arguments))) == bits(expected)


FIRST_CALL = """
import pathlib, time, mindspore as ms, numpy as np, ms_ops_gnn
def workers():
    return [path.read_text() for path in pathlib.Path("/proc/self/task").glob("*/comm")].count("ms_ops_gnn\\n")
print(workers())
ms_ops_gnn.segment_sum_csr(ms.Tensor(np.ones((20000, 64), np.float32)), ms.Tensor(np.arange(0, 20001, 10))).asnumpy()
deadline = time.monotonic() + 10
while workers() < 2 and time.monotonic() < deadline:  # a thread names itself when it is first scheduled
    time.sleep(0.01)
print(workers())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_first_call_of_a_process_starts_the_threads():
    """Our own pool: MindSpore's does not exist until a built-in op has run."""
    assert run_python("-c", FIRST_CALL, MS_OPS_GNN_NUM_THREADS="3").split() == ["0", "2"]
