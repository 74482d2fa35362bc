"""What needs a process of its own."""

import pytest
from support import run_python
from support.calls import FUNCTIONS, alias_of

IMPORT = """
import inspect, mindspore as ms
ms.set_device("CPU")
def snapshot(owner):
    return {name: inspect.getattr_static(owner, name) for name in dir(owner)}
owners = ms, ms.ops, ms.nn, ms.mint, ms.Tensor
before = [snapshot(owner) for owner in owners]
from ms_ops_gnn._startup import _ascend
for owner, old in zip(owners, before):
    new = snapshot(owner)
    # With an NPU, these first raise our own pending error: see _hooks/reads.py.
    waiting = ["__float__", "__index__", "__int__"] if owner is ms.Tensor and _ascend._kernels else []
    assert [name for name in old if new[name] is not old[name]] == waiting
    print(*sorted(name for name in set(new) - set(old) if not inspect.ismodule(new[name]) and name[0] != "_"))
print(ms.ops.scatter(ms.Tensor([0, 0]), 0, ms.Tensor([1]), ms.Tensor([7])).tolist())
"""


def test_importing_adds_our_names_and_replaces_nothing():
    ours = " ".join(sorted(map(alias_of, FUNCTIONS)))
    *added, stock_scatter = run_python("-c", IMPORT).splitlines()
    assert added == ["", ours, "", "", ours]
    assert stock_scatter == "[0, 7]"


STRAY = """
import resource, mindspore as ms, numpy as np, psutil
from support.graphs import Program
from support.calls import Call, make_call
from support import array, ints
make_call("scatter_sum").check()
cap = psutil.Process().memory_info().vms + 2**32
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
src, index = array([[1, 2], [3, 4]]), ints([0, 2**40])
for call in (
    Call("scatter_sum", {"src": src, "index": index}),
    Call("scatter_logsumexp", {"src": src, "index": index}),
    Call("segment_max_coo", {"src": src, "index": index}),
    Call("gather_csr", {"src": src[:1], "indptr": index + ints([0, 1])}),
    Call("ptr2ind", {"indptr": index + ints([0, 1])}),
    Call("ind2ptr", {"index": index, "num_segments": 2**40 + 1}),
):
    program = Program({"": call}, "package", with_derivatives=False)
    eager = program.function("values")
    for function in (eager, ms.jit(eager)) if call.name in ("scatter_sum", "gather_csr") else (eager,):
        try:
            program.run(function)
        except (ValueError, RuntimeError, MemoryError) as error:
            text = str(error).partition(call.name + ": ")[2].partition("\\n")[0]
            assert str(2**40 + 1) in text or str(2**40 + 2) in text, str(error)
        else:
            raise AssertionError(call.name)
try:  # its output is small, so it may also succeed
    assert Call("scatter_softmax", {"src": src, "index": index}).run().tolist() == [[1, 1], [1, 1]]
except ValueError as error:
    assert "scatter_softmax: " in str(error) and "1099511627" in str(error), str(error)
make_call("scatter_sum").check()
"""


@pytest.mark.any_route
def test_a_stray_index_is_an_error_that_names_the_size():
    run_python("-c", STRAY, timeout=120)


SLOW_ROUTE = """
import warnings
from support.calls import make_call
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    make_call("segment_max_csr").check()
    make_call("scatter_sum").check()
print(sum("slow route" in str(warning.message) for warning in caught))
"""


def test_the_slow_route_says_so_once():
    assert run_python("-c", SLOW_ROUTE, MS_OPS_GNN_ROUTE="py_method") == "1\n"
