"""Negative samples are distinct non-edges, and every choice and order of them is as likely as any other."""

import itertools

import mindspore as ms
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import INDEX_DTYPES, assert_close, check, ints, reference, run
from support.calls import make_call, mistakes
from support.chances import is_fair

import ms_ops_gnn

NAME = "negative_sampling"
eager = pytest.mark.eager


def pairs_of(edge_index):
    return tuple(zip(*edge_index.tolist()))


def non_edges(edge_index, nodes):
    pairs = (
        itertools.product(*map(range, nodes)) if isinstance(nodes, tuple) else itertools.permutations(range(nodes), 2)
    )
    return set(pairs) - set(pairs_of(edge_index))


def is_even(samples, outcomes):
    outcomes = set(outcomes)
    return is_fair(list(samples), dict.fromkeys(outcomes, 1 / len(outcomes)))


def samples_of(edge_index, nodes, count, times):
    edges = ms.Tensor(edge_index)
    return [pairs_of(ms_ops_gnn.negative_sampling(edges, nodes, count, seed).asnumpy()) for seed in range(times)]


# With a repeat and a loop. Four pairs are left.
DENSE = ints([[0, 1, 0, 2], [1, 2, 1, 2]])


@eager
@pytest.mark.large
@pytest.mark.parametrize(
    ("edge_index", "nodes", "count", "kind", "times"),
    [
        (DENSE, 3, 2, tuple, 200),
        (DENSE, (3, 3), 3, frozenset, 200),
        (ints([[3], [1]]), 5, 1, tuple, 200),
        (ints([[0], [4]]), (1, 13), 2, frozenset, 400),
    ],
    ids=["shuffled", "shuffled-bipartite", "drawn", "drawn-bipartite"],
)
def test_every_sample_is_as_likely(edge_index, nodes, count, kind, times):
    outcomes = itertools.permutations(non_edges(edge_index, nodes), count)
    assert is_even(map(kind, samples_of(edge_index, nodes, count, times)), map(kind, outcomes))


@eager
def test_a_biased_sampler_is_not_taken_for_even():
    """One takes a window of the non-edges, so each is as likely. One moves on from an edge to the next pair."""
    rng, free = np.random.default_rng(0), sorted(non_edges(DENSE, 3))
    windows = [frozenset((free * 2)[start : start + 2]) for start in rng.integers(0, 4, 200)]
    assert not is_even(windows, map(frozenset, itertools.combinations(free, 2)))
    drawn = rng.permutation(list(itertools.permutations(range(3), 2)) * 40)[:200].tolist()
    assert not is_even([next(pair for pair in free if pair >= tuple(one)) for one in drawn], free)


@eager
@given(
    nodes=st.integers(1, 30) | st.tuples(st.integers(1, 20), st.integers(1, 40)),
    edges=st.sampled_from([0, 1, 9, 60, 700]),
    count=st.sampled_from([None, 0, 1, 30, 150, 2**62]),
    spare=st.sampled_from([None, 0, 3]),
    dtype=st.sampled_from(INDEX_DTYPES),
    seed=st.integers(-(2**63), 2**64 - 1),
)
def test_any_sample(nodes, edges, count, spare, dtype, seed):
    edge_index = np.random.default_rng(seed % 99).integers(0, nodes, (edges, 2)).T.astype(dtype, "C")
    free = non_edges(edge_index, nodes)
    length = min(edges if count is None else count, len(free))
    arguments = edge_index, nodes, count, seed, None if spare is None else length + spare
    sample = run(NAME, *arguments)
    assert_close(sample, reference.negative_sampling(*arguments))
    assert len(set(pairs_of(sample[:, :length])) & free) == length and (sample[:, length:] == -1).all()


@eager
@pytest.mark.large
@pytest.mark.parametrize("nodes", [150, 330], ids=["shuffled", "drawn"])
def test_many_edges_and_repeats_among_the_draws(nodes):
    check(NAME, np.random.default_rng(0).integers(0, nodes, (2, 12_000)), nodes, seed=2)


@eager
@pytest.mark.parametrize("nodes", [2**31 - 1, 5 * 10**9, 2**63 - 1, (3, 2**63 - 1), (2**40, 2**40)], ids=str)
def test_any_number_of_nodes(nodes):
    """The edges are what would have been drawn first, so each must be told from the pairs that follow it."""
    first = run(NAME, np.zeros((2, 0), np.int32 if nodes == 2**31 - 1 else np.int64), nodes, 40, seed=1)
    assert first.min() >= 0 and (first.max(axis=1) >= np.array(nodes) // 2).all()
    assert_close(run(NAME, first[:, :20].copy(), nodes, seed=1), first[:, 20:])


@eager
def test_counts_may_be_tensors():
    call = make_call(f"{NAME}-bipartite")
    counts = {"num_nodes": tuple(map(ints, call.arguments["num_nodes"])), "num_neg_samples": ints(9), "size": ints(11)}
    assert_close(call.replace(**counts, seed=ints([7])).run(), call.expected())


@eager
@mistakes(
    ({"num_nodes": 2}, ValueError, "edge_index[0, 3] = 2 is out of range for size 2"),
    ({"num_nodes": (99, 2)}, ValueError, "edge_index[1, 1] = 2 is out of range for size 2"),
    ({"num_nodes": 0}, ValueError, "edge_index[0, 0] = 0 is out of range for size 0"),
    ({"edge_index": ints([[0], [-1]]), "num_neg_samples": 0}, ValueError, "edge_index[1, 0] = -1 is negative"),
    ({"edge_index": ints([[0, 1]])}, ValueError, "edge_index must have 2 rows"),
    ({"edge_index": DENSE.astype(np.int32), "num_nodes": (3, 2**32)}, ValueError, "edge_index must be int64"),
    ({"num_nodes": -1}, ValueError, "num_nodes = -1 is negative"),
    ({"num_nodes": (3, -1)}, ValueError, "num_nodes[1] = -1 is negative"),
    ({"num_nodes": (3, None)}, TypeError, "num_nodes[1] must be an int"),
    ({"num_nodes": (3, 3, 3)}, ValueError, "num_nodes must be an int or a pair"),
    ({"num_nodes": None}, TypeError, "num_nodes must be an int"),
    ({"num_neg_samples": -1}, ValueError, "num_neg_samples = -1 is negative"),
    ({"num_neg_samples": 0.5}, TypeError, "num_neg_samples must be an int"),
    ({"num_neg_samples": 99, "size": 3}, ValueError, "there are 4 results, more than size = 3"),
    ({"num_nodes": 2**40, "num_neg_samples": 2**50, "size": 3}, ValueError, f"there are {2**50} results"),
    ({"num_nodes": 2**40, "num_neg_samples": 2**63 - 1}, ValueError, f"an output of size [2, {2**63 - 1}]"),
)
def test_bad_input(changes, kind, words):
    call = make_call(NAME).replace(edge_index=DENSE, num_nodes=3)
    call.refuses(kind, words, **changes)
    call.check()
