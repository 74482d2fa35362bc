"""`make lint-ascend`: the kernels pass device_lint.py, and each fault that it looks for fails it.

The file's name keeps it out of pytest runs that may have no clang.
"""

import pytest
from device_lint import ROOT, lint

KERNEL = """
#include <algorithm>
#include "kernel/ascend/device/tiles.h"
using namespace gnn::ascend;

inline int OnHost(int n) {{ return n; }}
constexpr int ConstantOnHost(int n) {{ return n; }}
template <int kBytes>
__aicore__ __attribute__((noinline)) int Deep(int n) {{
  volatile char frame[kBytes];
  frame[n] = 1;
  if constexpr (kBytes % 2 == 1) frame[0] = Deep<kBytes - 1>(n);
  return frame[0];
}}

template <int kLevels>
__aicore__ inline int Nested(int n) {{
  if constexpr (kLevels > 1) n += Nested<kLevels - 1>(n);
  return static_cast<int>(Clamp(n, 9));
}}

template <class T>
__aicore__ inline T Seeded([[maybe_unused]] T x, [[maybe_unused]] int32_t n) {{ return {expression}; }}
template <class T>
__global__ __vector__ void Kernel(T x, int32_t n) {{ LocalTensor<T>().SetValue(0, Seeded(x, n)); }}

void Enqueue(void *stream) {{ {launch}; }}
"""
LAUNCH = "Kernel<float> GNN_GRID(1, 0, stream)(1.0f, 1)"
CAST = "a cast between a float and an unsigned type or bool"


def faults_of(tmp_path, arch, expression="x", launch=LAUNCH):
    source = tmp_path / "seeded.asc"
    source.write_text(KERNEL.format(expression=expression, launch=launch))
    return "\n".join(lint(source, arch, tmp_path)[0])


@pytest.mark.parametrize("arch", [2201, 3510])
@pytest.mark.parametrize("source", sorted(ROOT.glob("kernel/ascend/**/*.asc")), ids=lambda path: path.name)
def test_a_kernel(source, arch, tmp_path):
    faults, _ = lint(source, arch, tmp_path)
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("arch", [2201, 3510])
def test_the_seeded_kernel_is_sound_without_a_fault(arch, tmp_path):
    expression = "x * 0.5f + n + static_cast<int64_t>(x) + (x != 0) * 2 + Deep<20000>(n) + Nested<2>(n)"
    assert faults_of(tmp_path, arch, expression) == ""


@pytest.mark.parametrize(
    ("expression", "fault"),
    [
        ("OnHost(n)", "'OnHost'"),
        ("ConstantOnHost(n)", "'ConstantOnHost'"),
        ("std::min(n, 2)", "'min'"),
        ("*new int(n)", "operator new"),
        ("n ? Seeded(x, n - 1) : x", "recursion: in Seeded"),
        ("Nested<3>(n)", "calls nest 5 deep"),
        ("x * 0.1", "double: in Seeded"),
        ("static_cast<T>(n == 3)", CAST),
        ("static_cast<uint32_t>(n)", CAST),
        ("static_cast<int32_t>(static_cast<uint8_t>(x))", CAST),
        ("x ? 1 : 2", CAST),
        ("Deep<26000>(n)", "a stack near the limit"),
        ("Deep<13001>(n)", "a stack near the limit"),
    ],
)
def test_a_fault_in_device_code(expression, fault, tmp_path):
    assert fault in faults_of(tmp_path, 2201, expression)


@pytest.mark.parametrize(
    ("launch", "fault"),
    [
        ("Kernel<float>(stream ? 1.0f : 0.0f, 1)", "not configured"),
        ("Kernel<float> GNN_GRID(1, stream, 0)(1.0f, 1)", "cannot initialize a parameter"),
        (f"Least(1, 2); {LAUNCH}", "'Least'"),
        (f"AscendC::GetBlockIdx(); {LAUNCH}", "'GetBlockIdx'"),
        ("(void)stream", "no kernel"),
        ("struct { int n = 0; } a; Job *j{}; GNN_LAUNCH(*j, 1, Kernel<float>, a); (void)stream", "plain old data"),
    ],
)
def test_a_fault_in_host_code(launch, fault, tmp_path):
    assert fault in faults_of(tmp_path, 3510, launch=launch)
