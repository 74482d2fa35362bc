"""Which messages are fused, and that each gives what it would have given edge by edge."""

import functools

import mindspore as ms
import numpy as np
import pytest
from mindspore import Tensor, mint, ops
from passing.small import EDGES, PADDED, Plain, W, X, normal, reduced
from support import assert_close, to_arrays

from ms_ops_gnn.nn import Graph, _lifting

SAVED = []


def plus_one(method):
    @functools.wraps(method)
    def wrapper(self, x_j, w):
        return method(self, x_j, w) + 1

    return wrapper


class Fused:
    def alone(self, x_j):
        """A docstring."""
        return x_j

    def view(self, x_j, w):
        return w.view(-1, 1) * x_j

    def optional(self, x_j, w, absent=None):
        if absent is not None:
            return x_j
        return x_j if w is None else x_j * w.unsqueeze(-1)

    def functions(self, x_j, w):
        return ops.mul(mint.mul(x_j, w[:, None]), ops.expand_dims(w, 1).to(x_j.dtype))

    def steps(self, w, x_j):
        out = x_j.mul(w.reshape(-1, 1))
        return -0.5 * out / (1 + w[..., None] ** 2)

    def number(self, x_j):
        return 3 * x_j

    def with_effects(self, x_j, w):
        SAVED.append(w.shape)
        return ops.sigmoid(w).view(-1, 1) * x_j

    def by_feature(self, x_j, w):
        return x_j * (w.view(-1, 1) + ops.arange(3))

    def wider(self, x_j, w):
        return w.double().view(-1, 1) * x_j


class Unfused:
    def square_in_steps(self, x_j, w):
        if w is not None:
            scaled = w.view(-1, 1) * x_j
        out = scaled * x_j
        return out

    def square(self, x_j, w):
        return w.view(-1, 1) * x_j * x_j

    def shifted(self, x_j, w):
        out = w.view(-1, 1) * x_j
        out = out + 1
        return out

    def reads_the_shape(self, x_j):
        return x_j * x_j.shape[1]

    def divides(self, x_j, w):
        return w.view(-1, 1) / x_j

    def one_branch(self, x_j, w):
        return x_j if w is None else w.view(-1, 1)

    def outer(self, x_j, w):
        return w.view(-1, 1) * x_j * ops.ones((2, 1, 1))

    def shared_by_feature(self, x_j):
        return x_j * ops.arange(3)

    @plus_one
    def decorated(self, x_j, w):
        return w.view(-1, 1) * x_j


def methods(kind):
    return [pytest.param(value, kind is Fused, id=key) for key, value in vars(kind).items() if callable(value)]


def edge_by_edge(self, inputs, index, dim_size):
    return Plain.aggregate(self, inputs, index, dim_size=dim_size)


def outcome(layer, graph, x, w):
    def loss(x, w):
        out = layer(graph, x=x, w=w)
        return (out * out).sum(), out

    (_, out), gradients = ms.value_and_grad(loss, (0, 1), has_aux=True)(Tensor(x), Tensor(w))
    return to_arrays((out, *gradients))


@pytest.fixture
def lifts(monkeypatch):
    found, lift = [], _lifting.lift
    monkeypatch.setattr(_lifting, "lift", lambda *args: found.append(1) or lift(*args))
    return found


def compare(message, graph, x, w, lifts, is_fused, **options):
    got = outcome(type("Layer", (Plain,), {"message": message})(**options), graph, x, w)
    assert bool(lifts) != is_fused
    unfused = type("Layer", (Plain,), {"message": message, "aggregate": edge_by_edge})(**options)
    for one, other in zip(got, outcome(unfused, graph, x, w)):
        assert one.dtype == other.dtype
        np.testing.assert_allclose(one, other, 1e-5, 1e-5, equal_nan=False)
    assert lifts
    lifts.clear()


@pytest.mark.parametrize(("message", "is_fused"), methods(Fused) + methods(Unfused))
def test_a_spelling(message, is_fused, lifts):
    compare(message, Tensor(EDGES), X, W, lifts, is_fused)
    padded = Graph(Tensor(PADDED), 5, ignore_negative=True), X, np.insert(W, [0, 3], np.nan)
    compare(message, *padded, lifts, is_fused, aggr="max")
    compare(message, *padded, lifts, is_fused, aggr="mean", flow="target_to_source")


def times(self, x_j, w):
    return x_j * w


