"""Walks follow node2vec's law on any rows, follow their seed, and read only what they pass."""

from collections import Counter
from fractions import Fraction

import mindspore as ms
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import INDEX_DTYPES, assert_close, bits, check, ints, reference, run, to_arrays, to_tensors
from support.calls import make_call, mistakes
from support.chances import is_fair

NAME = "random_walk"
eager = pytest.mark.eager

# Directed and unsorted, with repeated edges, loops, edges that have no way back, and a dead end.
ROWS = [[3, 1, 2, 1, 0], [4, 0, 2, 2, 3, 0, 1, 5], [1, 3], [4, 2, 0], [5, 2, 3, 3], []]


def graph_of(rows, dtype="int64"):
    return np.cumsum([0, *map(len, rows)]).astype(dtype), np.array([node for row in rows for node in row], dtype)


def walk_chances(rows, start, length, p, q):
    """Of each whole walk, straight from the definition."""
    chances = {(start,): Fraction(1)}
    for _ in range(length):
        longer = Counter()
        for walk, chance in chances.items():
            ahead = rows[walk[-1]] or walk[-1:]
            weights = [
                1 / Fraction(1 if len(walk) == 1 else p if node == walk[-2] else 1 if node in rows[walk[-2]] else q)
                for node in ahead
            ]
            for node, weight in zip(ahead, weights):
                longer[(*walk, node)] += chance * weight / sum(weights)
        chances = longer
    return {walk: float(chance) for walk, chance in chances.items()}


def walks_of(rows, start, length, p, q, times=4000):
    return list(map(tuple, run(NAME, *graph_of(rows), np.full(times, start), length, p, q, seed=1).tolist()))


@eager
@pytest.mark.parametrize(
    ("p", "q"), [(1, 1), (0.5, 2), (4, 0.25), (0.02, 3), (40, 25), (1e300, 1e300), (5e-324, 0.3), (2e-300, 1e-300)]
)
def test_every_walk_has_its_chance(p, q):
    assert is_fair(walks_of(ROWS, 0, 3, p, q), walk_chances(ROWS, 0, 3, p, q))


@eager
@pytest.mark.large
@pytest.mark.parametrize(("p", "q"), [(0.5, 2), (1e-3, 3), (1e9, 1e9), (1e-9, 2e-9)])
def test_a_step_between_long_rows_has_its_chance(p, q):
    """Each row has repeats, and the first leads to a shorter and a longer one. Only one of those leads back."""
    rng = np.random.default_rng(0)
    rows = [[1] * 20 + [2] * 20 + [3, 4, 4, 5], [*rng.integers(3, 30, 35)], [0, 0, *rng.integers(3, 30, 70)]]
    rows = [rng.permutation(row).tolist() for row in rows] + [[]] * 27
    assert is_fair(walks_of(rows, 0, 2, p, q), walk_chances(rows, 0, 2, p, q))


@eager
def test_a_biased_walker_is_not_taken_for_fair():
    chances = walk_chances(ROWS, 0, 3, 0.5, 2)
    assert not is_fair(walks_of(ROWS, 0, 3, 0.5, 1.4), chances)
    assert not is_fair(walks_of(ROWS, 0, 3, 0.7, 2), chances)
    assert not is_fair(walks_of([sorted(set(row)) for row in ROWS], 0, 3, 0.5, 2), chances)


@eager
@given(
    degrees=st.lists(st.sampled_from([0, 1, 2, 5, 33, 70]), min_size=1, max_size=12),
    walks=st.sampled_from([0, 1, 33]),
    length=st.integers(0, 6),
    bias=st.tuples(*[st.sampled_from([1, 1, 0.3, 7, 1e-200, 1e200])] * 2),
    dtypes=st.tuples(*[st.sampled_from(INDEX_DTYPES)] * 3),
    seed=st.integers(-(2**63), 2**64 - 1),
)
def test_any_walk(degrees, walks, length, bias, dtypes, seed):
    rng = np.random.default_rng(seed % 99)
    rows = [rng.integers(0, len(degrees), degree).tolist() for degree in degrees]
    arrays = [part.astype(dtype) for part, dtype in zip((*graph_of(rows), rng.integers(0, len(rows), walks)), dtypes)]
    result = run(NAME, *arrays, length, *bias, seed)
    assert_close(result, reference.random_walk(*arrays, length, *bias, seed))
    assert (result[:, 0] == arrays[2]).all()
    assert all(b in (rows[a] or [a]) for walk in result.tolist() for a, b in zip(walk, walk[1:]))


