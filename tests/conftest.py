"""Set-up for every test. docs/routes.md lists the environment variables that aim the suite at a device."""

import os
from pathlib import Path

import hypothesis
import mindspore as ms
import numpy as np
import pytest
from shares import share_of

pytest.register_assert_rewrite("support")

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

ms.set_device(os.environ.get("MS_OPS_GNN_TEST_DEVICE", "CPU"))
if os.environ.get("MS_OPS_GNN_ROUTE") == "py_method":
    # On inputs this small, MindSpore's own threads only slow its stock ops.
    ms.device_context.cpu.op_tuning.threads_num(1)

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--share", metavar="K/N", help="of each test's cases, run those of pass K, from 1 to N")
    parser.addoption("--whole", metavar="TEXT", action="append", default=[], help="share no case whose id holds this")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if not config.getoption("share"):
        return
    number, passes = map(int, config.getoption("share").split("/"))
    if not 1 <= number <= passes:
        raise pytest.UsageError(f"--share={number}/{passes}: passes count from 1")
    names = [item.nodeid for item in items]
    kept = set(share_of(names, number - 1, passes, lambda name: name.partition("[")[0]))
    kept.update(name for name in names if any(text in name for text in config.getoption("whole")))
    config.hook.pytest_deselected(items=[item for item in items if item.nodeid not in kept])
    items[:] = [item for item in items if item.nodeid in kept]


def pytest_configure(config):
    config.addinivalue_line("markers", "eager: a contract test that compiles no graph and runs on any device or route")
    config.addinivalue_line("markers", "large: has big inputs")
    config.addinivalue_line("markers", "sweep: repeats a call over many widths, dtypes or kinds of view")
    config.addinivalue_line("markers", "any_route: compiles a graph, and holds on the py_method route too")
    config.addinivalue_line("markers", "legacy_kernels(*names): may launch these legacy kernels on Ascend, or any")
    config.addinivalue_line("markers", "needs_cann(what): uses a part of CANN that its stand-in lacks")


@pytest.fixture
def graph_mode():
    ms.set_context(mode=ms.GRAPH_MODE)
    yield
    ms.set_context(mode=ms.PYNATIVE_MODE)


@pytest.fixture
def restore_threads():
    import ms_ops_gnn  # Here, so that tests which do not need the built package run without it.

    count = ms_ops_gnn.get_num_threads()
    yield
    ms_ops_gnn.set_num_threads(count)


@pytest.fixture(params=["cora", "pubmed", "github"])
def real_graph(request):
    """(row, col, number of nodes), sorted by row."""
    path = DATA / f"{request.param}.npz"
    if not path.exists():
        pytest.skip(f"{path} is absent")
    with np.load(path, allow_pickle=False) as graph:
        return *graph["edge_index"], int(graph["num_nodes"])
