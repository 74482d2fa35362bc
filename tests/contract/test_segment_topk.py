"""Each segment's best, in the order that the contract fixes, by every path of the kernels."""

import mindspore as ms
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy import inf, nan
from support import (
    DTYPES,
    FLOATS,
    INDEX_DTYPES,
    INTEGERS,
    array,
    assert_close,
    at_any_thread_count,
    check,
    ints,
    run,
    to_arrays,
)
from support.calls import Call, mistakes
from support.inputs import random_values

import ms_ops_gnn

NAME = "segment_topk_csr"
eager = pytest.mark.eager
SRC, INDPTR = array([3, 1, 2, 4, 4, 0]), ints([0, 2, 2, 6])


def listed(*args, **kwargs):
    return [part.tolist() for part in run(NAME, *args, **kwargs)]


@eager
def test_literal_results():
    assert listed(SRC, INDPTR, 3) == [[0, 2, 2, 5], [0, 1, 3, 4, 2]]
    assert listed(SRC, INDPTR, 1, largest=False, size=3) == [[0, 1, 1, 2], [1, 5, -1]]
    assert listed(SRC, INDPTR, ints([0, 7, 2])) == [[0, 0, 0, 2], [3, 4]]
    assert listed(SRC, ints([1, 3]), 2**63 - 1) == [[0, 2], [2, 1]]
    for one in (ints(1), ints([1]), np.int64(1)):
        assert listed(SRC, INDPTR, one) == [[0, 1, 1, 2], [0, 3]]


@eager
@pytest.mark.parametrize("dtype", FLOATS)
def test_nan_is_above_all_and_zeros_tie(dtype):
    src = array([-0.0, -nan, inf, 0.0, -inf, nan, -0.0, -1], dtype)
    assert listed(src, ints([0, 8]), 8)[1] == [1, 5, 2, 0, 3, 6, 7, 4]
    assert listed(src, ints([0, 8]), 8, largest=False)[1] == [4, 7, 0, 3, 6, 2, 1, 5]


@eager
@pytest.mark.parametrize("dtype", INTEGERS)
def test_no_integer_is_a_sentinel(dtype):
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    src = np.array([low, high - 1, high, low + 1, low], dtype)
    assert listed(src, ints([0, 5]), 5)[1] == [2, 1, 3, 0, 4]
    for value in (low, high):
        for largest in (False, True):
            assert listed(np.full(99, value, dtype), ints([0, 99]), 3, largest)[1] == [0, 1, 2]


@eager
@given(st.data())
def test_any_segments(data):
    rng, dtype = np.random.default_rng(data.draw(st.integers(0, 99))), data.draw(st.sampled_from(DTYPES))
    lengths = data.draw(st.lists(st.integers(0, 9) | st.sampled_from([63, 64, 65, 200, 1100]), min_size=1, max_size=6))
    pool = random_values(rng, data.draw(st.sampled_from([1, 7, 999])), dtype)
    if dtype in FLOATS and len(pool) > 1:
        pool[:6] = array([nan, -nan, inf, -inf, 0.0, -0.0], dtype)
    indptr = np.cumsum(lengths).astype(data.draw(st.sampled_from(INDEX_DTYPES)))
    k = data.draw(st.sampled_from([0, 1, 5, 40, 150, 2000, rng.integers(0, 90, len(lengths) - 1)]))
    size = data.draw(st.sampled_from([None, sum(lengths)]))
    check(NAME, rng.choice(pool, indptr[-1] + 2), indptr, k, data.draw(st.booleans()), size)


@eager
@pytest.mark.large
@pytest.mark.skipif(ms.get_context("device_target") != "CPU", reason="only the CPU has threads")
@pytest.mark.parametrize("dtype", ["float32", "int64"])
def test_segments_that_threads_share(dtype):
    rng, indptr = np.random.default_rng(0), ints([3, 10, 70_001, 70_001, 70_500, 110_000])
    tied = rng.choice(random_values(rng, 999, dtype), 110_005)
    for src in (tied, np.sort(tied)):
        for k in (1, 300, 30_000, 10**6):
            call = Call(NAME, {"src": src, "indptr": indptr, "k": k})
            assert_close(at_any_thread_count(call.run, (1, 2, 5)), call.expected())


@eager
@mistakes(
    ({"k": -1}, ValueError, "k = -1 is negative"),
    ({"k": ints([1, -2, 1])}, ValueError, "k[1] = -2 is negative"),
    ({"k": ints(-2)}, ValueError, "k[0] = -2 is negative"),
    ({"k": ints([1, 2])}, ValueError, "k must have shape [3], got [2]"),
    ({"k": ints([[1]])}, ValueError, "k must be 0-D or 1-D"),
    ({"k": array([1, 2, 3])}, TypeError, "k must be a Tensor of int32 or int64, got float32"),
    ({"k": 0.5}, TypeError, "k must be an int or an integer Tensor, got 0.5"),
    ({"k": None}, TypeError, "k must be an int or an integer Tensor, got None"),
    ({"largest": "yes"}, TypeError, "largest must be a bool"),
    ({"src": SRC.reshape(6, 1)}, ValueError, "src must be 1-D"),
    ({"indptr": ints([])}, ValueError, "indptr is empty"),
    ({"indptr": ints([0, 7])}, ValueError, "indptr[1] = 7 is past the 6 rows of src"),
    ({"size": 3}, ValueError, "there are 4 results, more than size = 3"),
)
def test_bad_input(changes, kind, words):
    Call(NAME, {"src": SRC, "indptr": INDPTR, "k": 2}).refuses(kind, words, **changes)


def pooled(src, indptr, k):
    offsets, positions = src.segment_topk_csr(indptr, k, size=6)
    best = ms_ops_gnn.gather_rows(src, positions, ignore_negative=True)
    return ms_ops_gnn.segment_sum_csr(best, offsets), ms.ops.segment_topk_csr(src, indptr, k, False)[1]


@pytest.mark.any_route
def test_one_graph_follows_k_and_passes_the_gradient_to_the_chosen():
    step = ms.jit(ms.value_and_grad(pooled, has_aux=True))
    for k, sums, smallest, gradient in (
        ([1, 1, 3], [3, 0, 10], [1, 5, 2, 3], [1, 0, 1, 1, 1, 0]),
        ([2, 0, 1], [4, 0, 4], [1, 0, 5], [1, 1, 0, 1, 0, 0]),
    ):
        actual = to_arrays(step(ms.Tensor(SRC), ms.Tensor(INDPTR), ms.Tensor(k)))
        assert_close(actual, ((sums, ints(smallest)), gradient))