@pytest.mark.parametrize(
    ("shape", "of_weight", "node_dim", "is_fused"),
    [
        ((5,), (7,), 0, True),
        ((5, 2, 3), (7, 2, 1), 0, True),
        ((5, 2, 3, 2), (7, 2, 3, 1), 0, True),
        ((2, 5, 3), (7, 1), -2, True),
        ((2, 5, 3), (2, 7, 1), -2, True),
        ((3, 5), (7,), 1, True),
        ((5, 7), (7,), -2, False),
        ((5, 1), (7, 3), -2, False),
        ((5, 2, 3), (7, 1, 3), 0, False),
    ],
)
def test_a_shape(shape, of_weight, node_dim, is_fused, lifts):
    compare(times, Tensor(EDGES), normal(*shape), normal(*of_weight), lifts, is_fused, node_dim=node_dim)


def dot(self, q_i, k_j):
    return (k_j * q_i).sum(dim=-1)


def kept_dot(self, q_i, k_j):
    return mint.sum(ops.mul(q_i, k_j), -1, True)


def other_axis(self, q_i, k_j):
    return (q_i * k_j).sum(1)


def used_again(self, q_i, k_j):
    return (q_i * k_j).sum(-1) / q_i.shape[-1]


@pytest.mark.parametrize("edges", [EDGES, PADDED], ids=["whole", "padded"])
@pytest.mark.parametrize(
    ("method", "heads", "expected", "is_fused"),
    [
        (dot, 2, lambda terms: terms.sum(-1), True),
        (kept_dot, 2, lambda terms: terms.sum(-1, keepdims=True), True),
        (dot, 1, lambda terms: terms.sum(-1), False),
        (other_axis, 2, lambda terms: terms.sum(1), False),
        (used_again, 2, lambda terms: terms.mean(-1), False),
    ],
)
def test_a_dot_product(method, heads, expected, is_fused, edges, lifts):
    layer = type("Layer", (Plain,), {"edge_update": method})(flow="target_to_source", node_dim=0)
    q, k, graph = normal(5, 2, 3), normal(5, heads, 3) + 1, Graph(Tensor(edges), 5, ignore_negative=edges is PADDED)
    out = layer.edge_updater(graph, q=Tensor(q), k=Tensor(k)).asnumpy()
    assert_close(out[(edges >= 0).all(0)], expected(q[EDGES[0]] * k[EDGES[1]]))
    assert bool(lifts) != is_fused


def test_other_dtypes():
    layer, counts = type("Layer", (Plain,), {"message": Fused.view})(), np.arange(7)
    for x, w, dtype in (X.astype("float16"), W, "float32"), (X, counts, "float32"), (X.astype(int), counts, "int64"):
        expected = reduced(w[:, None] * x[EDGES[0]], EDGES[1], 5)
        assert_close(layer(Tensor(EDGES), x=Tensor(x), w=Tensor(w)).asnumpy(), expected, dtype)


def test_whatever_could_see_the_messages_does(lifts):
    expected, given = reduced(X[EDGES[0]], EDGES[1], 5), {"edge_index": Tensor(EDGES), "x": Tensor(X), "w": Tensor(W)}
    layer = Plain()
    assert_close(layer(**given).asnumpy(), expected)
    assert not lifts
    handle = layer.aggr_module.register_forward_hook(lambda cell, inputs, out: out * inputs[0].shape[0])
    assert_close(layer(**given).asnumpy(), 7 * expected)
    handle.remove()
    layer.message = lambda x_j: x_j + x_j
    assert_close(layer(**given).asnumpy(), 2 * expected)
    SAVED.clear()
    type("Layer", (Plain,), {"message": Fused.with_effects})()(**given)
    assert SAVED == [(7,)]


def test_a_compiled_step_has_no_row_for_each_edge(tmp_path, graph_mode):
    class Layer(Plain):
        def construct(self, x, edge_index, w):
            return self.propagate(edge_index, x=self.propagate(edge_index, x=x, w=w))

        def message(self, x_j, w=None):
            return x_j if w is None else w.view(-1, 1) * x_j

    once = reduced(W[:, None] * X[EDGES[0]], EDGES[1], 5)
    layer, given = Layer(), (Tensor(X), Tensor(EDGES), Tensor(W))
    assert_close(layer(*given).asnumpy(), reduced(once[EDGES[0]], EDGES[1], 5))
    ms.export(layer, *given, file_name=str(tmp_path / "layer"), file_format="MINDIR")
    content = (tmp_path / "layer.mindir").read_bytes()
    assert b"REF::GnnSpmm" in content and b"REF::GnnSegmentReduce" not in content
