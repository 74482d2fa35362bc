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
    "scalar bfloat16": ("static_cast<float>(bfloat16_t{});", {2201, 3510}, "static_cast"),
}


def errors_of(statement, arch, *flags):
    source = f'#include "kernel_operator.h"\nusing namespace AscendC;\nvoid Idle();\nvoid Kernel() {{ {statement} }}'
    model = Path(__file__).parent / "model"
    command = [os.environ.get("CXX", "c++"), "-std=c++17", "-fsyntax-only", f"-I{model}", f"-D__NPU_ARCH__={arch}"]
    done = subprocess.run([*command, *flags, "-xc++", "-"], input=source, capture_output=True, text=True, check=False)
    return done.stderr if done.returncode else ""


@pytest.mark.parametrize("arch", [2201, 3510])
@pytest.mark.parametrize("case", CASES)
def test_a_chip_refuses_what_it_lacks(case, arch):
    statement, refusing, message = CASES[case]
    errors = errors_of(statement, arch)
    assert message in errors if arch in refusing else errors == ""


@pytest.mark.parametrize(
    ("statement", "name", "too_little", "header"),
    [
        ("asc_vf_call<Idle>(dim3(32));", "dim3", "kernel_operator.h", "simt_api/asc_simt.h"),
        ("__float2half_rn(1);", "__float2half_rn", "simt_api/asc_simt.h", "simt_api/asc_fp16.h"),
        ("__float2bfloat16_rn(1);", "__float2bfloat16_rn", "simt_api/asc_fp16.h", "simt_api/asc_bf16.h"),
    ],
)
def test_simt_needs_the_950_and_its_own_header(statement, name, too_little, header):
    assert errors_of(statement, 3510, "-include", header) == ""
    assert name in errors_of(statement, 3510, "-include", too_little)
    assert name in errors_of(statement, 2201, "-include", header)


@pytest.mark.parametrize(("major", "minor"), [(8, 5), (9, 0), (9, 1)])
def test_a_release_declares_one_name_for_the_sum_of_repeats(major, minor):
    release = f"-DASC_DEVKIT_MAJOR={major}", f"-DASC_DEVKIT_MINOR={minor}"
    calls = "WholeReduceSum", "ReduceRepeat<ReduceType::SUM>"
    declared = [not errors_of(f"LocalTensor<float> t; {call}(t, t, 1, 1, 1, 1, 8);", 2201, *release) for call in calls]
    assert declared == [(major, minor) < (9, 1), (major, minor) >= (9, 1)]