@eager
def test_only_what_a_walk_passes_is_checked():
    walk = run(NAME, ints([-5, 1, 2, 2, 99]), ints([-1, 2, 77]), ints([1]), 3, 0.5, 2.0, seed=0)
    assert_close(walk, ints([[1, 2, 2, 2]]))


@eager
def test_a_length_and_a_seed_may_be_tensors():
    call = make_call(f"{NAME}-biased").replace(seed=5)
    assert_close(call.replace(walk_length=ints(3), seed=ints([5]), q=np.float32(2)).run(), call.expected())
    assert bits(call.replace(seed=6).run()) != bits(call.run())


@eager
@mistakes(
    ({"start": ints([0, 5])}, ValueError, "start[1] = 5 is out of range for size 5"),
    ({"start": ints([-1]), "walk_length": 0}, ValueError, "start[0] = -1 is negative"),
    ({"start": ints([[0]])}, ValueError, "start must be 1-D"),
    ({"start": ints([3]), "indices": ints([0] * 6 + [5])}, ValueError, "indices[6] = 5 is out of range for size 5"),
    ({"start": ints([3]), "indices": ints([0] * 6 + [2**32])}, ValueError, "indices[6] = 4294967296 is out of"),
    ({"walk_length": -1}, ValueError, "walk_length = -1 is negative"),
    ({"walk_length": None}, TypeError, "walk_length must be an int"),
    ({"walk_length": 2.0}, TypeError, "walk_length must be an int"),
    ({"walk_length": 2**50}, ValueError, f"an output of size [5, {2**50 + 1}]"),
    ({"walk_length": 2**63 - 1}, ValueError, "is too large"),
    ({"p": 0}, ValueError, "p = 0 is not a finite number above 0"),
    ({"p": np.inf}, ValueError, "p = inf is not"),
    ({"q": -1.5}, ValueError, "q = -1.5 is not"),
    ({"q": np.nan}, ValueError, "q = nan is not"),
    ({"q": "2"}, TypeError, "q must be a number"),
    ({"seed": ints([1, 2])}, ValueError, "seed must have one element"),
)
def test_bad_input(changes, kind, words):
    call = make_call(f"{NAME}-biased")
    call.refuses(kind, words, **changes)
    call.check()


@eager
@pytest.mark.large
def test_a_real_graph(real_graph):
    row, col, nodes = real_graph
    indptr = np.r_[0, np.bincount(row, minlength=nodes).cumsum()]
    check(NAME, indptr, col, np.arange(0, nodes, nodes // 150), 10, 0.5, 2.0, 3)


def examples(indptr, indices, start, length, seed):
    """Two walks, and pairs that they did not make at any one step."""
    walks = indptr.random_walk(indices, start, length, 0.1, 3.0, seed)
    return walks, ms.ops.negative_sampling(walks, [7, length], length, seed)


@pytest.mark.any_route
def test_one_graph_serves_every_seed_and_length_and_draws_afresh_without_one():
    graph, compiled = (*graph_of(ROWS[:5] + [[0]]), ints([0, 1])), ms.jit(examples)
    for length, seed in ((6, 1), (40, 2)):
        walks, negatives = to_arrays(compiled(*to_tensors(graph), ms.Tensor(length), ms.Tensor(seed)))
        assert_close(walks, reference.random_walk(*graph, length, 0.1, 3.0, seed))
        assert_close(negatives, reference.negative_sampling(walks, (7, length), length, seed))
    for function in (examples, compiled):
        first, second = (to_arrays(function(*to_tensors(graph), ms.Tensor(40), None)) for _ in range(2))
        assert all(bits(a) != bits(b) for a, b in zip(first, second))
