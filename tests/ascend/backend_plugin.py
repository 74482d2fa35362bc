"""The pytest plugin of on_backend.py. A test fails if the stand-in refused a call, or was given a legacy kernel."""

import contextlib
import ctypes
import json
import re

import pytest

# In a graph, MindSpore adds up the gradients of any value that is used twice with this legacy kernel.
UNAVOIDABLE = "AddN"
# These tests hand a layer a network of MindSpore's own Dense, which launches the kernels after them.
WITH_DENSE = re.compile(r"test_edge_layers\.py::.*(\[gine?\b|edge_conv|GINE?Conv|EdgeConv)")
OF_DENSE = {"BiasAdd", "BiasAddGrad", "Cast"}


class Control(ctypes.Structure):
    """module/control.h"""

    _NAMES = (
        "cores",
        "streams_held",
        "stream_waits",
        "replays",
        "seeded_fault",
        "launches_fail",
        "logs",
        "skips_floats",
    )
    _fields_ = tuple((name, ctypes.c_int64) for name in _NAMES)


def _text(library, function):
    return ctypes.CFUNCTYPE(ctypes.c_char_p)((function, library))().decode()


class Model:
    """The process's stand-in NPU."""

    def __init__(self):
        self._runtime = ctypes.CDLL("libascendcl.so")
        self.control = Control.in_dll(self._runtime, "model_control")

    @property
    def kernels(self):
        from ms_ops_gnn import _ascend_C

        return _ascend_C

    @contextlib.contextmanager
    def logging(self):
        """Gives a list that gets each operator: its "name", "shapes", and "launches" or, if stock, "bytes"."""
        import mindspore as ms

        log = []
        ms.runtime.synchronize()
        self.control.logs = True
        try:
            yield log
            ms.runtime.synchronize()
        finally:
            self.control.logs = False
            log += map(json.loads, _text(self._runtime, "stand_in_take_log").splitlines())

    def take_launches(self):
        """The kernels launched since the last time, such as "GnnSpmm", "aclnnNeg int8 int8" or "aclop Range int64"."""
        return _text(self._runtime, "stand_in_take_launches").splitlines()

    def take_refusals(self):
        """The calls refused since the last time. A test that expects some takes them."""
        return _text(self._runtime, "stand_in_take_refusals").splitlines()


def pytest_addoption(parser):
    parser.addoption("--legacy-kernel", action="append", default=[], help="a legacy kernel that any test may launch")


def pytest_runtest_setup(item):
    for marker in item.iter_markers("needs_cann"):
        pytest.skip(f"the stand-in has no {marker.args[0]}")


@pytest.fixture(scope="session")
def model():
    return Model()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    import mindspore as ms

    model = Model()
    try:
        yield
        # A kernel whose result nobody read has not run yet.
        ms.runtime.synchronize()
    finally:
        refusals, launches = model.take_refusals(), model.take_launches()
    assert not refusals, f"the stand-in CANN runtime refused calls: {refusals}"
    legacy = {launch.split()[1] for launch in launches if launch.startswith("aclop ")} - {UNAVOIDABLE}
    for marker in item.iter_markers("legacy_kernels"):
        legacy -= set(marker.args or legacy)
    if WITH_DENSE.search(item.nodeid):
        legacy -= OF_DENSE
    legacy -= set(item.config.getoption("legacy_kernel"))
    assert not legacy, f"legacy kernels were launched: {sorted(legacy)}"
