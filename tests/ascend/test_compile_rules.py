"""The rules that the model enforces while a kernel is compiled. model/tests/rules_test.cc breaks the others."""

import os
import subprocess
from pathlib import Path

import pytest

# The statement, the chips that refuse it, and what they say.
CASES = {
    "bfloat16 Add": ("LocalTensor<bfloat16_t> t; Add(t, t, t, 1);", {2201}, "[dtype]"),
    "int64 Max": ("LocalTensor<int64_t> t; Max(t, t, t, 1);", {2201}, "[dtype]"),
    "bfloat16 Exp": ("LocalTensor<bfloat16_t> t; Exp(t, t, 1);", {2201, 3510}, "[dtype]"),
    "float64 Add": ("LocalTensor<double> t; Add(t, t, t, 1);", {2201, 3510}, "[dtype]"),
    "SetValue": ("GlobalTensor<float>().SetValue(0, 1.0f);", {2201, 3510}, "[scalar-cache]"),
    "scalar barrier": ("PipeBarrier<PIPE_S>();", {2201, 3510}, "[scalar-barrier]"),
    "SIMT": ("asc_vf_call<Idle>(dim3(32));", {2201}, "was not declared"),
}


@pytest.mark.parametrize("arch", [2201, 3510])
@pytest.mark.parametrize("case", CASES)
def test_a_chip_refuses_what_it_lacks(case, arch):
    statement, refusing, message = CASES[case]
    source = f'#include "kernel_operator.h"\nusing namespace AscendC;\nvoid Idle();\nvoid Kernel() {{ {statement} }}'
    model = Path(__file__).parent / "model"
    command = [os.environ.get("CXX", "c++"), "-std=c++17", "-fsyntax-only", f"-I{model}", f"-D__NPU_ARCH__={arch}"]
    done = subprocess.run([*command, "-xc++", "-"], input=source, capture_output=True, text=True, check=False)
    assert (done.returncode != 0, message in done.stderr) == (arch in refusing, arch in refusing), done.stderr
