"""Importing a package that was built for Ascend, on machines with the right chip, the wrong one and none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from fake_toolkit import FakeToolkit

import ms_ops_gnn

ROOT = Path(__file__).resolve().parents[2]

# MindSpore's Ascend library needs the real CANN, so the script skips that one library.
SCRIPT = """
import ctypes
import mindspore as ms
load = ctypes.CDLL

ctypes.CDLL = lambda name, *args: None if "libmindspore_ops_ascend" in str(name) else load(name, *args)
import ms_ops_gnn
print(ms_ops_gnn._startup._ascend.describe())
print(ms_ops_gnn.add_sample(ms.Tensor([1]), ms.Tensor([2])))
"""
MODULE = """
customize_kernels = {}
def set_immediate_errors(on): print("immediate", on)
def raise_on_reads(): return True
def synchronize(): pass
"""


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    """Imports a copy of the package that records a dav-2201 build. The compiler is gone by then."""
    folder = tmp_path_factory.mktemp("installed")
    toolkit = FakeToolkit(folder / "cann")
    package = shutil.copytree(Path(ms_ops_gnn.__file__).parent, folder / "ms_ops_gnn")
    for built in package.glob("_ascend_C.*"):
        built.unlink()
    (package / "_ascend_C.py").write_text(MODULE)
    command = [sys.executable, "-m", "tools.ascend_toolkit", package / "_generated" / "ascend_build.py"]
    subprocess.run(command, env={"ASCEND_COMPILER": toolkit.compiler, "NPU_ARCH": "dav-2201"}, cwd=ROOT, check=True)
    toolkit.compiler.unlink()

    def run(**variables):
        environment = {"PATH": os.defpath, "LD_LIBRARY_PATH": toolkit.root / "lib64", **variables}
        command = [sys.executable, "-c", SCRIPT]
        return subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True, check=False)

    return run


def test_the_right_chip_loads(start):
    done = start(FAKE_CHIP="Ascend910B3")
    assert "immediate False\nbuilt for dav-2201 by bisheng version 1.0; loaded\n[3]" in done.stdout, done.stderr


def test_the_wrong_chip_is_refused(start):
    done = start(FAKE_CHIP="Ascend950PR_9599")
    assert done.returncode != 0
    assert "ImportError: ms_ops_gnn was built for dav-2201" in done.stderr and "Ascend950PR_9599" in done.stderr


def test_the_cpu_works_with_no_chip(start):
    done = start()
    assert "not loaded, since no NPU was found\n[3]" in done.stdout, done.stderr
