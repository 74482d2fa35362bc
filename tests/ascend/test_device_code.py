"""What device code may not do although g++ accepts it: call host code, or recurse.

The limits are those of the vendor's docs/zh/guide/技术附录/CPP标准支持/语法限制/特性.md.
"""

import graphlib
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

# The tag becomes part of each device function's symbol.
MARKS = [f'-D{word}=__attribute__((abi_tag("device")))' for word in ("__aicore__", "__global__", "__simt_vf__")]
# The model's own calls, and what the compiler adds for constructors and exceptions.
TOOLKIT = re.compile(
    r"_ZN?K?(7AscendC|5model|4half|10bfloat16_t|11asc_vf_call)|_ZN3gnn.*[CD][12]Ev$|_Unwind|mem(set|cpy)"
)


def faults_of(source, arch, folder):
    command = [os.environ.get("CXX", "c++"), "-std=c++17", "-xc++", "-S", "-", "-o", "code.s", "-fcallgraph-info"]
    flags = [f"-I{ROOT}", f"-I{ROOT}/tests/ascend/model", f"-D__NPU_ARCH__={arch}", f"-DGNN_NPU_ARCH={arch}", *MARKS]
    subprocess.run(command + flags, input=source, text=True, cwd=folder, check=True)
    edges = re.findall(r'sourcename: "[^"]*?(\w+)" targetname: "[^"]*?(\w+)"', (folder / "code.ci").read_text())
    calls = {}
    for caller, callee in edges:
        if "B6device" in caller and not TOOLKIT.match(caller):
            calls.setdefault(caller, set()).add(callee)
    assert calls
    faults = {
        f"host call: {callee}"
        for callees in calls.values()
        for callee in callees
        if "B6device" not in callee and not TOOLKIT.match(callee)
    }
    try:
        graphlib.TopologicalSorter(calls).prepare()
    except graphlib.CycleError as error:
        faults.add(f"recursion: {error.args[1][0]}")
    return sorted(faults)


@pytest.mark.parametrize("arch", [2201, 3510])
def test_the_kernels_call_only_device_code(arch, tmp_path):
    for path in sorted(ROOT.glob("kernel/ascend/**/*.asc")):
        assert faults_of(f'#include "{path}"', arch, tmp_path) == [], path


@pytest.mark.parametrize(
    ("body", "fault"),
    [("return std::min(n, 2);", "host call"), ("return *new int(n);", "host call"), ("return F(n - 1);", "recursion")],
)
def test_the_check_can_fail(body, fault, tmp_path):
    source = f'#include <algorithm>\n#include "kernel_operator.h"\n__aicore__ int F(int n) {{ {body} }}'
    assert [found.partition(":")[0] for found in faults_of(source, 2201, tmp_path)] == [fault]
