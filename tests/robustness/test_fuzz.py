"""No crash, no bad input accepted and no good input refused. `make fuzz` runs more cases."""

import os
import re
from collections import Counter

import mindspore as ms
import numpy as np
import pytest
from fuzz_findings import FINDINGS
from ops import ASCEND_ONLY, OPS
from support import need, to_tensors
from support.fuzzer import Fuzzer

import ms_ops_gnn
from ms_ops_gnn._generated import primitives, tables

CASES = int(os.environ.get("MS_OPS_GNN_TEST_FUZZ_CASES", "6000"))


def expected_outcome(primitive, arguments):
    # It marks a value that a graph leaves open, so it is refused even where the argument is ignored.
    if any(isinstance(value, int) and value == -(2**63) for value in arguments.values()):
        return "refused"
    try:
        return OPS[primitive].verdict(**arguments)
    except need.Invalid:
        return "refused"
    except need.Either:
        return "either"


def outcome(primitive, arguments):
    """The shape of the first output, or "refused", and the message."""
    tensors = to_tensors(tuple(arguments))
    try:
        result = getattr(primitives, primitive)(*tensors, "fuzzed")
        ms.runtime.synchronize()
    except (TypeError, ValueError) as error:
        return "refused", str(error)
    return (result[0] if isinstance(result, tuple) else result).shape, None


@pytest.mark.parametrize("primitive", OPS)
def test_fuzz(primitive):
    if not tables.SERVES[primitive] and ms.get_context("device_target") != "CPU":
        pytest.skip("only the layers run it, on CPU")
    if primitive in ASCEND_ONLY and os.environ.get("MS_OPS_GNN_TEST_DEVICE") != "Ascend":
        pytest.skip("only Ascend has its kernel")
    seen, count = Counter(), -(-CASES // len(OPS))
    for seed in range(count):
        arguments = Fuzzer(seed).case(primitive, OPS[primitive].arguments)
        expected, (actual, message) = expected_outcome(primitive, arguments), outcome(primitive, arguments.values())
        assert expected in (actual, "either"), f"seed {seed}: {message}\n{arguments}"
        assert message is None or message.startswith("fuzzed: "), f"seed {seed}: {message}"
        seen[expected if isinstance(expected, str) else "accepted"] += 1
    assert min(seen["accepted"], seen["refused"]) > count / 8, seen


@pytest.mark.parametrize("kind", FINDINGS, ids=lambda kind: kind.__name__)
def test_what_the_fuzzer_has_found_is_refused(kind):
    for primitive, arguments in kind():
        actual, message = outcome(primitive, arguments)
        assert actual == "refused" and re.search(FINDINGS[kind], message), f"{message}\n{primitive}{arguments}"


def test_a_transpose_that_is_wrong_only_above_32_bits_is_refused():
    x, indptr, indices = ms.Tensor([[3.0]]), ms.Tensor([0, 1]), ms.Tensor([0])
    transposed = (indptr, indices, ms.Tensor([2**62]))
    # The CPU compares checksums and then ranges. Ascend compares each entry with the graph.
    cause = r"(\[2\]\[0\] = 4611686018427387904 is out of range| is not csr_transpose)"
    with pytest.raises(ValueError, match=f"spmm_csr: transposed{cause}"):
        ms.grad(lambda x: ms_ops_gnn.spmm_csr(x, indptr, indices, transposed=transposed))(x).asnumpy()


def test_an_empty_output_whose_other_axes_overflow_is_refused():
    src, indptr = ms.Tensor(np.zeros((1, 17, 0), np.float32)), ms.Tensor([0, 0])
    with pytest.raises(ValueError, match=r"gather_csr: an output of size \[4611686018427387904, 17, 0\] is too large"):
        ms_ops_gnn.gather_csr(src, indptr, 2**62)


def test_a_bad_index_that_is_broadcast_over_nothing_is_refused():
    with pytest.raises(ValueError, match=r"scatter_sum: index\[0, 0\] = 2 is out of range for size 1"):
        ms_ops_gnn.scatter_sum(ms.Tensor(np.zeros((3, 0), np.float32)), ms.Tensor([[2]]), dim=1, dim_size=1)
