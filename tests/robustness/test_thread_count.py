"""Where the number of threads comes from. tests/cpp/cpu/cgroup_test.cc covers quotas."""

import os

import pytest
from support import run_python

ORDER = """
import mindspore as ms, ms_ops_gnn as gnn
print(gnn.get_num_threads())
ms.device_context.cpu.op_tuning.threads_num(3)
print(gnn.get_num_threads())
gnn.set_num_threads(4)
print(gnn.get_num_threads())
"""

AFFINITY = """
import os, pathlib, mindspore as ms, numpy as np, ms_ops_gnn as gnn
def call():
    gnn.segment_sum_csr(ms.Tensor(np.ones((20000, 64), np.float32)), ms.Tensor(np.arange(0, 20001, 10))).asnumpy()
first, second = sorted(os.sched_getaffinity(0))[:2]
os.sched_setaffinity(0, {first, second})
gnn.set_num_threads(2) if os.environ["FIXED"] else None
call()
os.sched_setaffinity(0, {second})
call()
names = pathlib.Path("/proc/self/task").glob("*/comm")
tasks = [int(path.parent.name) for path in names if path.read_text() == "ms_ops_gnn\\n"]
print(gnn.get_num_threads(), [os.sched_getaffinity(task) == {second} for task in tasks])
"""
UNSET = {"MS_OPS_GNN_NUM_THREADS": "", "OMP_NUM_THREADS": ""}


@pytest.mark.parametrize(
    ("environment", "counts"),
    [({"OMP_NUM_THREADS": "1"}, "1 3 4"), ({"OMP_NUM_THREADS": "5,2", "MS_OPS_GNN_NUM_THREADS": "6"}, "6 6 4")],
)
def test_the_more_particular_setting_wins(environment, counts):
    assert run_python("-c", ORDER, **UNSET | environment).split() == counts.split()


def test_the_variable_that_mindspore_sets_for_itself_is_not_taken_for_the_users(monkeypatch):
    for name in UNSET:
        monkeypatch.delenv(name, raising=False)
    # MindSpore leaves an empty variable alone, so this is the count with no setting.
    assert run_python("-c", ORDER) == run_python("-c", ORDER, **UNSET)


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_an_affinity_set_after_import_is_followed():
    assert run_python("-c", AFFINITY, FIXED="", **UNSET).startswith("1 ")
    assert run_python("-c", AFFINITY, FIXED="1", **UNSET) == "2 [True]\n"
