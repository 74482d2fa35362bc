"""Finding the toolkit, and what the build asks of its compiler."""

import os
import platform
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from fake_toolkit import FakeToolkit

ROOT = Path(__file__).resolve().parents[2]

pytestmark = pytest.mark.skipif(
    Path("/usr/local/Ascend").exists() or shutil.which("bisheng") is not None, reason="a real toolkit would be found"
)


@pytest.fixture
def call(tmp_path):
    def run(*command, **variables):
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        environment = {"PATH": path, "HOME": tmp_path, **variables}
        return subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True, check=False)

    return run


@pytest.fixture
def find(call, tmp_path):
    return lambda **variables: call(sys.executable, "-m", "tools.ascend_toolkit", tmp_path / "id.py", **variables)


@pytest.fixture
def toolkit(tmp_path):
    return FakeToolkit(tmp_path / "cann")


def test_the_search_order(find, tmp_path):
    explicit, on_path = FakeToolkit(tmp_path / "explicit"), FakeToolkit(tmp_path / "path")
    home = FakeToolkit(tmp_path / "home", "compiler/ccec_compiler/bin")
    usual = FakeToolkit(tmp_path / "Ascend" / "ascend-toolkit" / "latest")
    variables = {"NPU_ARCH": "dav-2201"}
    for expected, more in [
        (usual, {}),
        (home, {"ASCEND_HOME_PATH": home.root}),
        (on_path, {"PATH": on_path.compiler.parent}),
        (explicit, {"ASCEND_COMPILER": explicit.compiler}),
    ]:
        variables.update(more)
        assert find(**variables).stdout == f"{expected.compiler};{expected.root};dav-2201"


@pytest.mark.parametrize("base", [f"{platform.machine()}-linux", "tools", "compiler"])
def test_the_folders_that_the_vendor_searches(find, tmp_path, base):
    toolkit = FakeToolkit(tmp_path / "cann", f"{base}/ccec_compiler/bin")
    assert find(ASCEND_HOME_PATH=toolkit.root, NPU_ARCH="dav-2201").stdout.startswith(f"{toolkit.compiler};")


@pytest.mark.parametrize("request_", [{"WITH_ASCEND": "ON"}, {"NPU_ARCH": "dav-3510"}])
def test_a_failed_search_says_what_it_tried(find, tmp_path, request_):
    done = find(ASCEND_HOME_PATH=tmp_path / "nowhere", **request_)
    assert done.returncode != 0
    for tried in ("ASCEND_COMPILER", "PATH", f"{tmp_path}/nowhere/bin/bisheng", "/usr/local/Ascend/cann/bin/bisheng"):
        assert tried in done.stderr


@pytest.mark.parametrize(
    ("chip", "arch"), [("Ascend910B3", "dav-2201"), ("Ascend910_9391", "dav-2201"), ("Ascend950PR_9599", "dav-3510")]
)
def test_the_chip_is_detected(find, toolkit, chip, arch):
    assert find(ASCEND_HOME_PATH=toolkit.root, FAKE_CHIP=chip).stdout.endswith(arch)
    assert find(ASCEND_HOME_PATH=toolkit.root, FAKE_CHIP=chip, NPU_ARCH="dav-3510").stdout.endswith("dav-3510")


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"WITH_ASCEND": "ON"}, "this machine has no NPU. Set NPU_ARCH"),
        ({"WITH_ASCEND": "ON", "FAKE_CHIP": "Ascend310P3"}, "Ascend310P3 is not a supported chip"),
        ({"WITH_ASCEND": "perhaps"}, "WITH_ASCEND must be ON or OFF"),
        ({"NPU_ARCH": "910b"}, "NPU_ARCH must be dav-2201 or dav-3510, got 910b"),
        ({"ASCEND_COMPILER": "/absent"}, "ASCEND_COMPILER=/absent is not an executable file"),
        ({"ASCEND_COMPILER": "false", "NPU_ARCH": "dav-2201"}, "--version gave no version"),
    ],
)
def test_a_request_that_cannot_be_met(find, toolkit, variables, message):
    done = find(ASCEND_HOME_PATH=toolkit.root, **variables)
    assert done.returncode != 0 and message in done.stderr and "Traceback" not in done.stderr


def test_the_cpu_build_goes_ahead_unless_ascend_was_asked_for(find, toolkit):
    absent = find()
    off = find(ASCEND_HOME_PATH=toolkit.root, FAKE_CHIP="Ascend910B3", WITH_ASCEND="OFF")
    no_chip = find(ASCEND_HOME_PATH=toolkit.root)
    assert [(done.returncode, done.stdout) for done in (absent, off, no_chip)] == [(0, "")] * 3
    assert absent.stderr == off.stderr == "" and "building for the CPU only" in no_chip.stderr


@pytest.fixture
def build(call, tmp_path):
    """Configures and builds. The host compiler only touches its outputs: the model build compiles that code."""
    launcher = FakeToolkit(tmp_path / "host").compiler
    folder = tmp_path / "build"

    def run(**variables):
        options = [f"-DPython_EXECUTABLE={sys.executable}", f"-DCMAKE_CXX_COMPILER_LAUNCHER={launcher}"]
        done = call("cmake", "-S", ROOT, "-B", folder, *options, **variables)
        return done if done.returncode else call("cmake", "--build", folder, "--target", "_ascend_C", **variables)

    return run


def test_the_build_is_made_once_for_each_chip_and_compiler(build, toolkit, tmp_path):
    kernels = sorted(map(str, ROOT.glob("kernel/ascend/**/*.asc")))

    def check(arch, version):
        done = build(ASCEND_HOME_PATH=toolkit.root, NPU_ARCH=f"dav-{arch}")
        assert done.returncode == 0, done.stdout + done.stderr
        *compiles, link = toolkit.take_calls()
        assert kernels and sorted(call[1] for call in compiles) == kernels
        for call in compiles:
            assert {f"--npu-arch=dav-{arch}", f"-DGNN_NPU_ARCH={arch}", "-D_GLIBCXX_USE_CXX11_ABI=0"} <= set(call)
            assert call[call.index("-mllvm") + 1] == "-cce-aicore-jump-expand=true"
            assert call[call.index("-o") + 1] in link
        assert {"-shared", "-lmindspore_ops_ascend", "-lascendcl"} <= set(link)
        assert Path(link[link.index("-o") + 1]).name.startswith("_ascend_C.cpython-")
        identity = runpy.run_path(tmp_path / "build" / "_generated" / "ascend_build.py")
        assert (identity["ARCH"], identity["COMPILER"]) == (f"dav-{arch}", f"bisheng version {version}")

    check(2201, "1.0")
    assert build(ASCEND_HOME_PATH=toolkit.root, NPU_ARCH="dav-2201").returncode == 0
    assert not [call for call in toolkit.take_calls() if "-c" in call]
    check(3510, "1.0")
    toolkit.set_version("2.0")
    check(3510, "2.0")


def test_cmake_stops_when_ascend_is_asked_for_and_absent(build):
    done = build(WITH_ASCEND="ON")
    assert done.returncode != 0 and "bisheng, was not found" in done.stderr
