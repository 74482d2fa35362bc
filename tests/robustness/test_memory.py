"""Calls leak nothing, whether they succeed, are differentiated or fail."""

from support import run_python

SET_UP = """
import gc, itertools, mindspore as ms, ms_ops_gnn, psutil
from support.calls import RECIPES, make_call
from support.inputs import Inputs
from support.derivatives import as_function
from support import ints, to_arrays, to_tensors

def resident_after(count):
    for run in itertools.islice(itertools.cycle(steps), count):
        run()
    gc.collect()
    return psutil.Process().memory_info().rss
"""

CALLS = """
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

steps = [step(make_call(label)) for label in RECIPES]
steps += 8 * [
    failing(make_call("segment_max_csr").replace(indptr=ints([0, 9]))),
    failing(make_call("scatter_sum").replace(dim=7)),
    failing(make_call("spmm_csr-sum").replace(x=[1])),
]

before = resident_after(10_000)
print(resident_after(100_000) - before)
"""

GRADIENTS = """
def step(label):
    call = make_call(label, Inputs(degrees=(8,) * 2048, width=16, cols=2048))
    function, floats = ms.grad(as_function(call)), [ms.Tensor(call.arguments[key]) for key in call.floats]
    return lambda: to_arrays(function(*floats))

steps = [step(label) for label in ("segment_max_csr", "scatter_softmax", "spmm_csr-sum-weight")]
before = resident_after(30)
print(resident_after(300) - before)
"""


def test_a_hundred_thousand_calls_do_not_grow_memory():
    # The smallest block that malloc hands out, lost once per call, would be 3.2 MB.
    assert int(run_python("-c", SET_UP + CALLS)) < 2**21


def test_the_tape_lets_its_tensors_go():
    # ms.grad itself loses about 300 bytes a call, on stock ops too. One kept result would be 12 MB or more here.
    assert int(run_python("-c", SET_UP + GRADIENTS)) < 2**23
