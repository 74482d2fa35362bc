"""The contract's tests, on the model, catch each fault of seed.py. Run with --chip faulty."""

import contextlib

import pytest
import test_errors
import test_every_function
from seed import FAULTS

WIDTHS, BAD_INDEX = test_every_function.test_widths_around_the_vector_sizes, test_errors.test_index_out_of_range

# The test that catches each fault, its argument, and how it fails.
CATCHERS = {
    "a dropped tail": (WIDTHS, "segment_max_csr", r"\[undefined\]"),
    "a missing wait": (WIDTHS, "segment_max_csr", r"\[missing-wait\]"),
    "an overlap between cores": (WIDTHS, "add_sample", r"\[core-overlap\]"),
    "an index that is not clamped": (BAD_INDEX, "gather_coo", r"\[global-bounds\]"),
    "a buffer that is not freed": (WIDTHS, "segment_sum_csr", r"\[queue-pairing\]"),
    "a comparison of part of a repeat": (WIDTHS, "segment_max_csr-arg", r"\[compare\]"),
    "a row left out of a sum": (WIDTHS, "segment_sum_csr", "Not equal to tolerance"),
    "a missing barrier": (WIDTHS, "segment_sum_csr", r"\[missing-barrier\]"),
    "a scalar that has not arrived": (WIDTHS, "segment_mean_csr", r"\[missing-wait\]"),
    "saturation left on": (test_every_function.test_every_dtype, "segment_sum_csr", r"\[saturation\]"),
}


@pytest.mark.parametrize(("number", "name"), [(i + 1, fault.name) for i, fault in enumerate(FAULTS)])
def test_a_seeded_fault_is_caught(model, number, name):
    test, argument, failure = CATCHERS[name]
    test(argument)
    model.control.seeded_fault = number
    try:
        with pytest.raises((RuntimeError, AssertionError), match=failure):
            test(argument)
    finally:
        model.control.seeded_fault = 0
        # The model may have stopped a call whose index error was still on its way.
        with contextlib.suppress(ValueError):
            model.kernels.synchronize()
        model.take_refusals()
