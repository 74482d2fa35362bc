"""Python threads and forked workers. Each runs in a process of its own, so that a hang is a failure."""

import pytest
from support import run_python

SET_UP = """
import numpy as np, mindspore as ms
from support.calls import RECIPES, make_call
from support.inputs import Inputs
from support import bits
LARGE = Inputs(degrees=(20_000, 0, 300) + (9,) * 2000, width=16, cols=500)
"""

THREADS = """
from concurrent.futures import ThreadPoolExecutor
calls = [make_call(label) for label in RECIPES] + [make_call(label, LARGE) for label in list(RECIPES)[::6]]
calls += [make_call("scatter_sum").replace(index=np.full(7, 100 + number)) for number in range(10)]

def outcome(call):
    try:
        return bits(call.run())
    except ValueError as error:
        return str(error)

serial = [outcome(call) for call in calls]
assert sum(isinstance(result, str) for result in serial) == 10

def mismatches(seed):
    order = np.random.default_rng(seed).permutation(len(calls))
    return [calls[i].name for i in order if outcome(calls[i]) != serial[i]]

with ThreadPoolExecutor(8) as pool:
    found = list(pool.map(mismatches, range(8)))
assert not any(found), found
"""

FORK = """
import hashlib
call = make_call("segment_max_csr", LARGE)

def digest(_):
    return np.frombuffer(hashlib.sha256(call.run().tobytes()).digest(), np.uint8)

expected = digest(0)  # the parent's threads now exist, and a child has none of them
"""

POOL = """
import multiprocessing
with multiprocessing.get_context("fork").Pool(2) as pool:
    results = pool.map(digest, range(4))
"""

LOADER = """
class Source:
    def __len__(self):
        return 4

    def __getitem__(self, item):
        return digest(item)

loader = ms.dataset.GeneratorDataset(Source(), ["digest"], num_parallel_workers=2, python_multiprocessing=True)
results = [row[0] for row in loader.create_tuple_iterator(num_epochs=1, output_numpy=True)]
"""


def test_eight_threads_agree_with_serial_calls():
    run_python("-c", SET_UP + THREADS, timeout=120)


@pytest.mark.parametrize("workers", [POOL, LOADER], ids=["multiprocessing", "GeneratorDataset"])
def test_forked_workers(workers):
    verdict = "np.testing.assert_array_equal([*results, digest(0)], [expected] * 5)"
    run_python("-c", SET_UP + FORK + workers + verdict, timeout=120, MS_OPS_GNN_NUM_THREADS="2")
