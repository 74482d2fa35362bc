"""A pytest plugin (-p on_model) that replaces the CPU's kernels with the Ascend ones, running on the host model."""

import ctypes
import importlib.util
import json
import os
from pathlib import Path

import pytest

BUILD = Path(os.environ.get("MS_OPS_GNN_MODEL_BUILD", Path(__file__).resolve().parents[2] / "build" / "ascend-model"))

os.environ.setdefault("MS_OPS_GNN_TEST_SKIP_DTYPES", "float64")
# Built-in CPU ops do not wait for MindSpore's launch thread, so each call must.
os.environ.setdefault("MS_OPS_GNN_ASCEND_ERRORS", "immediate")


class Control(ctypes.Structure):
    """module/control.h"""

    _NAMES = ("cores", "streams_held", "stream_waits", "graph_launches", "seeded_fault")
    _fields_ = tuple((name, ctypes.c_int64) for name in _NAMES)


class Model:
    """Once made, it serves the process's CPU device. `variant` is a chip, or "faulty" (faults/seed.py)."""

    def __init__(self, variant, cores):
        from ms_ops_gnn import _ascend

        path = BUILD / "tests" / "ascend" / f"model_{variant}.so"
        assert path.exists(), f"{path} is absent: run make test-ascend"
        self.kernels = importlib.util.module_from_spec(importlib.util.spec_from_file_location("_ascend_C", path))
        self._library = ctypes.CDLL(str(path))
        self._library.model_latest_work.restype = ctypes.c_char_p
        self.control = Control.in_dll(self._library, "model_control")
        self.control.cores = cores
        _ascend.install(self.kernels, "CPU")

    def latest_work(self):
        """For each launch of the latest primitive, the counts of each core."""
        return json.loads(self._library.model_latest_work())


_MODEL = pytest.StashKey[Model]()


def pytest_addoption(parser):
    parser.addoption("--chip", default="2201", help="2201 or 3510")
    parser.addoption("--cores", type=int, default=48, help="the number of vector cores")


def pytest_configure(config):
    config.stash[_MODEL] = Model(config.getoption("chip"), config.getoption("cores"))


@pytest.fixture
def model(request):
    return request.config.stash[_MODEL]
