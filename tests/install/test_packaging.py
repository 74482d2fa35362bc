"""Which MindSpore a build takes. pip runs for real, with its build isolation, on an index of stand-in wheels."""

import json
import os
import runpy
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from importlib import metadata
from pathlib import Path

import pytest

from tools import find_mindspore

ROOT = Path(__file__).resolve().parents[2]
STAND_INS = {"cmake": "4.0", "ninja": "1.0", "pyyaml": "6.0", "numpy": "1.26.4", "mindspore": "2.10.0"}


def record(name, version):
    files = {
        "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
    }
    return {f"{name}-{version}.dist-info/{file}": text for file, text in files.items()}


def pretend_installed(folder, version):
    for name, text in record("mindspore", version).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def run(*command, cwd=None, **variables):
    """Errors and output together, with no line breaks. This machine's settings for pip are left out."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
    environment = {**inherited, "PIP_CONFIG_FILE": os.devnull, **variables}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, check=False)
    return done.returncode, " ".join((done.stdout + done.stderr).split())


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("index")
    setuptools = metadata.distribution("setuptools")
    wheels = {(name, version): record(name, version) for name, version in STAND_INS.items()}
    wheels["setuptools", setuptools.version] = {
        str(file): file.read_binary() for file in setuptools.files if file.suffix != ".pyc"
    }
    for (name, version), files in wheels.items():
        with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
            for path, content in files.items():
                wheel.writestr(path, content)
    return folder


@pytest.fixture
def source(tmp_path):
    """What setup.py reads, in a folder that it may write to."""
    for name in ("setup.py", "pyproject.toml", "README.md", "LICENSE", "ms_ops_gnn/_version.py"):
        (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / "source" / name)
    shutil.copytree(ROOT / "tools", tmp_path / "source/tools")
    return tmp_path / "source"


@pytest.fixture
def pip_install(tmp_path, index, source):
    """Gives pip's output, and the metadata of what it would install beside that version of MindSpore."""

    def plan(installed):
        home, report = tmp_path / "env", tmp_path / "report.json"
        venv.create(home, symlinks=True)
        if installed:
            pretend_installed(Path(sysconfig.get_path("purelib", vars={"base": str(home)})), installed)
        pip = sys.executable, "-m", "pip", "--python", home / "bin/python"
        options = "--verbose", "--dry-run", "--no-cache-dir", "--no-index", "--find-links", index, "--report", report
        failed, output = run(*pip, "install", *options, source, PIP_NO_COMPILE="0")
        planned = [] if failed else json.loads(report.read_text())["install"]
        return output, {entry["metadata"]["name"]: entry["metadata"] for entry in planned}

    return plan


@pytest.mark.parametrize("version", ["2.7.2", "2.11.0rc1+local"])
def test_an_installed_mindspore_is_kept_and_required(pip_install, version):
    output, planned = pip_install(version)
    assert set(planned) == {"ms_ops_gnn", "numpy"}, output
    assert f"mindspore=={version}" in planned["ms_ops_gnn"]["requires_dist"]
    assert "mindspore-2.10.0" not in output


def test_with_none_installed_the_newest_is_built_for_and_brought(pip_install):
    output, planned = pip_install(None)
    assert "Successfully installed mindspore-2.10.0" in output, "the build's own environment lacks it"
    assert planned["mindspore"]["version"] == "2.10.0"
    assert "mindspore==2.10.0" in planned["ms_ops_gnn"]["requires_dist"]


def test_an_older_mindspore_is_refused(pip_install):
    output, planned = pip_install("2.7.1")
    assert not planned and "needs MindSpore 2.7.2 or later, but 2.7.1 is installed" in output


def test_a_newer_mindspore_is_configured_with_a_warning(tmp_path):
    pretend_installed(tmp_path, "2.11.0")
    command = "cmake", "-S", ROOT, "-B", tmp_path / "build", f"-DPython_EXECUTABLE={sys.executable}"
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    failed, output = run(*command, PATH=path, PYTHONPATH=tmp_path, WITH_ASCEND="OFF")
    build_info = runpy.run_path(tmp_path / "build/_generated/build_info.py")
    assert not failed and build_info["MINDSPORE_VERSION"] == "2.11.0"
    assert "has not been tested with MindSpore 2.11.0" in build_info["CAVEAT"] and build_info["CAVEAT"] in output


def test_a_newer_mindspore_is_named_when_the_compiler_fails(tmp_path, source):
    pretend_installed(tmp_path, "2.11.0")
    (tmp_path / "cmake").write_text('#!/bin/sh\n[ "$1" != --build ]\n')
    (tmp_path / "cmake").chmod(0o755)
    failed, output = run(sys.executable, "setup.py", "build_ext", cwd=source, PATH=tmp_path, PYTHONPATH=tmp_path)
    assert failed and "did not compile for MindSpore 2.11.0" in output and "only with 2.7.2, " in output


@pytest.mark.parametrize(
    ("version", "is_tested"), [("2.8.0", True), ("2.9.0+cann", True), ("2.8.1", False), ("2.10.0rc1", False)]
)
def test_only_a_tested_release_has_no_caveat(version, is_tested):
    assert (find_mindspore.caveat(version) == "") == is_tested


def test_every_module_of_every_subpackage_is_shipped(tmp_path, source):
    built = shutil.ignore_patterns("_generated", "__pycache__", "*.so")
    shutil.copytree(ROOT / "ms_ops_gnn", source / "ms_ops_gnn", ignore=built, dirs_exist_ok=True)
    failed, output = run(sys.executable, "setup.py", "build_py", "--build-lib", tmp_path / "lib", cwd=source)
    assert not failed, output
    written, shipped = (
        {path.relative_to(top) for path in top.glob("ms_ops_gnn/**/*.py")} for top in (source, tmp_path / "lib")
    )
    assert shipped == written and Path("ms_ops_gnn/data/__init__.py") in shipped


def test_development_uses_the_default_version():
    assert f"mindspore=={find_mindspore.DEFAULT}" in (ROOT / "requirements-dev.txt").read_text().splitlines()
