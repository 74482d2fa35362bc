"""Drives CMake. CMAKE_ARGS adds options, and CMAKE_BUILD_PARALLEL_LEVEL limits the compilers run at once."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent
sys.path.insert(0, str(ROOT))

from tools import find_mindspore  # noqa: E402

INSTALLED = find_mindspore.installed()
VERSION = INSTALLED.version if INSTALLED else find_mindspore.DEFAULT


class CMakeBuild(build_ext):
    def run(self) -> None:
        # The environment of an isolated build is gone afterwards, so its CMake folder must not be reused.
        build = Path(os.environ.get("MS_OPS_GNN_BUILD_DIR") or self.build_temp).resolve()
        if "MS_OPS_GNN_BUILD_DIR" not in os.environ:
            shutil.rmtree(build, ignore_errors=True)
        package = (ROOT if self.inplace or self.editable_mode else Path(self.build_lib).resolve()) / "ms_ops_gnn"
        options = [f"-DPython_EXECUTABLE={sys.executable}", *shlex.split(os.environ.get("CMAKE_ARGS", ""))]
        if shutil.which("ninja"):
            options.append("-GNinja")
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(min(16, len(os.sched_getaffinity(0))))
        subprocess.run(["cmake", "-S", str(ROOT), "-B", str(build), *options], check=True)
        if subprocess.run(["cmake", "--build", str(build), "--parallel", jobs], check=False).returncode != 0:
            caveat = find_mindspore.caveat(VERSION)
            sys.exit(f"ms_ops_gnn did not compile for MindSpore {VERSION}; the errors are above. {caveat}".strip())
        subprocess.run(["cmake", "--install", str(build), "--prefix", str(package), "--strip"], check=True)


setup(
    ext_modules=[Extension("ms_ops_gnn._C", sources=[])],
    cmdclass={"build_ext": CMakeBuild},
    # An installed MindSpore is compiled against where it lies: it may be a build that no index has.
    setup_requires=[] if INSTALLED else [f"mindspore=={VERSION}"],
    # The extension fits one version's C++ interface. MindSpore's wheel allows NumPy 2 but is built against NumPy 1:
    # with NumPy 2 its first operator raises SystemError.
    install_requires=[f"mindspore=={VERSION}", "numpy>=1.20,<2"],
)
