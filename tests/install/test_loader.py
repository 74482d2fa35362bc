"""In an environment that cannot run the package, the import says what to do."""

import shutil
from pathlib import Path

import mindspore as ms
import pytest
from support import run_python

import ms_ops_gnn
from ms_ops_gnn import _C

IMPORT = """
import sys
sys.path.insert(0, sys.argv[1])
try:
    import ms_ops_gnn
except ImportError as error:
    print(error)
"""


def import_error(folder):
    """The message, with `folder` ahead of the installed packages."""
    return run_python("-c", IMPORT, folder)


def copy_package(folder, *left_out):
    ignore = shutil.ignore_patterns("*.so", "__pycache__", *left_out)
    shutil.copytree(Path(ms_ops_gnn.__file__).parent, folder / "ms_ops_gnn", ignore=ignore)


def test_another_mindspore(tmp_path):
    (tmp_path / "mindspore-2.7.1.dist-info").mkdir()
    (tmp_path / "mindspore-2.7.1.dist-info/METADATA").write_text("Name: mindspore\nVersion: 2.7.1\n")
    message = import_error(tmp_path)
    assert "2.7.1 is installed" in message and f"Run: pip install mindspore=={ms.__version__}" in message


def test_numpy_2(tmp_path):
    (tmp_path / "numpy.py").write_text("__version__ = '2.2.6'\n")
    message = import_error(tmp_path)
    assert "NumPy 2.2.6" in message and "Run: pip install 'numpy<2'" in message


def test_a_checkout_that_is_not_built(tmp_path):
    copy_package(tmp_path, "_generated")
    assert "pip install -e ." in import_error(tmp_path)


def test_an_extension_that_does_not_load(tmp_path):
    copy_package(tmp_path)
    (tmp_path / "ms_ops_gnn/_C.so").write_bytes(b"not a library")
    (tmp_path / "mindspore.py").touch()  # the real one takes seconds to import, and is not used
    message = import_error(tmp_path)
    assert "does not fit this Python" in message and "pip install --force-reinstall" in message


CAVEAT = "ms_ops_gnn has not been tested with this."


@pytest.fixture
def untested(tmp_path):
    """A copy of the package that was built for a version which the tests have not run on."""
    copy_package(tmp_path)
    (tmp_path / "ms_ops_gnn" / Path(_C.__file__).name).symlink_to(_C.__file__)
    with (tmp_path / "ms_ops_gnn/_generated/build_info.py").open("a") as build_info:
        build_info.write(f"CAVEAT = {CAVEAT!r}\n")
    return tmp_path


def test_an_untested_mindspore_is_used_only_on_request(untested):
    message = import_error(untested)
    assert CAVEAT in message and "MS_OPS_GNN_UNTESTED_MINDSPORE=1" in message
    program = f"{IMPORT}print(ms_ops_gnn.scatter.__name__)"
    assert run_python("-c", program, untested, MS_OPS_GNN_UNTESTED_MINDSPORE="1").splitlines()[-1] == "scatter"


def test_an_untested_mindspore_that_lacks_a_part(untested):
    remove = "from mindspore.ops._vmap import vmap_base; del vmap_base.vmap_rules_getters"
    message = run_python("-c", remove + IMPORT, untested, MS_OPS_GNN_UNTESTED_MINDSPORE="1")
    assert "vmap_rules_getters" in message and CAVEAT in message


WRONG_VARIABLES = """
import os
for name, value in (("ISA", "mmx"), ("NUM_THREADS", "0"), ("NUM_THREADS", "2x"), ("ROUTE", "fast")):
    os.environ["MS_OPS_GNN_" + name] = value
    try:
        import ms_ops_gnn
    except ValueError as error:
        print(error)
    del os.environ["MS_OPS_GNN_" + name]
"""


@pytest.fixture(scope="module")
def complaints():
    return run_python("-c", WRONG_VARIABLES).splitlines()


@pytest.mark.parametrize(
    ("line", "name", "value"),
    [(0, "ISA", "mmx"), (1, "NUM_THREADS", "0"), (2, "NUM_THREADS", "2x"), (3, "ROUTE", "fast")],
)
def test_a_wrong_environment_variable_is_named(complaints, line, name, value):
    assert f"MS_OPS_GNN_{name}" in complaints[line] and f"'{value}'" in complaints[line]
