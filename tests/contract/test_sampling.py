"""Samples are fair, follow their seed, and cost what the sample does."""

import mindspore as ms
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FLOATS, INDEX_DTYPES, array, assert_close, bits, ints, raises, run, to_arrays, to_tensors
from support.calls import Call, make_call, mistakes
from support.chances import is_fair, subset_chances
from support.inputs import Inputs

import ms_ops_gnn

NAME = "sample_neighbors_csr"
eager = pytest.mark.eager


def draws(degree, fanout, times, **options):
    """The edges that each of `times` draws from one row gave."""
    edge_id = run(NAME, ints([0, degree]), np.arange(degree), np.zeros(times, np.int64), fanout, seed=1, **options)[2]
    return edge_id.reshape(times, fanout).tolist()


@eager
@pytest.mark.parametrize("weights", [None, [1, 0, 2, 3.5, 0.5, 6]], ids=["even", "weighted"])
def test_every_subset_has_its_chance(weights):
    samples = draws(6, 3, 3000, weight=weights and array(weights))
    assert is_fair(list(map(frozenset, samples)), subset_chances(weights or [1] * 6, 3))


@eager
@pytest.mark.parametrize("weights", [None, [1, 0, 2, 3.5]], ids=["even", "weighted"])
def test_draws_with_replacement_are_independent(weights):
    shares = {i: weight / sum(weights or [4]) for i, weight in enumerate(weights or [1] * 4) if weight}
    chances = {(a, b): shares[a] * shares[b] for a in shares for b in shares}
    assert is_fair(list(map(tuple, draws(4, 2, 3000, replace=True, weight=weights and array(weights)))), chances)


@eager
@pytest.mark.large
def test_a_sample_that_is_dealt_to_halves_is_fair():
    left_out = [frozenset(range(37)) - set(sample) for sample in draws(37, 35, 20_000)]
    assert is_fair(left_out, subset_chances([1] * 37, 2))


@eager
def test_a_biased_sampler_is_not_taken_for_fair():
    """Each edge of a random window is as likely as any other. The subsets are not."""
    starts = np.random.default_rng(0).integers(0, 6, 3000)
    assert not is_fair([frozenset((start + np.arange(3)) % 6) for start in starts], subset_chances([1] * 6, 3))
    samples = draws(6, 3, 3000, weight=array([1, 1, 1, 1, 1, 1.3]))
    assert not is_fair(list(map(frozenset, samples)), subset_chances([1] * 6, 3))


@eager
@pytest.mark.parametrize("dtype", FLOATS)
def test_weights_of_any_magnitude(dtype):
    tiny, huge = {"float16": (2**-24, 6e4), "float64": (2**-1074, 1e308)}.get(dtype, (2**-133, 3e38))
    with np.errstate(under="ignore"):
        small, both = array([tiny, -0.0, 3 * tiny], dtype), array([tiny, huge, 3 * tiny, huge], dtype)
    chances = {0: 0.25, 2: 0.75}
    assert is_fair([edge for (edge,) in draws(3, 1, 400, weight=small, replace=True)], chances)
    assert is_fair([edge for sample in draws(4, 3, 400, weight=both) for edge in set(sample) - {1, 3}], chances)


@eager
@given(
    degrees=st.lists(st.sampled_from([0, 1, 2, 5, 33, 90]), min_size=1, max_size=5),
    fanout=st.sampled_from([-1, 0, 1, 4, 32, 33, 70]),
    replace=st.booleans(),
    is_weighted=st.booleans(),
    dtype=st.sampled_from(INDEX_DTYPES),
    seed=st.integers(-(2**63), 2**64 - 1),
)
def test_any_sample(degrees, fanout, replace, is_weighted, dtype, seed):
    graph, rng = Inputs(index_dtype=dtype, degrees=degrees, cols=99), np.random.default_rng(seed % 99)
    nodes, weight = rng.integers(0, graph.rows, rng.integers(6)), array(rng.integers(0, 3, graph.edges))
    options = {"fanout": fanout, "replace": replace, "weight": weight if is_weighted else None, "seed": seed}
    call = Call(NAME, {"indptr": graph.indptr, "indices": graph.col, "nodes": nodes, **options})
    indptr, indices, edge_id = call.run()
    assert_close((indptr, indices, edge_id), call.expected())
    assert (indices == graph.col[edge_id]).all()
    for node, row in zip(nodes, np.split(edge_id, indptr[1:-1])):
        allowed = {e for e in range(*graph.indptr[node : node + 2]) if weight[e] or not is_weighted}
        repeats = replace and fanout != -1
        count = len(allowed) if fanout == -1 else fanout * bool(allowed) if repeats else min(fanout, len(allowed))
        assert set(row) <= allowed and len(row if repeats else set(row)) == count


@eager
def test_a_seed_and_a_fanout_may_be_tensors():
    call = make_call(NAME, Inputs(degrees=(50, 9)))
    for seed in (ints(7), ints([7]), np.array([[7]], np.int32), np.array(7, np.uint8), np.int16(7)):
        assert_close(call.replace(seed=seed, fanout=ints(2)).run(), call.expected())
    assert bits(call.replace(seed=8).run()) != bits(call.run())


@eager
def test_only_the_sampled_rows_are_read():
    indptr, weight = ints([-5, 1, 3, 2, 99]), array([np.nan, 1, 2, -1])
    sample = run(NAME, indptr, ints([-1, 8, 9, -1]), ints([1]), 5, weight=weight, seed=0)
    assert_close(sample, (ints([0, 2]), ints([8, 9]), ints([1, 2])))


