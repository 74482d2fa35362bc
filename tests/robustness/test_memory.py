"""Calls leak nothing, whether they succeed, are differentiated or fail."""

from support import run_python

SCRIPT = """
import gc, itertools, mindspore as ms, ms_ops_gnn, psutil
from calls import RECIPES, make_call
from derivatives import as_function
from support import ints, to_arrays, to_tensors

def step(call):
    function, arguments = getattr(ms_ops_gnn, call.name), to_tensors(call.arguments)
    return lambda: to_arrays(function(**arguments))

def failing(call):
    run = step(call)
    def fail():
        try:
            run()
        except (TypeError, ValueError):
            return
        raise AssertionError(call)
    return fail

def differentiated(call):
    function, floats = ms.grad(as_function(call)), [ms.Tensor(call.arguments[key]) for key in call.floats]
    return lambda: to_arrays(function(*floats))

steps = [step(make_call(label)) for label in RECIPES if not label.startswith("ptr2ind")]
steps += [differentiated(make_call(label)) for label in ("segment_max_csr", "scatter_softmax", "spmm_csr-sum")]
steps += 8 * [
    failing(make_call("segment_max_csr").replace(indptr=ints([0, 9]))),
    failing(make_call("scatter_sum").replace(dim=7)),
    failing(make_call("spmm_csr-sum").replace(x=[1])),
]

def resident_after(count):
    for run in itertools.islice(itertools.cycle(steps), count):
        run()
    gc.collect()
    return psutil.Process().memory_info().rss

before = resident_after(10_000)
print(resident_after(100_000) - before)
"""


def test_a_hundred_thousand_calls_do_not_grow_memory():
    # The smallest block that malloc hands out, lost once per call, would be 3.2 MB.
    assert int(run_python("-c", SCRIPT)) < 2**21
