"""When an index error surfaces, and that no call waits for the stream unless it is asked to."""

import os

import mindspore as ms
import numpy as np
import pytest
from support import run_python

import ms_ops_gnn

SRC = ms.Tensor(np.ones((7, 2), np.float32))
GOOD, BAD = ms.Tensor([0, 2, 7]), ms.Tensor([0, 2, 9])
MESSAGE = r"segment_max_csr: indptr\[2\] = 9 is past the 7 rows of src"


@pytest.fixture
def deferred(model):
    model.kernels.set_immediate_errors(False)
    yield model.control
    model.control.streams_held = False
    model.kernels.set_immediate_errors(True)
    ms_ops_gnn.synchronize()


def launch(function, indptr):
    """Returns once MindSpore's threads have launched the kernels, which says nothing of the stream."""
    result = function(SRC, indptr)
    ms.runtime.current_stream().query()
    return result


def test_no_call_waits_for_the_stream(deferred):
    deferred.streams_held = True
    waits = deferred.stream_waits
    for indptr in (GOOD, BAD, GOOD, GOOD):
        launch(ms_ops_gnn.segment_max_csr, indptr)
    assert deferred.stream_waits == waits
    with pytest.raises(ValueError, match=MESSAGE):
        ms_ops_gnn.synchronize()


def test_a_later_call_raises_once_the_report_has_arrived(deferred):
    waits = deferred.stream_waits
    launch(ms_ops_gnn.segment_max_csr, BAD)
    with pytest.raises(ValueError, match=MESSAGE):
        launch(ms_ops_gnn.segment_sum_csr, GOOD)
    result = launch(ms_ops_gnn.segment_sum_csr, GOOD)
    assert deferred.stream_waits == waits
    assert result.tolist() == [[2, 2], [5, 5]]


def test_the_first_of_several_errors_is_raised_once(deferred):
    deferred.streams_held = True
    launch(ms_ops_gnn.segment_sum_csr, GOOD)
    launch(ms_ops_gnn.segment_max_csr, BAD)
    launch(ms_ops_gnn.segment_min_csr, BAD)
    with pytest.raises(ValueError, match=MESSAGE):
        ms_ops_gnn.synchronize()
    ms_ops_gnn.synchronize()


READS = [ms.Tensor.asnumpy, ms.Tensor.item, ms.Tensor.tolist, bool, str, float, int, np.array]


def largest_of(src, indptr):
    return ms_ops_gnn.segment_max_csr(src, indptr)


def loss_of(src, indptr):
    return ms.mint.sum(largest_of(src, indptr))


@pytest.mark.parametrize("function", [loss_of, ms.jit(loss_of)], ids=["eager", "jit"])
def test_reading_a_result_raises_once(deferred, function):
    deferred.streams_held = True
    for read in READS:
        loss = function(SRC, BAD)
        with pytest.raises(ValueError, match=MESSAGE):
            read(loss)
        assert function(SRC, GOOD).item() == 4


def square(src):
    return ms.mint.matmul(src, src)


def test_a_read_raises_when_mindspore_restarts_after_our_launch(deferred):
    """A failed compilation resets MindSpore's executor, which the next built-in op starts again."""
    with pytest.raises((RuntimeError, ValueError), match="MatMul"):
        ms.jit(square)(SRC)
    deferred.streams_held = True
    largest = launch(largest_of, BAD)
    with pytest.raises(ValueError, match=MESSAGE):
        ms.mint.sum(largest).asnumpy()


def test_a_read_waits_only_while_a_report_is_outstanding(deferred):
    loss_of(SRC, GOOD).item()
    waits = deferred.stream_waits
    assert ms.Tensor([1, 2]).tolist() == [1, 2]
    assert deferred.stream_waits == waits


@pytest.mark.parametrize(
    "call",
    [loss_of, ms.jit(largest_of), lambda _, indptr: ms_ops_gnn.segment_topk_csr(ms.Tensor([1.0] * 7), indptr, 1)[1]],
    ids=["eager", "jit", "an open length"],
)
def test_a_launch_that_fails_raises(deferred, model, call):
    deferred.launches_fail = True
    try:
        with pytest.raises(RuntimeError, match=r"the launch of a kernel failed with ACL error 107000\. Gnn"):
            call(SRC, GOOD).tolist()
    finally:
        deferred.launches_fail = False
    assert model.take_refusals()
    assert loss_of(SRC, GOOD).item() == 4


