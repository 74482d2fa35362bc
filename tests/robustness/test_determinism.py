"""The same bits at any thread count and in every mode, on inputs that are cut into pieces."""

from functools import partial

import mindspore as ms
import numpy as np
import pytest
from support import at_any_thread_count, bits
from support.calls import RECIPES, Call, make_call
from support.derivatives import float_result, gradients
from support.graphs import Program, calls_of
from support.inputs import Inputs, random_values
from support.layouts import LAYOUTS, one_segment

import ms_ops_gnn

pytestmark = pytest.mark.usefixtures("restore_threads")

DEGREES = (30_011, 0, 5000, *np.random.default_rng(0).integers(0, 30, 1000), 9001)
INPUTS = [Inputs(degrees=DEGREES, width=width, cols=cols) for width, cols in ((1, 5), (9, 3000))]


def outcome(call):
    result = call.run()
    if not call.floats:
        return result
    weights = random_values(np.random.default_rng(0), float_result(result).shape, call.dtype)
    return result, gradients(call, weights)


@pytest.mark.parametrize("label", RECIPES)
def test_any_thread_count(label):
    for inputs in INPUTS:
        at_any_thread_count(partial(outcome, make_call(label, inputs)), (1, 2, 3, 8))


def test_every_mode(request):
    labels = [
        "segment_sum_csr",
        "segment_mul_coo",
        "scatter_mean-start",
        "scatter_softmax",
        "segment_std_csr",
        "gather_coo",
        "spmm_csr-max-weight",
        "sddmm_csr-dot",
        "gat_attention_csr",
    ]
    program = Program(calls_of(labels, INPUTS[1]), "package")
    function = program.function("values_and_gradients")
    ms_ops_gnn.set_num_threads(1)
    outcomes = {bits(program.run(function))}
    ms_ops_gnn.set_num_threads(3)
    outcomes.add(bits(program.run(ms.jit(function))))
    request.getfixturevalue("graph_mode")
    outcomes.add(bits(program.run(program.cell("values_and_gradients"))))
    assert len(outcomes) == 1


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("reduce", ["min", "max"])
def test_asking_for_arg_changes_no_bit(layout, reduce):
    """An eager call that is differentiated computes arg, and a graph does not. Tied zeros differ in their sign."""
    rng = np.random.default_rng(0)
    for length in (2, 5, 40, 300, 10_000):
        for width in (1, 19):
            for _ in range(4):
                values = rng.choice([0.0, -0.0, 1 if reduce == "min" else -1], length)
                call = one_segment(layout, reduce, values, width=width)
                assert bits(call.run()) == bits(call.replace(return_arg=True).run()[0])


def test_a_softmax_does_not_depend_on_whether_its_neighbours_need_a_shift():
    for level in np.r_[0, -25:-12:0.5, 35:42:0.5].astype(np.float32):
        src = random_values(np.random.default_rng(0), (60, 3), "float32") + level
        call = Call("segment_softmax_csr", {"src": src, "indptr": np.arange(0, 61, 6)})
        beside_large = call.replace(src=np.r_[src[:54], src[54:] + 1000])
        assert bits(call.run()[:54]) == bits(beside_large.run()[:54])


@pytest.mark.parametrize("width", [1, 2, 4])
def test_a_sum_of_unlike_nans_does_not_depend_on_its_place(width):
    """Neighbouring segments share a vector, and which are neighbours depends on the threads."""
    src = np.tile(np.float32([np.nan, -np.nan])[:, None], (40, width))
    sums = Call("segment_sum_csr", {"src": src, "indptr": np.arange(0, 81, 2)}).run()
    assert np.isnan(sums).all() and len(set(map(bits, sums))) == 1
