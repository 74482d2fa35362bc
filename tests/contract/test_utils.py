"""ms_ops_gnn.utils, eagerly: against NumPy, in combination, gradients, and errors."""

import os

import mindspore as ms
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DTYPES, FLOATS, INDEX_DTYPES, array, ints, raises, utils_reference
from support.utils_calls import NAMES, arrays, assert_same, check, check_bfloat16, mapped, random_call, run, tensors

from ms_ops_gnn import utils
from ms_ops_gnn.utils import _on_host

pytestmark = pytest.mark.eager

ON_CPU = os.environ.get("MS_OPS_GNN_TEST_DEVICE", "CPU") == "CPU"
# The utilities are the same Python everywhere, and the stand-in and the py_method route are slow.
EXAMPLES = 40 if ON_CPU and not os.environ.get("MS_OPS_GNN_ROUTE") else 8
SEEDS = st.integers(0, 2**32)
DATA = {"scatter": "src", "softmax": "src", "to_dense_batch": "x", "subgraph": "edge_attr"}
DATA |= {name: "edge_attr" for name in NAMES if "loops" in name}
DATA |= dict.fromkeys(("sort_edge_index", "coalesce", "to_undirected"), "edge_attr")
EDGES, WEIGHTS = ints([[2, 1, 1, 0, 1], [0, 1, 0, 2, 0]]), array([1, 2, 3, 4, 5])


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=EXAMPLES)
@given(seed=SEEDS, nodes=st.integers(1, 6), count=st.integers(0, 12), index_dtype=st.sampled_from(INDEX_DTYPES))
def test_any_small_call(name, seed, nodes, count, index_dtype):
    check(name, **random_call(name, np.random.default_rng(seed), "float32", index_dtype, nodes, count))