@eager
@mistakes(
    ({"nodes": ints([0, 5])}, ValueError, "nodes[1] = 5 is out of range for size 5"),
    ({"nodes": ints([-1])}, ValueError, "nodes[0] = -1 is negative"),
    ({"nodes": ints([[0]])}, ValueError, "nodes must be 1-D"),
    ({"fanout": -2}, ValueError, "fanout = -2 is negative"),
    ({"fanout": None}, TypeError, "fanout must be an int"),
    ({"fanout": [2, 2]}, TypeError, "fanout must be an int"),
    ({"replace": "yes"}, TypeError, "replace must be a bool"),
    ({"weight": array([1] * 6)}, ValueError, "weight must have shape [7]"),
    ({"weight": ints([1] * 7)}, TypeError, "weight must be a Tensor of float32"),
    ({"weight": array([1, 1, 1, -2.5, 1, 1, 1])}, ValueError, "weight[3] = -2.5 is not"),
    ({"weight": array([1] * 6 + [np.nan], "float16")}, ValueError, "weight[6] = nan is not"),
    ({"weight": array([np.inf] + [1] * 6, "bfloat16")}, ValueError, "weight[0] = inf is not"),
    ({"seed": 1.5}, TypeError, "seed must be an int"),
    ({"seed": array(1)}, TypeError, "seed must be a Tensor of int32"),
    ({"seed": ints([1, 2])}, ValueError, "seed must have one element"),
    ({"seed": 2**64}, ValueError, "is not a 64-bit integer"),
    ({"size": 4}, ValueError, "there are 5 results, more than size = 4"),
    ({"size": 9, "fanout": 2**50, "replace": True}, ValueError, f"there are {3 * 2**50} results"),
    ({"fanout": 2**50, "replace": True}, ValueError, f"an output of size [{3 * 2**50}]"),
    ({"fanout": 2**63 - 1, "replace": True}, ValueError, "an output of size"),
    ({"fanout": 2**31, "replace": True, "indptr": np.int32([0] * 5 + [1])}, ValueError, "indptr must be int64"),
)
def test_bad_input(changes, kind, words):
    call = make_call(NAME)
    call.refuses(kind, words, **changes)
    call.check()


GRAPH = (ints([0, 1000]), np.arange(1000), ints([0]))


def two_samples(indptr, indices, nodes):
    return indptr.sample_neighbors_csr(indices, nodes, 8)[2], ms.ops.sample_neighbors_csr(indptr, indices, nodes, 8)[2]


def history(function):
    return [tuple(sample) for _ in range(3) for sample in to_arrays(function(*to_tensors(GRAPH)))]


@pytest.mark.any_route
@pytest.mark.parametrize("capture", ["ast", "bytecode"])
def test_without_a_seed_each_call_draws_afresh_and_either_global_seed_repeats_them(capture):
    compiled = ms.jit(two_samples, capture_mode=capture)
    for reseed in (ms.set_seed, ms.manual_seed):
        reseed(3)
        first = history(two_samples)
        assert len({*first, *history(two_samples)}) == 12
        for function in (compiled, two_samples, compiled):
            compiled(*to_tensors(GRAPH))  # unread, so it may still be running
            reseed(3)
            assert history(function) == first
        reseed(4)
        assert not set(history(compiled)) & set(first)


def test_a_trace_needs_a_seed(monkeypatch):
    """A real trace that fails would stay switched on for the tests that follow."""
    monkeypatch.setattr(ms_ops_gnn._tensors._seeds, "jit_context", object)
    with raises(ValueError, NAME, "Pass a seed Tensor"):
        two_samples(*to_tensors(GRAPH))


def test_one_graph_serves_every_seed_and_fanout():
    @ms.jit
    def function(indptr, indices, nodes, fanout, seed):
        return ms_ops_gnn.sample_neighbors_csr(indptr, indices, nodes, fanout, seed=seed)

    call = make_call(NAME, Inputs(degrees=(50, 0, 9)))
    graph = to_tensors(tuple(call.arguments.values())[:3])
    for variable in (ms.Tensor, ms.mutable):
        for fanout, seed in ((2, 1), (0, 1), (-1, 2), (40, 3), (2, 4)):
            sample = to_arrays(function(*graph, variable(fanout), variable(seed)))
            assert_close(sample, call.replace(fanout=fanout, seed=seed).expected())


def aggregated(x, indptr, indices, nodes, weight, seed):
    offsets, neighbors, _ = ms_ops_gnn.sample_neighbors_csr(indptr, indices, nodes, 3, weight=weight, seed=seed)
    return ms_ops_gnn.spmm_csr(x, offsets, neighbors).sum()


@pytest.mark.any_route
@pytest.mark.parametrize("mode", [lambda function: function, ms.jit], ids=["eager", "jit"])
def test_a_training_step_on_a_sample(mode):
    inputs, step = Inputs(degrees=(50, 0, 9), cols=20), mode(ms.grad(aggregated, (0, 4)))
    call = make_call(f"{NAME}-weight", inputs).replace(fanout=3)
    arguments = to_tensors((inputs.col_features, inputs.indptr, inputs.col, inputs.nodes, inputs.edge_chances))
    x_grad, weight_grad = to_arrays(step(*arguments, call.arguments["seed"]))
    assert_close(x_grad, np.tile(np.bincount(call.expected()[1], minlength=20)[:, None], 3).astype(float))
    assert not weight_grad.any()
    fresh = [to_arrays(step(*arguments, None))[0] for _ in range(4)]
    assert len(set(map(bits, fresh))) > 1 and all(gradient.sum() == 18 for gradient in fresh)
