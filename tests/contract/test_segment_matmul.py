"""segment_matmul: literal cases, errors, and its three products against NumPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FLOATS, HALVES, INDEX_DTYPES, array, assert_close, assert_equal, ints, run
from support.calls import Call, mistakes
from support.derivatives import gradients
from support.inputs import random_values

pytestmark = pytest.mark.eager

NAN, INF = np.nan, np.inf


def call_of(x, indptr, weight):
    return Call("segment_matmul", {"x": x, "indptr": indptr, "weight": weight})


def check_with_gradients(rng, indptr, rows, depth, width, dtype):
    shapes = (rows, depth), (len(indptr) - 1, depth, width), (rows, width)
    x, weight, dout = (random_values(rng, shape, dtype) for shape in shapes)
    for outside in (slice(indptr[0]), slice(indptr[-1], None)):
        x[outside] = dout[outside] = NAN
    call = call_of(x, indptr, weight)
    call.check()
    x, weight, wide = (value.astype(np.float64) for value in (x, weight, dout))
    x_grad, weight_grad = np.zeros(x.shape), np.zeros(weight.shape)
    for i, part in enumerate(map(slice, indptr, indptr[1:])):
        x_grad[part], weight_grad[i] = wide[part] @ weight[i].T, x[part].T @ wide[part]
    assert_close(gradients(call, dout), (x_grad, weight_grad), dtype)


def test_an_empty_segment_and_rows_outside_take_no_part():
    x = array([[NAN, INF], [1, 2], [3, 4], [5, 6], [INF, NAN]])
    weight = array([[[1, 0, 2], [0, 1, 3]], [[NAN] * 3] * 2, [[1, 1, 1], [-1, 0, 1]]])
    call = call_of(x, ints([1, 3, 3, 4]), weight)
    assert_equal(call.run(), [[0, 0, 0], [1, 2, 8], [3, 4, 18], [-1, 5, 11], [0, 0, 0]])
    x_grad, weight_grad = gradients(call, array([[NAN] * 3, [1, 0, 0], [0, 1, 1], [1, 2, 3], [INF] * 3]))
    assert_equal(x_grad, [[0, 0], [1, 0], [2, 4], [6, 2], [0, 0]])
    assert_equal(weight_grad, [[[1, 3, 3], [2, 4, 4]], [[0] * 3] * 2, [[5, 10, 15], [6, 12, 18]]])


def test_a_nan_or_an_infinity_stays_in_its_own_row_or_column():
    x, weight = array([[1, NAN], [1, 2], [3, 4]]), array([[[1, 1], [1, 1]], [[INF, 1], [1, 1]]])
    assert_equal(run("segment_matmul", x, ints([0, 2, 3]), weight), [[NAN, NAN], [3, 3], [INF, 7]])


@pytest.mark.parametrize("dtype", HALVES)
def test_half_types_round_once(dtype):
    """A running sum of ones would stop at 2048 in float16, and at 256 in bfloat16."""
    ones = array(np.ones((4096, 1)), dtype)
    assert_equal(run("segment_matmul", ones.T.copy(), ints([0, 1]), ones[None]), [[4096]], dtype)
    assert_equal(gradients(call_of(ones, ints([0, 4096]), ones[:1, None]), ones)[1], [[[4096]]], dtype)


@given(
    st.integers(0, 2**32).map(np.random.default_rng),
    st.sampled_from([9, 60, 1, 150]),
    st.integers(1, 6),
    st.lists(st.sampled_from([3, 1, 8, 17, 40, 70]), min_size=2, max_size=2),
    st.sampled_from(FLOATS),
    st.sampled_from(INDEX_DTYPES),
)
def test_any_problem(rng, rows, segments, sides, dtype, index_dtype):
    indptr = np.sort(rng.integers(0, rows + 1, segments + 1)).astype(index_dtype)
    check_with_gradients(rng, indptr, rows, *sides, dtype)


@pytest.mark.large
@pytest.mark.parametrize(
    ("lengths", "depth", "width"),
    [([300_000], 5, 3), ([0, 1, 0, 2] * 2000, 9, 8), ([3, 1500, 0, 700], 150, 260)],
    ids=["one_huge", "many_tiny", "wide"],
)
def test_extreme_shapes(lengths, depth, width):
    indptr = np.cumsum([2, *lengths])
    check_with_gradients(np.random.default_rng(0), indptr, indptr[-1] + 3, depth, width, "float32")


@mistakes(
    ({"indptr": ints([0, 2, 4])}, ValueError, "indptr[2] = 4 is past the 3 rows of x"),
    ({"indptr": ints([0, 2, 1])}, ValueError, "indptr[2] = 1 is below the 2 before it"),
    ({"indptr": ints([-1, 2, 3])}, ValueError, "indptr[0] = -1 is negative"),
    ({"indptr": ints([])}, ValueError, "indptr is empty"),
    ({"indptr": ints([0, 3])}, ValueError, "weight must have shape [1, 4, 5], got [2, 4, 5]"),
    ({"x": array(np.ones((3, 5)))}, ValueError, "weight must have shape [2, 5, 5], got [2, 4, 5]"),
    ({"x": array(np.ones(3))}, ValueError, "x must be 2-D, got shape [3]"),
    ({"weight": array(np.ones((4, 5)))}, ValueError, "weight must be 3-D, got shape [4, 5]"),
    ({"x": ints(np.ones((3, 4)))}, TypeError, "x must be a Tensor of float32"),
    ({"weight": array(np.ones((2, 4, 5)), "float16")}, TypeError, "weight must be a Tensor of float32, like x"),
)
def test_errors(changes, kind, words):
    call = call_of(array(np.ones((3, 4))), ints([0, 2, 3]), array(np.ones((2, 4, 5))))
    call.refuses(kind, words, **changes)
