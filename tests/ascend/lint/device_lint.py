"""Finds in AscendC source what bisheng refuses and g++ accepts, by compiling it with clang as CUDA, against the model.

The limits are those of the vendor's docs/zh/guide/技术附录/CPP标准支持/语法限制/特性.md, and of bisheng's own errors.
"""

from __future__ import annotations

import graphlib
import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
MODEL = ROOT / "tests" / "ascend" / "model"

# The vendor's builds give a kernel 32 KiB. Another compiler lays out other frames, so a quarter is kept spare.
STACK_LIMIT = 24 * 1024
# The vendor's advice, in docs/zh/guide/编程指南/语言扩展层/SIMD-BuiltIn关键字.md. The kernel itself is the first level.
DEPTH_LIMIT = 4

_CLANG = os.environ.get("CLANG", "clang++")
_CUDA = [
    *("-x", "cuda", "-nocudainc", "-nocudalib", "--cuda-path=/nonexistent", "--cuda-gpu-arch=sm_70"),
    *("-std=c++17", "-Wall", "-Wextra", "-Werror", "-Xclang", "-fno-cuda-host-device-constexpr"),
    *("-include", str(Path(__file__).with_name("prelude.h"))),
]
_TO_ASSEMBLY = ["--target=nvptx64-nvidia-cuda", "-march=sm_70", "-O2", "-S", "-fverbose-asm", "-xir", "-", "-o", "-"]
# Stands before each of the model's public headers.
_AS_DEVICE_CODE = """#pragma once
#pragma clang system_header
#pragma clang attribute push(__attribute__((device)), apply_to = function)
#include "{header}"
#pragma clang attribute pop
"""
_FORBIDDEN = {
    "double": r"\bdouble\b(?![\w.])",
    "a cast between a float and an unsigned type or bool": r"= (uitofp|fptoui) |%tobool\d* = fcmp ",
}
# The model's runtime, and the compiler's own operations.
_PROVIDED = re.compile(r"_ZN5model|llvm\.")
# The toolkit's functions, and destructors, which the compiler writes and clang splits in two.
_NOT_OURS = re.compile(r"_Z+NK?(5model|7AscendC)|_Z+(11asc_vf_call|8[gs]et_ctrl)|.*D[12]Ev$")


class _CompileError(Exception):
    pass


def _clang(*arguments: object, source: str | None = None) -> str:
    command = [_CLANG, *map(str, arguments)]
    done = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise _CompileError(done.stderr)
    return done.stdout


def _readable(symbol: str) -> str:
    return subprocess.run(["c++filt", "-p", symbol], capture_output=True, text=True, check=True).stdout.strip()


def _faults_of_code(ir: str) -> Iterator[str]:
    bodies = dict(re.findall(r"^define [^@\n]*@([\w.$]+)(\(.*?)^}", ir, re.MULTILINE | re.DOTALL))
    if '!"kernel"' not in ir and "ptx_kernel" not in ir:
        yield "no kernel: nothing was compiled for the device"
    calls = {name: set(re.findall(r"\bcall [^@\n]*@([\w.$]+)\(", body)) for name, body in bodies.items()}
    for name, body in bodies.items():
        for fault, pattern in _FORBIDDEN.items():
            if re.search(pattern, body):
                yield f"{fault}: in {_readable(name)}"
        for callee in sorted(calls[name] - set(bodies)):
            if not _PROVIDED.match(callee):
                yield f"a call that the device lacks: {_readable(callee)}, in {_readable(name)}"
    try:
        chain = _deepest_chain(ir, calls)
    except graphlib.CycleError as error:
        yield f"recursion: in {_readable(error.args[1][0])}"
        return
    if len(chain) > DEPTH_LIMIT:
        yield f"calls nest {len(chain)} deep, so make some GNN_INLINE: {' > '.join(map(_readable, chain))}"


def _deepest_chain(ir: str, calls: dict[str, set[str]]) -> list[str]:
    """Of our own functions, but for those whose inlining is forced. No inlining by the optimiser is counted on."""
    forced = set(re.findall(r"^attributes (#\d+) = .*\balwaysinline\b", ir, re.MULTILINE))
    defined = re.findall(r"^define [^@\n]*@([\w.$]+)\(.* (#\d+)", ir, re.MULTILINE)
    counted = {name for name, attributes in defined if attributes not in forced and not _NOT_OURS.match(name)}
    chains: dict[str, list[str]] = {}
    for name in graphlib.TopologicalSorter(calls).static_order():
        below = max((chains[callee] for callee in sorted(calls.get(name, ()))), key=len, default=[])
        chains[name] = [name] * (name in counted) + below
    return max(chains.values(), key=len, default=[])


def _stacks(ptx: str) -> dict[str, int]:
    """Each function's frame, with those of its deepest chain of calls."""
    bodies = dict(re.findall(r"// -- Begin function (\S+)(.*?)// -- End function", ptx, re.DOTALL))
    calls = {name: set(re.findall(r"\bcall\b[^;]*?(_Z\w+)", body)) for name, body in bodies.items()}
    stacks: dict[str, int] = {}
    for name in graphlib.TopologicalSorter(calls).static_order():
        frame = sum(map(int, re.findall(r"__local_depot\d+\[(\d+)\]", bodies.get(name, ""))))
        stacks[name] = frame + max((stacks[callee] for callee in calls.get(name, ())), default=0)
    return stacks


def lint(source: Path, arch: int, scratch: Path) -> tuple[list[str], int]:
    """The faults of a file on a chip, each as "kind: detail", and the bytes of its deepest stack."""
    for header in (MODEL / "kernel_operator.h", *MODEL.glob("simt_api/*.h")):
        wrapper = scratch / header.relative_to(MODEL)
        wrapper.parent.mkdir(exist_ok=True)
        wrapper.write_text(_AS_DEVICE_CODE.format(header=header))
    flags = [*_CUDA, f"-I{scratch}", f"-I{MODEL}", f"-I{ROOT}", f"-D__NPU_ARCH__={arch}", f"-DGNN_NPU_ARCH={arch}"]
    # clang's own headers, but not its CUDA wrappers, which would put std::min and new on the device.
    flags += ["-nobuiltininc", "-idirafter", f"{_clang('-print-resource-dir').strip()}/include"]
    # bisheng refuses a type or a cast as it is written, so the code is read before it is optimised.
    unoptimised = ["-O2", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names", "-S", "-emit-llvm", "-o", "-"]
    try:
        _clang(*flags, "--cuda-host-only", "-fsyntax-only", source)
        ir = _clang(*flags, "--cuda-device-only", *unoptimised, source)
    except _CompileError as error:
        return [f"does not compile: {error}"], 0
    if faults := list(_faults_of_code(ir)):
        return faults, 0

    ptx = _clang(*_TO_ASSEMBLY, source=ir)
    deepest, size = max(_stacks(ptx).items(), key=lambda item: item[1])
    if size > STACK_LIMIT:
        faults.append(f"a stack near the limit: {size} bytes in {_readable(deepest)}, where {STACK_LIMIT} are allowed")
    return faults, size
