"""The layers' dropout on CPU: each call has its own mask, a seed repeats them, and a gradient uses the one applied."""

import inspect

import mindspore as ms
import numpy as np
import pytest
from layers.layer_reference import EDGES, NODES, normal, tensor
from ops import OPS
from support import array, assert_close, at_any_thread_count, run_python, to_arrays

from ms_ops_gnn import nn, utils
from ms_ops_gnn._generated import primitives
from ms_ops_gnn._mindspore import jit_context, jit_trace

WIDTH = 8
X, EDGE_INDEX = tensor(normal(0, NODES, WIDTH)), ms.Tensor(EDGES)
HAS_TRACE = jit_context.__module__.startswith("mindspore")


class Dropped(ms.nn.Cell):
    """Linear in x, so that sum(out * y) equals the sum of x times its gradient only if both have one mask."""

    def __init__(self, kind):
        super().__init__()
        self.kind, self.mlp = kind, nn.MLP([WIDTH, WIDTH], 0.5, None, None, False, bias=False)
        self.gat, self.gcn = nn.GATConv(WIDTH, 2, 4, dropout=0.5, bias=False), nn.GCNConv(WIDTH, WIDTH, bias=False)
        for att in self.gat.att_src, self.gat.att_dst:
            att.set_data(att * 0)
        self.set_train()

    def construct(self, x):
        if self.kind == "edges":
            return self.gcn(x, utils.dropout_edge(EDGE_INDEX)[0])
        return self.mlp(x) if self.kind == "mlp" else self.gat(x, EDGE_INDEX)


class TwoViews(ms.nn.Cell):
    def __init__(self, kind):
        super().__init__()
        self.net = Dropped(kind)

    def construct(self, x):
        return self.net(x), self.net(x)


def history(function):
    return [view.asnumpy().tobytes() for _ in range(3) for view in function(X)]


@pytest.mark.parametrize("kind", ["mlp", "gat"])
def test_each_call_has_its_own_mask_and_a_seed_repeats_them(kind):
    ms.set_seed(1)
    net = TwoViews(kind)
    histories = []
    for function, seed in (net, 1), (ms.jit(net), 1), (net, 2):
        ms.set_seed(seed)
        histories.append(history(function))
    assert histories[0] == histories[1] and len({*histories[0], *histories[2]}) == 12


@pytest.mark.parametrize("way", ["export", "trace"])
def test_masks_differ_where_python_is_not_asked_for_a_seed(way, tmp_path, monkeypatch):
    if way == "trace" and not HAS_TRACE:
        pytest.skip("this MindSpore's trace is refused")
    ms.set_seed(1)
    net = TwoViews("mlp")
    if way == "export":
        ms.export(net, X, file_name=str(tmp_path / "net"), file_format="MINDIR")
        function = ms.nn.GraphCell(ms.load(str(tmp_path / "net.mindir")))
    else:
        monkeypatch.setattr(jit_trace, "_get_caller_lines", lambda: ([__file__], [1]))  # a frame has no source
        function = ms.jit(lambda x: net(x), capture_mode="trace")
        function(X)
    assert len(set(history(function))) == 6


CACHED = """
import mindspore as ms
from ms_ops_gnn import nn

ms.set_context(mode=ms.GRAPH_MODE)
ms.manual_seed(1)
mlp = nn.MLP([1, 64], 0.5, None, None, False).set_train()
for _ in range(2):
    print((mlp(ms.Tensor([[1.0]])).asnumpy() == 0).tolist())
"""


def test_a_graph_from_the_compile_cache_draws_the_same(tmp_path):
    (tmp_path / "train.py").write_text(CACHED)
    cache = {"MS_COMPILER_CACHE_ENABLE": "1", "MS_COMPILER_CACHE_PATH": str(tmp_path / "cache")}
    first, second = (run_python(tmp_path / "train.py", **cache).splitlines()[-2:] for _ in range(2))
    assert first == second and first[0] != first[1] and list(tmp_path.rglob("*.mindir"))


def assert_one_mask(function):
    weights = tensor(normal(1, NODES, WIDTH))

    def loss(x):
        return (function(x) * weights).sum()

    step = ms.value_and_grad(loss)
    values = []
    for _ in range(2):
        value, grad = to_arrays(step(X))
        np.testing.assert_allclose((grad * X.asnumpy()).sum(), value, 1e-4, 1e-4)
        values.append(value)
    assert values[0] != values[1]


@pytest.mark.parametrize("kind", ["mlp", "gat", "edges"])
@pytest.mark.parametrize("options", [{}, {"use_reentrant": False}], ids=["reentrant", "hooks"])
def test_an_eager_recomputation_repeats_the_draws(kind, options):
    if options.keys() - inspect.signature(ms.recompute).parameters.keys():
        pytest.skip("this MindSpore has only the reentrant way")
    net = Dropped(kind)
    assert_one_mask(lambda x: ms.recompute(net, x, **options))


@pytest.mark.parametrize("kind", ["mlp", "gat", "edges"])
def test_a_compiled_recomputation_repeats_the_draws(kind):
    net, weights = Dropped(kind), tensor(normal(1, NODES, WIDTH))
    net.recompute()

    def loss(x):
        return (net(x) * weights).sum()

    value, grad = to_arrays(ms.jit(ms.value_and_grad(loss))(X))
    np.testing.assert_allclose((grad * X.asnumpy()).sum(), value, 1e-4, 1e-4)


@pytest.mark.parametrize("p", [0.0, 0.125, 0.75])
def test_elements_are_dropped_apart_from_each_other_at_any_thread_count(p):
    x = array(np.ones(300_001))
    out = at_any_thread_count(lambda: primitives.dropout(tensor(x), ms.Tensor([3]), p, "test").asnumpy(), (1, 7))
    assert_close(out, OPS["dropout"].expected(x, 3, p))
    is_dropped = out == 0
    assert abs(is_dropped.mean() - p) < 0.004
    for lag in 1, 2, 256:
        assert abs((is_dropped[lag:] & is_dropped[:-lag]).mean() - p * p) < 0.004
