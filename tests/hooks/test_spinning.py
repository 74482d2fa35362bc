"""spinning.py. MindSpore's queues are seen by their threads' names, in a process with default settings."""

import json

import pytest
from support import run_python

PROGRAM = """
import json, multiprocessing, os, pathlib
from concurrent.futures import ThreadPoolExecutor
import mindspore as ms, numpy as np, ms_ops_gnn
from ms_ops_gnn._hooks import spinning

x, indptr = ms.Tensor(np.array([1e-40, 2, 3], np.float32)), ms.Tensor([0, 1, 3])

def queues():
    (x * x).sum().asnumpy()
    return sum("_queue" in path.read_text() for path in pathlib.Path("/proc/self/task").glob("*/comm"))

def summed():
    return outcome(ms_ops_gnn.segment_sum_csr, x, indptr)

def picked(x, index):
    return ms_ops_gnn.segment_sum_csr(ms.ops.gather(x * 0.5, index, 0), indptr)

def outcome(function, *arguments):
    try:
        return function(*arguments).asnumpy().tobytes().hex()
    except (RuntimeError, ValueError) as error:
        return [type(error).__name__, str(error).splitlines()[0]]

def is_right(size):
    rows = np.full((60 * size, 40 * size), size, np.float32)
    tensor, expected = ms.Tensor(rows), (rows @ rows.T).sum(0)
    return all(np.array_equal(ms.ops.relu(tensor @ tensor.T).sum(0).asnumpy(), expected) for _ in range(30))

found = {"imported": queues()}
good, bad = ms.Tensor([0, 2, 1]), ms.Tensor([0, 9, 1])
found["outcomes"] = [outcome(picked, x, index) for index in (bad, good, bad, good, good[:2])]
found["outcomes"].append(outcome(ms.grad(picked), x, good))
found["called"] = queues()
with multiprocessing.get_context("fork").Pool(1) as pool:
    found["outcomes"].append(pool.apply(summed))
if not found["called"]:  # with its queues, MindSpore does not survive this
    with ThreadPoolExecutor(3) as threads:
        found["threads"] = list(threads.map(is_right, (1, 2, 3)))
    spinning.follow("Ascend")
    found["moved"] = queues()
    ms_ops_gnn.segment_sum_csr(x, indptr)
compiled = ms.jit(picked)
found["outcomes"] += [outcome(compiled, x, index) for index in (good, bad)]
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    program = tmp_path_factory.mktemp("spinning") / "program.py"
    program.write_text(PROGRAM)
    printed = [
        run_python(program, timeout=90, MS_DEV_LAUNCH_BLOCKING="0", MS_OPS_GNN_KEEP_QUEUES=keep) for keep in "10"
    ]
    return [json.loads(text.splitlines()[-1]) for text in printed]


def test_mindspore_still_starts_threads_for_its_queues(runs):
    assert min(runs[0][when] for when in ("imported", "called")) > 0


def test_they_run_only_before_the_first_call_and_on_another_device(runs):
    assert [runs[1][when] > 0 for when in ("imported", "called", "moved")] == [True, False, True]


def test_results_and_errors_are_the_same(runs):
    assert runs[0]["outcomes"] == runs[1]["outcomes"]
    are_errors = [isinstance(found, list) for found in runs[1]["outcomes"]]
    assert are_errors == [True, False, True, False, True, False, False, False, True]


def test_python_threads_take_turns(runs):
    assert runs[1]["threads"] == [True] * 3
