"""A test on the stand-in fails, whatever it asserts, if it does what a real machine would refuse or pay for."""

import subprocess
import sys

CASES = """
import mindspore as ms
import pytest
from mindspore import mint, ops

ms.set_device("Ascend")
X = ms.Tensor([1.0, 2.0])

def ignoring_errors(function):
    try:
        function().asnumpy()
    except RuntimeError:
        pass

def test_plain():
    assert mint.neg(X).tolist() == [-1, -2]

def test_legacy_kernel():
    assert ops.ZerosLike()(X).tolist() == [0, 0]

def test_undocumented_dtype():
    ignoring_errors(lambda: mint.neg(X.astype(ms.int16)))

def test_legacy_op_that_is_not_computed():
    ignoring_errors(lambda: ops.Lgamma()(X))

def test_op_that_is_not_computed():
    mint.erfinv(X)
"""


def test_each_rule_fails_a_test(tmp_path):
    (tmp_path / "test_cases.py").write_text(CASES)
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "--tb=no", "-rA", "-vv", "test_cases.py"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False).stdout
    assert "PASSED test_cases.py::test_plain" in printed, printed
    for name, reason in {
        "legacy_kernel": "legacy kernels were launched: ['ZerosLike']",
        "undocumented_dtype": "aclnnNeg: CANN's documentation does not list int16",
        "legacy_op_that_is_not_computed": "Lgamma: the stand-in does not compute this operator",
        "op_that_is_not_computed": "aclnnErfinv",
    }.items():
        assert reason in printed.partition(f"FAILED test_cases.py::test_{name} - ")[2].partition("FAILED")[0], printed
