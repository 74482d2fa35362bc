"""Message passing with edge features, on a list of edges or through `perm`, and the attention that is built on it."""

import mindspore as ms
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import (
    FLOATS,
    HALVES,
    INDEX_DTYPES,
    array,
    assert_close,
    assert_equal,
    at_any_thread_count,
    bits,
    ints,
    reference,
    run,
)
from support.calls import Call, make_call
from support.derivatives import check_second_gradients, check_slopes, cotangent, gradients
from support.inputs import random_values

import ms_ops_gnn as gnn

pytestmark = pytest.mark.eager

NAN, INF = np.nan, np.inf
REDUCTIONS = ["sum", "mean", "min", "max"]


class Problem:
    """Seeded edges, as a list of which some are padding, and as CSR with a margin outside indptr."""

    def __init__(self, seed, rows, cols, edges, features, dtype="float32", index_dtype="int64"):
        self.rng, self.features, self.dtype = np.random.default_rng(seed), features, dtype
        self.rows, self.cols, self.edges = rows, cols, edges
        row, col = (self.rng.integers(0, count, edges).astype(index_dtype) for count in (rows, cols))
        row_padding, col_padding = self.rng.random((2, edges)) < 0.1
        self.listed = {"row": row, "col": col}
        self.padded = {"row": np.where(row_padding, -1, row), "col": np.where(col_padding, -3, col)}
        self.padded["ignore_negative"] = True
        indptr, indices, perm = reference.coo_to_csr(row, col, rows)
        self.csr = {"indptr": indptr.clip(edges // 8, edges - edges // 8), "indices": indices, "perm": perm}

    def values(self, count, axes=None):
        return random_values(self.rng, (count, *self.features[:axes]), self.dtype)

    def attention(self, name, has_edge_features):
        nodes, edges = self.values(self.cols), self.values(self.edges) if has_edge_features else None
        if name == "gatv2_attention_csr":
            floats = {"x_src": nodes, "x_dst": self.values(self.rows), "att": self.values(1)[0], "edge_attr": edges}
        else:
            floats = {"query": self.values(self.rows), "key": nodes, "value": self.values(self.cols)}
            floats.update(edge_key=edges, edge_value=edges if edges is None else self.values(self.edges))
        return Call(name, {**floats, **self.csr})


problems = st.builds(
    Problem,
    st.integers(0, 999),
    st.integers(1, 9),
    st.integers(1, 9),
    st.sampled_from([0, 1, 5, 40, 300]),
    st.sampled_from([(1,), (3,), (16,), (67,), (2, 1), (3, 5), (4, 16), (2, 35)]),
    st.sampled_from(FLOATS),
    st.sampled_from(INDEX_DTYPES),
)


def check_with_slopes(call):
    call.check()
    if call.dtype not in HALVES:  # whose few values tie
        check_slopes(call)


@given(
    problems, st.sampled_from(REDUCTIONS), st.sampled_from(["mul", "add"]), st.sampled_from([None, 0, 1, 2]), st.data()
)
def test_any_aggregation(problem, reduce, op, axes, data):
    weight = None if axes is None else problem.values(problem.edges, axes)
    given = {"x": problem.values(problem.cols), "weight": weight, "reduce": reduce, "op": op}
    unpermuted = {**problem.csr, "perm": None}
    graph = data.draw(st.sampled_from([problem.listed, problem.padded, problem.csr, unpermuted]))
    if "row" in graph:
        check_with_slopes(Call("spmm_coo", {**given, **graph, "dim_size": problem.rows}))
    else:
        check_with_slopes(Call("spmm_csr", {**given, **graph}))


@given(problems, st.sampled_from(["dot", "add", "sub", "mul"]), st.booleans())
@settings(max_examples=30)
def test_any_edge_score(problem, op, is_padded):
    floats = {"a": problem.values(problem.rows), "b": problem.values(problem.cols)}
    check_with_slopes(Call("sddmm_coo", {**floats, **(problem.padded if is_padded else problem.listed), "op": op}))


@given(problems, st.sampled_from(["gatv2_attention_csr", "dot_attention_csr"]), st.booleans(), st.booleans())
@settings(max_examples=30)
def test_any_attention(problem, name, has_edge_features, is_scaled):
    call = problem.attention(name, has_edge_features)
    call = call.replace(edge_scale=problem.values(problem.edges, -1) if is_scaled else None)
    call.replace(return_weights=True).check()
    check_with_slopes(call)


@pytest.mark.parametrize("reduce", REDUCTIONS)
@pytest.mark.parametrize(("op", "axes"), [("add", 0), ("add", 2), ("mul", 2)])
def test_second_derivative_with_any_shape_of_weight(op, axes, reduce):
    problem = Problem(0, 3, 2, 6, (2, 2))
    given = {"x": problem.values(2), "weight": problem.values(6, axes), "reduce": reduce, "op": op}
    check_second_gradients(Call("spmm_csr", {**given, **problem.csr, "perm": None}))


def test_a_list_and_its_csr_form_give_the_same_bits():
    problem = Problem(0, 7, 5, 200, (3, 8))
    indptr, indices, perm = run("coo_to_csr", **problem.listed, num_rows=7)
    given = {"x": problem.values(5), "weight": problem.values(200), "reduce": "mean"}
    listed = run("spmm_coo", **given, **problem.listed)
    assert bits(listed) == bits(run("spmm_csr", **given, indptr=indptr, indices=indices, perm=perm))


@pytest.mark.parametrize("op", ["mul", "add"])
@pytest.mark.parametrize("reduce", REDUCTIONS)
def test_padding_may_hold_anything(reduce, op):
    graph = {"row": ints([-1, 1, 1, 2**40]), "col": ints([2**40, 0, 1, -1]), "ignore_negative": True, "dim_size": 2}
    floats = {"x": array([[2], [2]]), "weight": array([NAN, 3, 3, INF])}
    call = Call("spmm_coo", {**floats, **graph, "reduce": reduce, "op": op})
    term, slope, weight_slope = (6, 3, 2) if op == "mul" else (5, 1, 1)
    shares = np.array({"sum": [1, 1], "mean": [0.5, 0.5]}.get(reduce, [1, 0]))
    assert_equal(call.run(), [[0], [term * shares.sum()]])
    x_grad, weight_grad = gradients(call, array([[NAN], [1]]))
    assert_equal(x_grad, slope * shares[:, None])
    assert_equal(weight_grad, [0, *(weight_slope * shares), 0])


@pytest.mark.parametrize("dtype", HALVES)
def test_attention_in_a_half_type_keeps_its_scores_in_float32(dtype):
    """The scores are 4096 and 4097, which neither half type tells apart."""
    floats = {"query": array([[[64, 1, 0, 0]]], dtype), "key": array([[[128, 0, 0, 0]], [[128, 2, 0, 0]]], dtype)}
    out = run(
        "dot_attention_csr", **floats, value=array([[[0]], [[1]]], dtype), indptr=ints([0, 2]), indices=ints([0, 1])
    )
    assert_close(out, [[[1 / (1 + np.exp(-1))]]], dtype)


@pytest.mark.parametrize("name", ["gatv2_attention_csr", "dot_attention_csr"])
def test_the_weights_that_attention_returns_have_a_gradient(name):
    call = Problem(0, 3, 3, 9, (2, 2)).attention(name, True).replace(return_weights=True)
    key, weights = call.floats[0], np.random.default_rng(0).uniform(-1, 1, (9, 2)).astype(np.float32)
    start, step = call.arguments[key].astype(np.float64), np.random.default_rng(1).uniform(-1, 1, (3, 2, 2))
    above, below = ((call.replace(**{key: start + s * step}).expected()[1] * weights).sum() for s in (1e-6, -1e-6))
    others = {k: ms.Tensor(v) if isinstance(v, np.ndarray) else v for k, v in call.arguments.items() if k != key}
    grad = ms.grad(lambda x: (getattr(gnn, name)(x, **others)[1] * ms.Tensor(weights)).sum())
    actual = (grad(ms.Tensor(call.arguments[key])).asnumpy() * step).sum()
    np.testing.assert_allclose(actual, (above - below) / 2e-6, 1e-4)


@pytest.mark.large
@pytest.mark.parametrize("reduce", ["sum", "max"])
def test_a_hub_gives_the_same_bits_at_any_thread_count(reduce):
    problem = Problem(0, 30_000, 2, 60_000, (20,))
    call = Call(
        "spmm_coo", {"x": problem.values(2), "weight": problem.values(60_000), **problem.padded, "reduce": reduce}
    )
    weights = cotangent(call)
    at_any_thread_count(lambda: (call.run(), *gradients(call, weights)))
    check_with_slopes(call)


def zeros(*shape):
    return np.zeros(shape, np.float32)


MISTAKES = [
    ("sddmm_coo-dot", {"row": ints([0, 1, 5, 0, 0, 0, 0])}, "row[2] = 5 is out of range for size 5"),
    ("sddmm_coo-dot", {"col": ints([0, -1, 0, 0, 0, 0, 0])}, "col[1] = -1 is negative"),
    ("sddmm_coo-sub", {"col": ints([4, 0, 0, 0, 0, 0, 0])}, "col[0] = 4 is out of range for size 4"),
    ("sddmm_coo-dot", {"col": ints([0])}, "col"),
    ("sddmm_coo-dot", {"b": zeros(4, 2, 2)}, "b must have shape [4, 2, 3]"),
    ("spmm_coo-max", {"dim_size": 3}, "= 3 is out of range for size 3"),
    ("spmm_coo-max", {"weight": zeros(7, 2)}, "weight must have shape [7, 3]"),
    ("spmm_coo-max", {"op": "sub"}, "unknown op 'sub'"),
    ("spmm_coo-max", {"reduce": "mul"}, "reduce"),
    ("spmm_csr-add", {"perm": ints([0, 1, 2, 3, 4, 5, 7])}, "perm[6] = 7 is out of range for size 7"),
    ("spmm_csr-add", {"perm": ints([6, 1, 2, 1, 4, 5, 0])}, "perm[3] = 1 repeats an earlier entry"),
    ("gatv2_attention_csr", {"att": zeros(1, 2, 3)}, "att must have shape [2, 3]"),
    ("gatv2_attention_csr", {"edge_attr": zeros(7, 2)}, "edge_attr must have shape [7, 2, 3]"),
    ("gatv2_attention_csr", {"edge_scale": zeros(7)}, "edge_scale must have shape [7, 2]"),
    ("gatv2_attention_csr", {"edge_scale": zeros(7, 2, 3)}, "edge_scale must have shape [7, 2]"),
    ("dot_attention_csr", {"query": zeros(4, 2, 3)}, "query must have shape [5, 2, 3]"),
    ("dot_attention_csr", {"value": zeros(4, 3, 2), "edge_value": None}, "value"),
]


@pytest.mark.parametrize(("label", "changes", "cause"), MISTAKES, ids=[cause for _, _, cause in MISTAKES])
def test_a_mistake_is_named(label, changes, cause):
    make_call(label).refuses(ValueError, cause, **changes)