def test_a_stream_that_is_held_to_fewer_cores(model):
    if "950" in os.environ["STAND_IN_CHIP"]:
        pytest.skip("the 950 has no such limit")
    src, indptr = ms.Tensor(np.ones((2000, 8), np.float32)), ms.Tensor(np.arange(0, 2001, 2))
    stream = ms.runtime.Stream()
    ms.runtime.set_stream_limit(stream, vector_num=5)
    with model.logging() as log, ms.runtime.StreamCtx(stream):
        assert (ms_ops_gnn.segment_sum_csr(src, indptr).asnumpy() == 2).all()
    assert max(len(launch["cores"]) for call in log for launch in call.get("launches", ())) == 5


def test_a_graph_waits_no_more_than_a_stock_one(deferred):
    @ms.jit
    def largest(src, indptr):
        return ms_ops_gnn.segment_max_csr(src, indptr)

    @ms.jit
    def stock(src, indptr):
        return src * 2

    def waits_of(function, indptr):
        before = deferred.stream_waits
        launch(function, indptr)
        return deferred.stream_waits - before

    launch(stock, GOOD), launch(largest, GOOD)
    ms_ops_gnn.synchronize()
    deferred.streams_held = True
    assert waits_of(stock, GOOD) == waits_of(largest, BAD)
    with pytest.raises(ValueError, match=MESSAGE):
        ms_ops_gnn.synchronize()


def test_stock_ops_and_ours_keep_their_order_with_no_wait(deferred):
    deferred.streams_held = True
    results = [ms_ops_gnn.segment_sum_csr(SRC * factor, GOOD) * 2 for factor in range(30)]
    assert [result.tolist() for result in results] == [[[4 * f] * 2, [10 * f] * 2] for f in range(30)]


def test_an_op_that_sizes_its_result_waits_for_inputs_from_the_host(deferred):
    for step in range(100):
        indptr, indices, node = ms.Tensor([0, 1, 4]), ms.Tensor(np.arange(step, step + 4)), step % 2
        neighbors = ms_ops_gnn.sample_neighbors_csr(indptr, indices, ms.Tensor([node]), -1, seed=0)[1]
        assert neighbors.tolist() == ([step + 1, step + 2, step + 3] if node else [step])


SCRIPT = """
import sys
sys.stderr = sys.stdout
import mindspore as ms, ms_ops_gnn
ms.set_device("Ascend")
{setting}
try:
    ms_ops_gnn.segment_sum_csr(ms.Tensor([1.0]), ms.Tensor([0, 2]))
except ValueError as error:
    print("raised:", error)
"""


@pytest.mark.parametrize(
    ("setting", "report"), [("", "an index error was never raised: "), ("ms.runtime.launch_blocking()", "raised: ")]
)
def test_a_last_error_is_reported_at_exit_or_under_launch_blocking(setting, report):
    printed = run_python("-c", SCRIPT.format(setting=setting), MS_OPS_GNN_ASCEND_ERRORS="deferred")
    assert printed.removeprefix("ms_ops_gnn: ").startswith(report + "segment_sum_csr: indptr[1] = 2 is past"), printed


def test_a_read_raises_in_a_process_that_has_only_run_graphs(tmp_path):
    script = SCRIPT.replace("ms_ops_gnn.segment_sum_csr(", "total(")
    setting = "@ms.jit\ndef total(src, indptr):\n    return ms_ops_gnn.segment_sum_csr(src, indptr)"
    (tmp_path / "run.py").write_text(script.replace("[0, 2]))", "[0, 2])).asnumpy()").format(setting=setting))
    printed = run_python(str(tmp_path / "run.py"), MS_OPS_GNN_ASCEND_ERRORS="deferred")
    assert printed.startswith("raised: segment_sum_csr: indptr[1] = 2 is past"), printed


FIRST_STOCK_OP = """
import mindspore as ms, ms_ops_gnn
for _ in range(2):
    out = ms_ops_gnn.segment_max_csr(ms.Tensor([[1.0], [2.0]]), ms.Tensor([0, 9]))
    try:
        ms.mint.sum(out).asnumpy()
    except ValueError as error:
        print(error)
    try:
        ms.grad(lambda x: 1 / 0)(ms.Tensor(1.0))
    except ZeroDivisionError:
        pass
"""


def test_a_read_raises_when_the_first_built_in_op_follows_ours(monkeypatch):
    """The first of the process, or the first after an error."""
    monkeypatch.setenv("MS_OPS_GNN_ASCEND_ERRORS", "deferred")
    monkeypatch.setenv("MS_DEV_LAUNCH_BLOCKING", "0")
    assert run_python("-c", FIRST_STOCK_OP).count("indptr[1] = 9 is past") == 2
