"""`make test-npu` writes its report, whatever goes wrong. It runs here on the stand-in, and with a fake compiler."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from fake_toolkit import FakeToolkit

ROOT = Path(__file__).resolve().parents[2]
ON_STAND_IN = [sys.executable, ROOT / "tests/ascend/on_backend.py", "--exec"]
SOME_TESTS = "tests/contract/test_literal_cases.py tests/layers/test_layer_grid.py::test_any_small_graph"


@pytest.fixture
def make(tmp_path):
    def run(*settings, prefix=(), **variables):
        command = [*prefix, "make", "test-npu", f"VENV={sys.prefix}", f"NPU_REPORT={tmp_path}/report.md", *settings]
        environment = {**os.environ, "MAKEFLAGS": "", "PYTEST_ARGS": "", **variables}
        done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, check=False)
        return done.returncode, (tmp_path / "report.md").read_text()

    return run


def test_a_pass_on_the_stand_in(make):
    status, report = make(f"NPU_TESTS={SOME_TESTS}", prefix=ON_STAND_IN)
    assert status == 0 and report.endswith("**Passed.**\n"), report
    assert "Chip: Ascend910B4, a stand-in" in report and " passed, 0 failed" in report
    before, _, table = report.partition("| float32, eager")
    assert "These timings are meaningless" in before
    assert table.count("\n| `") == 16 and "other values" not in table
    assert table.count(" from `edge_index` |") == table.count(" from a `Graph` |") == 3 and "\n\n| cycles of" in table
    assert all(f"\n| {cost}" in table for cost in ("a miss", "a copy from a random address", "an atomic store"))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("assert 1 + 1 == 3", ["1 passed, 2 failed", "::test_second`", "assert (1 + 1) == 3"]),
        ("os.abort()", ["stopped with status -6", "::test_second"]),
    ],
    ids=["failure", "crash"],
)
def test_the_first_failing_test_is_named(make, tmp_path, body, words):
    source = f"import os\ndef test_first(): pass\ndef test_second(): {body}\ndef test_third(): assert 0\n"
    (tmp_path / "test_cases.py").write_text(source)
    status, report = make(f"NPU_TESTS={tmp_path}/test_cases.py", prefix=ON_STAND_IN)
    assert status != 0 and report.endswith("**Failed: Tests.**\n") and "test_third" not in report, report
    assert all(word in report for word in words), report


def test_the_first_compiler_error_is_quoted(make, tmp_path):
    toolkit = FakeToolkit(tmp_path / "cann")
    (toolkit.root / "compiler").mkdir()
    (toolkit.root / "compiler" / "version.info").write_text("Version=9.0.0\n")
    toolkit.compiler.write_text(toolkit.compiler.read_text() + 'echo "fold.asc:7:1: error: no such call" >&2; exit 1\n')
    variables = {
        "ASCEND_HOME_PATH": toolkit.root,
        "LD_LIBRARY_PATH": toolkit.root / "lib64",
        "FAKE_CHIP": "Ascend910B3",
    }
    status, report = make(f"BUILD_DIR={tmp_path}/build", ASCEND_COMPILER=toolkit.compiler, **variables)
    assert status != 0 and report.endswith("**Failed: Build.**\n"), report
    for words in "Chip: Ascend910B3\n", "CANN 9.0.0", "bisheng version 1.0", "fold.asc:7:1: error: no such call":
        assert words in report


def test_a_missing_toolkit_is_reported(make):
    status, report = make(ASCEND_COMPILER="/absent")
    assert status != 0 and "ASCEND_COMPILER=/absent is not an executable file" in report