@pytest.mark.skipif(not ON_CPU, reason="every call there is composed")
@pytest.mark.parametrize("name", [*(name for name in DATA if DATA[name] == "edge_attr"), "k_hop_subgraph"])
def test_the_composition_that_the_host_stands_in_for(name, monkeypatch):
    monkeypatch.setattr(_on_host, "applies", lambda: False)
    for seed in range(EXAMPLES // 2):
        check(name, **random_call(name, np.random.default_rng(seed), "float32", "int32", 5, seed % 12))


@pytest.mark.skipif(not ON_CPU, reason="only there does NumPy read them")
def test_edges_may_be_a_view_and_a_result_is_its_own():
    edges = ms.Tensor(np.ascontiguousarray(EDGES.T)).T
    looped = utils.add_self_loops(edges)[0]
    assert looped.tolist() == np.hstack([EDGES, [[0, 1, 2]] * 2]).tolist()
    whole = utils.subgraph([0, 1, 2], edges)[0]
    whole.copy_(ms.Tensor(EDGES * 0))
    assert (edges.tolist(), whole.asnumpy().any()) == (EDGES.tolist(), False)


@pytest.mark.sweep
@pytest.mark.parametrize("name", [*DATA, "group_argsort"])
def test_each_dtype_of_data(name):
    rng = np.random.default_rng(0)
    for dtype in {"softmax": FLOATS, "group_argsort": DTYPES}.get(name, [*DTYPES, "bool"]):
        for _ in range(4):
            if dtype == "bfloat16":
                check_bfloat16(name, **random_call(name, rng, count=5))
            else:
                check(name, **random_call(name, rng, dtype, count=5))


@pytest.mark.large
@pytest.mark.parametrize("name", sorted(set(NAMES) - {"coalesce", "to_undirected", "to_dense_adj"}))
def test_enough_edges_for_threads(name):
    check(name, **random_call(name, np.random.default_rng(1), "float32", "int64", 400, 100_000))


def test_literal_results():
    def lists(name, *args, **kwargs):
        return mapped(np.ndarray.tolist, run(name, *args, **kwargs), np.ndarray)

    assert lists("coalesce", EDGES, WEIGHTS) == ([[0, 1, 1, 2], [2, 0, 1, 0]], [4, 8, 2, 1])
    assert lists("to_undirected", EDGES, 3) == [[0, 0, 1, 1, 2], [1, 2, 0, 1, 0]]
    assert lists("add_remaining_self_loops", EDGES, WEIGHTS, 9)[1] == [1, 3, 4, 5, 9, 2, 9]
    assert lists("subgraph", [2, 0], EDGES, None, True) == ([[0, 1], [1, 0]], None)
    assert lists("k_hop_subgraph", ints(2), 1, EDGES, directed=True)[:3] == ([0, 2], [[0], [2]], [1])
    assert lists("group_argsort", array([np.nan, np.inf, 1, -np.inf]), ints([0, 0, 0, 0])) == [3, 2, 1, 0]
    assert lists("to_dense_batch", array([1, 2, 3]), ints([0, 1, 1]), -np.inf)[0] == [[1, -np.inf], [2, 3]]
    assert run("degree", EDGES[1], ints(4), ms.int32).tolist() == [3, 1, 1, 0]
    assert run("degree", EDGES[1], np.int64(4), ms.int32).dtype == np.int32


def test_large_numbers_stay_exact_and_cost_no_memory():
    edges = 2**62 + EDGES
    for name in ("sort_edge_index", "coalesce", "to_undirected", "remove_self_loops"):
        check(name, edges, 2**60 + ints([1, 2, 3, 4, 5]))
    check("index_sort", edges[0])
    check("group_argsort", edges[0], EDGES[1])
    check("group_argsort", array([1e30, 2e-30, 1e-30]), ints([0, 0, 0]))
    check("add_self_loops", EDGES, edges[0], 2**60 + 1)


def test_a_dropped_nan_reaches_nothing():
    weights = array([1, np.nan, 3, 4, 5])
    check("remove_self_loops", EDGES, weights)
    check("to_dense_batch", weights, ints([0, 0, 1, 2, 2]), max_num_nodes=1)


@settings(max_examples=EXAMPLES // 3)
@given(seed=SEEDS, count=st.integers(0, 12))
def test_in_combination(seed, count):
    def pipeline(module, edges, weights, batch):
        edges, weights = module.add_remaining_self_loops(*module.to_undirected(edges, weights), "max", 6)
        nodes = module.k_hop_subgraph(0, 2, edges)[0]
        edges, weights = module.sort_edge_index(*module.subgraph(nodes, edges, weights), None, False)
        shares = module.softmax(weights, edges[1])
        ranks = module.group_argsort(weights, edges[1], descending=True)
        return module.to_dense_batch(module.scatter(shares, edges[0], 0, 6), batch), ranks, module.degree(edges[0])

    rng = np.random.default_rng(seed)
    given = rng.integers(0, 6, (2, count)), array(rng.integers(0, 3, count)), np.sort(rng.integers(0, 3, 6))
    assert_same(arrays(pipeline(utils, *tensors(given))), pipeline(utils_reference, *given))


def floats_of(result):
    result = (
        result[0] if isinstance(result, tuple) and len(result[1].shape) and "ool" in str(result[1].dtype) else result
    )
    return result[1] if isinstance(result, tuple) else result


def difference(function, point, step):
    """The central difference of a scalar function along each element."""
    slopes = np.empty(point.shape)
    for at in np.ndindex(point.shape):
        shift = np.zeros(point.shape)
        shift[at] = step
        slopes[at] = (function(point + shift) - function(point - shift)) / (2 * step)
    return slopes


@pytest.mark.parametrize(
    ("name", "argument"),
    [
        *DATA.items(),
        *((name, "fill_value") for name in ("add_self_loops", "add_remaining_self_loops", "to_dense_batch")),
    ],
)
@settings(max_examples=max(EXAMPLES // 10, 2))
@given(seed=SEEDS, count=st.sampled_from([6, 0, 3]))
def test_first_and_second_derivatives(name, argument, seed, count):
    rng = np.random.default_rng(seed)
    call = random_call(name, rng, count=count, nodes=3)
    if DATA[name] == "edge_attr":
        call["edge_attr"] = array(rng.normal(size=(count, 2)))
    if "fill_value" in call and (argument == "fill_value" or isinstance(call["fill_value"], np.ndarray)):
        call["fill_value"] = array(rng.normal(size=2 if DATA[name] == "edge_attr" else ()))
    point = array(rng.normal(size=call[argument].shape))
    call, ours = call | {argument: point}, tensors(call)
    weights = array(rng.normal(size=floats_of(getattr(utils_reference, name)(**call)).shape))

    def expected(value):
        doubles = mapped(lambda item: item.astype(float) if item.dtype.kind == "f" else item, call, np.ndarray)
        return (floats_of(getattr(utils_reference, name)(**doubles | {argument: value})) ** 2 * weights).sum()

    def actual(value):
        # A stock op on each side, since those are what lose a second derivative beside a view.
        out = floats_of(getattr(utils, name)(**ours | {argument: value * ms.Tensor(1.0)}))
        return out * out * ms.Tensor(weights)

    np.testing.assert_allclose(
        ms.grad(actual)(ms.Tensor(point)).asnumpy(), difference(expected, point.astype(float), 1e-6), 1e-3, 1e-4
    )
    if count and weights.size:
        second = difference(lambda at: (expected(at + 1e-4) - expected(at - 1e-4)) / 2e-4, point.astype(float), 1e-4)
        np.testing.assert_allclose(ms.grad(ms.grad(actual))(ms.Tensor(point)).asnumpy(), second, 1e-3, 1e-3)


def changed(row, position, value):
    edges = EDGES.copy()
    edges[row, position] = value
    return edges


BEFORE_EDGES = {"subgraph": ([0],), "k_hop_subgraph": (0, 1)}


@pytest.mark.parametrize("name", [*(name for name in DATA if DATA[name] == "edge_attr"), "k_hop_subgraph"])
def test_bad_edges(name):
    cases = [
        (changed(0, 3, -1), {}, ValueError, "edge_index[0, 3] = -1 is negative"),
        (changed(1, 2, -7), {}, ValueError, "edge_index[1, 2] = -7 is negative"),
        (EDGES.T, {}, ValueError, "edge_index must have shape [2, edges]"),
        (array(EDGES), {}, TypeError, "edge_index must be a Tensor of int32 or int64"),
        (EDGES.tolist(), {}, TypeError, "edge_index must be a Tensor"),
    ]
    if name != "k_hop_subgraph":
        cases.append((EDGES, {"edge_attr": WEIGHTS[1:]}, ValueError, "edge_attr has shape (4,), but there are 5 edges"))
        cases.append((EDGES, {"edge_attr": 1.5}, TypeError, "edge_attr must be a Tensor"))
    if name != "remove_self_loops":
        cases.append(
            (changed(1, 4, 3), {"num_nodes": 3}, ValueError, "edge_index[1, 4] = 3 is out of range for size 3")
        )
        cases.append((EDGES, {"num_nodes": -1}, ValueError, "num_nodes = -1 is negative"))
        cases.append((EDGES, {"num_nodes": 3.0}, TypeError, "num_nodes must be an int"))
    for edges, options, kind, message in cases:
        with raises(kind, name, message):
            run(name, *BEFORE_EDGES.get(name, ()), edges, **options)


ERRORS = [
    ("scatter", (WEIGHTS, EDGES[0], 0, 2), ValueError, "index[0] = 2 is out of range for size 2"),
    ("scatter", (WEIGHTS, -EDGES[1], 0, 2, "any"), ValueError, "index[1] = -1 is negative"),
    ("scatter", (WEIGHTS, EDGES), ValueError, "index must have 1 axis"),
    ("scatter", (WEIGHTS, ints([0])), ValueError, "index has 1 entries, but src has 5"),
    ("scatter", (WEIGHTS, EDGES[0], 1), ValueError, "src of shape (5,) has no axis 1"),
    ("scatter", (WEIGHTS, EDGES[0], 0, None, "median"), ValueError, "unknown reduce 'median'"),
    ("softmax", (WEIGHTS,), ValueError, "give index or ptr"),
    ("softmax", (WEIGHTS, None, ints([0, 6])), ValueError, "ptr[1] = 6 is past the 5"),
    ("softmax", (WEIGHTS, EDGES[0], None, 2), ValueError, "index[0] = 2 is out of range for size 2"),
    ("softmax", (EDGES[0], EDGES[0]), TypeError, "src must be a Tensor of floats"),
    ("degree", (ints([0, -2]),), ValueError, "index[1] = -2 is negative"),
    ("degree", (ints([0]), ints([1, 2])), ValueError, "num_nodes must have one element"),
    ("add_self_loops", (EDGES, None, None, (3, 2)), ValueError, "edge_index[1, 3] = 2 is out of range for size 2"),
    ("add_self_loops", (EDGES, None, None, (3, 3, 3)), ValueError, "num_nodes must be an int or a pair"),
    ("add_self_loops", (EDGES, WEIGHTS, array([1, 2])), ValueError, "fill_value of shape (2,) does not broadcast"),
    ("add_self_loops", (EDGES, WEIGHTS, "median"), ValueError, "unknown fill_value 'median'"),
    ("add_self_loops", (EDGES, WEIGHTS, [1]), TypeError, "fill_value must be"),
    ("add_self_loops", (changed(0, 0, 2**50),), ValueError, str(2**50 + 1)),
    ("coalesce", (EDGES, [WEIGHTS, WEIGHTS[1:]]), ValueError, "edge_attr[1] has shape (4,)"),
    ("index_sort", (ints([3, -1]),), ValueError, "inputs[1] = -1 is negative"),
    ("index_sort", (WEIGHTS,), TypeError, "inputs must be a Tensor of int32 or int64"),
    ("group_argsort", (WEIGHTS, EDGES[0], 0, 2), ValueError, "index[0] = 2 is out of range for size 2"),
    ("group_argsort", (EDGES, EDGES[0]), ValueError, "src must have 1 axis"),
    ("subgraph", ([0, 3], EDGES, None, False, 3), ValueError, "subset[1] = 3 is out of range for size 3"),
    ("subgraph", (np.ones(2, bool), EDGES), ValueError, "edge_index[0, 0] = 2 is out of range for size 2"),
    ("subgraph", ([0.5], EDGES), TypeError, "subset must be"),
    ("k_hop_subgraph", ([1, -1], 1, EDGES), ValueError, "node_idx[1] = -1 is negative"),
    ("k_hop_subgraph", (0, -1, EDGES), ValueError, "num_hops = -1 is negative"),
    ("k_hop_subgraph", (0, 1, EDGES, False, None, "up"), ValueError, "unknown flow 'up'"),
    ("gcn_norm", (EDGES, None, 2), ValueError, "edge_index[0, 0] = 2 is out of range for size 2"),
    ("gcn_norm", (EDGES, -WEIGHTS), ValueError, "the weighted degree of node 0"),
    ("gcn_norm", (EDGES, WEIGHTS[1:]), ValueError, "edge_weight has shape (4,), but there are 5 edges"),
    ("gcn_norm", (EDGES, None, 3, False, True, "up"), ValueError, "unknown flow 'up'"),
    ("to_dense_adj", (EDGES, ints([0, 0, 1])), ValueError, "edge 0 joins two graphs"),
    ("to_dense_adj", (EDGES, ints([0, 0])), ValueError, "edge_index[0, 0] = 2 is out of range for size 2"),
    ("to_dense_adj", (-EDGES,), ValueError, "edge_index[0, 0] = -2 is negative"),
    ("dropout_edge", (EDGES, 1.5), ValueError, "p must be from 0 to 1, got 1.5"),
    ("dropout_edge", (-EDGES,), ValueError, "edge_index[0, 0] = -2 is negative"),
    ("negative_sampling", (EDGES, 2), ValueError, "edge_index[0, 0] = 2 is out of range for size 2"),
    ("negative_sampling", (EDGES, 3, -1), ValueError, "num_neg_samples = -1 is negative"),
    ("negative_sampling", (EDGES, 3, 1, "fast"), ValueError, "unknown method 'fast'"),
    ("to_dense_batch", (WEIGHTS, EDGES[0], 0, None, 2), ValueError, "batch[0] = 2 is out of range for size 2"),
    ("to_dense_batch", (WEIGHTS, ints([0, 0])), ValueError, "batch has 2 entries, but x has 5"),
    ("to_dense_batch", (WEIGHTS, None, 0, -1), ValueError, "max_num_nodes = -1 is negative"),
    ("to_dense_batch", (WEIGHTS, None, 0, ints(-1)), ValueError, "= -1 is negative"),
    ("to_dense_batch", (EDGES[0], EDGES[0], -np.inf), ValueError, "fill_value = -inf does not fit int64"),
]


@pytest.mark.parametrize(("name", "arguments", "kind", "message"), ERRORS, ids=[f"{e[0]}-{e[3]}" for e in ERRORS])
def test_bad_input(name, arguments, kind, message):
    if str(2**50 + 1) in message and not ON_CPU:
        pytest.skip("only the host's memory is known")
    with raises(kind, name, message):
        run(name, *arguments)


def test_an_empty_index_may_hold_floats():
    blank, no_edges = ms.Tensor([]), ms.Tensor([[], []])
    assert utils.group_argsort(blank, blank).tolist() == utils.softmax(blank, blank).tolist() == []
    assert utils.degree(blank, 2).tolist() == utils.scatter(blank, blank, 0, 2).tolist() == [0, 0]
    assert utils.add_self_loops(no_edges, num_nodes=1)[0].tolist() == [[0], [0]]
    assert utils.to_undirected(no_edges).shape == utils.subgraph(blank, no_edges)[0].shape == (2, 0)
