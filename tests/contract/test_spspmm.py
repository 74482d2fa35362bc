"""Sparse products: their patterns, their limits, and their derivatives with padding."""

import mindspore as ms
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy import inf, nan
from support import (
    DTYPES,
    FLOATS,
    HALVES,
    INDEX_DTYPES,
    array,
    assert_close,
    assert_equal,
    at_any_thread_count,
    bits,
    ints,
    raises,
    reference,
    run,
    to_arrays,
    to_tensors,
)
from support.calls import Call, make_call, mistakes
from support.derivatives import (
    check_gradients,
    check_second_gradients,
    check_slopes,
    cotangent,
    gradients,
)
from support.graphs import Program
from support.inputs import Inputs, random_values

import ms_ops_gnn

NAME = "spspmm_csr"
KEYS = ("indptr_a", "indices_a", "values_a", "indptr_b", "indices_b", "values_b")
eager = pytest.mark.eager


def product(a, b, num_cols, **options):
    return Call(NAME, {**dict(zip(KEYS, (*a, *b))), "num_cols": num_cols, **options})


def matrix(rng, lengths, columns, dtype="float32", index_dtypes=("int64", "int64"), margin=0):
    """Rows drawn from `columns`. The `margin` entries on each side of them hold nothing valid."""
    indices = np.pad(rng.choice(columns, int(np.sum(lengths))), margin, constant_values=-7)
    indptr = np.cumsum([margin, *lengths])
    return indptr.astype(index_dtypes[0]), indices.astype(index_dtypes[1]), random_values(rng, len(indices), dtype)


def dense(indptr, indices, values, num_cols):
    out, inside = np.zeros((len(indptr) - 1, num_cols)), slice(indptr[0], indptr[-1])
    np.add.at(out, (np.repeat(np.arange(len(out)), np.diff(indptr)), indices[inside]), values[inside])
    return out


def test_the_reference_is_the_dense_product():
    rng = np.random.default_rng(0)
    a, b = matrix(rng, [4, 0, 9], 5, margin=1), matrix(rng, [3, 7, 0, 1, 2], 6, margin=2)
    np.testing.assert_allclose(dense(*reference.spspmm_csr(*a, *b, 6), 6), dense(*a, 5) @ dense(*b, 6))


@eager
def test_rows_are_sorted_and_merged_and_a_cancelled_entry_stays():
    a = ints([0, 3, 3, 4]), ints([1, 0, 1, 2]), array([1, -6, 2, 5])
    b = ints([0, 1, 4, 4]), ints([2, 3, 2, 3]), array([1, 10, 2, 20])
    assert_close(run(NAME, *a, *b, 4), (ints([0, 2, 2, 2]), ints([2, 3]), [0, 90]))
    assert_close(run(NAME, *a, *b, ints(4), ints([3])), (ints([0, 2, 2, 2]), ints([2, 3, -1]), [0, 90, 0]))


@eager
@given(st.data())
def test_any_matrices(data):
    rng, dtype = np.random.default_rng(data.draw(st.integers(0, 99))), data.draw(st.sampled_from(DTYPES))
    lengths, index = st.lists(st.integers(0, 5) | st.just(70), min_size=1, max_size=6), st.sampled_from(INDEX_DTYPES)
    rows_a, rows_b, margin = data.draw(lengths), data.draw(lengths), data.draw(st.integers(0, 2))
    num_cols = data.draw(st.sampled_from([1, 5, 200, 4300, 2**31 - 1]))
    a = matrix(rng, rows_a, len(rows_b), dtype, data.draw(st.tuples(index, index)), margin)
    b = matrix(rng, rows_b, rng.integers(0, num_cols, 99), dtype, data.draw(st.tuples(index, index)), margin)
    call = product(a, b, num_cols, size=data.draw(st.sampled_from([None, 600])))
    call.check()
    if dtype == "float32":
        check_slopes(call)


@eager
@pytest.mark.parametrize("num_cols", [10**12, 2**63 - 1])
def test_a_huge_number_of_columns_costs_nothing(num_cols):
    rng, columns = np.random.default_rng(0), ints([0, 5, 2**32 + 5, num_cols // 2, num_cols - 1])
    call = product(matrix(rng, [2, 0, 3], 3), matrix(rng, [4, 1, 5], columns), num_cols)
    call.check()
    check_gradients(call)


@eager
@pytest.mark.large
@pytest.mark.parametrize("num_cols", [200_000, 10**12])
def test_short_and_long_rows_of_a_wide_product(num_cols):
    """Short ones are sorted and long ones marked in a bitmap, and on Ascend each spans many windows."""
    rng, columns = np.random.default_rng(0), np.arange(200_000) * (num_cols // 200_000)
    a, b = matrix(rng, [*rng.integers(0, 9, 900), 600, 0, 40], 9000), matrix(rng, rng.integers(0, 16, 9000), columns)
    a[1][1:400:2], b[1][1::3] = a[1][:400:2], b[1][:-1:3]
    call = product(a, b, num_cols)
    call.check()
    check_slopes(call)
    weights = cotangent(call)
    at_any_thread_count(lambda: (call.run(), gradients(call, weights)), (1, 2, 7))


@eager
@pytest.mark.parametrize("dtype", FLOATS)
def test_special_values_reach_only_their_own_entries(dtype):
    a = ints([0, 2, 3]), ints([0, 1, 0]), array([1, 1, 0], dtype)
    b = ints([0, 4, 7]), ints([0, 1, 2, 3, 0, 1, 3]), array([inf, -inf, nan, 2, -inf, 1, 3], dtype)
    assert_equal(run(NAME, *a, *b, 4)[2], [nan, -inf, nan, 5, nan, nan, nan, 0], dtype)


@eager
@pytest.mark.parametrize("dtype", HALVES)
def test_half_types_round_to_nearest_even(dtype):
    every = np.arange(0, 2**16, 37, np.uint16).view(array([], dtype).dtype)
    a = ints([0, 1, 2]), ints([0, 0]), array([1.5, 0.125], dtype)
    call = product(a, (ints([0, len(every)]), np.arange(len(every)), every), len(every))
    assert_equal(call.run()[2], call.expected()[2], dtype)


@eager
def test_a_long_sum_does_not_stall():
    a, b = (ints([0, 101]), ints([0] * 101), array([2**24] + [1] * 100)), (ints([0, 1]), ints([0]), array([1]))
    assert_equal(run(NAME, *a, *b, 1)[2], [2**24 + 100])
    assert_equal(gradients(product(a, b, 1), array([1]))[1], [2**24 + 100])


def outer_product(length, index_dtype):
    numbers, ones = np.arange(length + 1, dtype=index_dtype), np.ones(length, np.float32)
    return product((numbers, numbers[1:] * 0, ones), (numbers[[0, -1]], numbers[:-1], ones), length)


@eager
@pytest.mark.large
def test_an_oversized_result_is_refused_before_it_is_counted():
    with raises(ValueError, NAME, "indptr_a must be int64", "2500000000 or more entries"):
        outer_product(50_000, "int32").run()
    with raises(ValueError, NAME, "a part of the result of size [1000000000000] needs"):
        outer_product(10**6, "int64").run()


@eager
@pytest.mark.large
@pytest.mark.skipif(ms.get_context("device_target") != "CPU", reason="only the CPU counts in rounds")
def test_a_count_that_takes_two_rounds():
    rows, inner, width = 700, 400, 1000
    a = np.arange(rows + 1) * inner, np.tile(np.arange(inner), rows), np.ones(rows * inner, np.float32)
    # Each row of B misses one column, so that no row of the result is as short as its bound.
    columns = (np.arange(inner)[:, None] + np.arange(width)).ravel() % (width + 1)
    b = np.arange(inner + 1) * width, columns, np.ones(inner * width, np.float32)
    indptr, indices, values = run(NAME, *a, *b, width + 1)
    assert_equal(indptr, np.arange(rows + 1) * (width + 1))
    assert_equal(indices, np.tile(np.arange(width + 1), rows))
    assert_equal(values, np.tile(np.bincount(columns), rows))


@eager
@mistakes(
    ({"indptr_a": ints([0, 2, 1])}, ValueError, "indptr_a[2] = 1 is below the 2 before it"),
    ({"indptr_a": ints([0, 4])}, ValueError, "indptr_a[1] = 4 is past the 3 entries of indices_a"),
    ({"indptr_b": ints([-1, 1, 2])}, ValueError, "indptr_b[0] = -1 is negative"),
    ({"indptr_b": ints([0, 1, 3])}, ValueError, "indptr_b[2] = 3 is past the 2 entries of indices_b"),
    ({"indptr_b": ints([])}, ValueError, "indptr_b is empty"),
    ({"indices_a": ints([0, 1, 2])}, ValueError, "indices_a[2] = 2 is out of range for size 2"),
    ({"indices_a": ints([0, -1, 1])}, ValueError, "indices_a[1] = -1 is negative"),
    ({"indices_b": ints([0, 2**32])}, ValueError, "indices_b[1] = 4294967296 is out of range for size 4"),
    ({"indices_b": ints([-3, 0])}, ValueError, "indices_b[0] = -3 is negative"),
    ({"indices_b": ints([[0, 1]])}, ValueError, "indices_b must be 1-D"),
    ({"num_cols": 0}, ValueError, "indices_b[0] = 3 is out of range for size 0"),
    ({"values_a": array([1, 2])}, ValueError, "values_a must have shape [3], got [2]"),
    ({"values_b": array([[1], [2]])}, ValueError, "values_b must have shape [2], got [2, 1]"),
    ({"indices_a": array([0, 1, 1])}, TypeError, "indices_a must be a Tensor of int32 or int64"),
    ({"num_cols": None}, TypeError, "num_cols must be an int"),
    ({"size": -1}, ValueError, "size = -1 is negative"),
    ({"size": 2}, ValueError, "there are 3 results, more than size = 2"),
)
def test_bad_input(changes, kind, words):
    call = product(
        (ints([0, 2, 3]), ints([0, 1, 1]), array([1, 2, 3])), (ints([0, 1, 2]), ints([3, 0]), array([4, 5])), 4
    )
    call.refuses(kind, words, **changes)


def padded():
    rng = np.random.default_rng(3)
    return product(matrix(rng, [3, 0, 2], 3, margin=1), matrix(rng, [2, 3, 1], 4, margin=1), 4, size=11)


@eager
def test_padding_takes_no_part_in_a_derivative():
    call = padded()
    for key in call.floats:
        call.arguments[key][[0, -1]] = nan
    check_gradients(call)
    check_second_gradients(call)
    weights = cotangent(call)
    poisoned = np.where(call.expected()[1] < 0, np.float32(nan), weights)
    assert bits(gradients(call, poisoned)) == bits(gradients(call, weights))


@pytest.mark.any_route
def test_derivatives_in_a_graph_with_padding():
    program = Program({NAME: padded()}, "method")
    first, second = program.function("values_and_gradients"), program.function("second_gradients")

    @ms.jit
    def both(*arguments):
        return first(*arguments), second(*arguments)

    for _ in range(2):
        outcome, curves = program.run(both)
        program.check_eager_bits(*outcome)
        program.check(*outcome)
        program.check_second_gradients(curves)


def cubed(values, indptr, indices, x):
    square = ms_ops_gnn.spspmm_csr(indptr, indices, values, indptr, indices, values, 5, size=25)
    cube = ms_ops_gnn.spspmm_csr(*square, indptr, indices, values, 5)
    return ms_ops_gnn.spmm_csr(x, *cube)


@eager
def test_a_padded_product_feeds_the_next():
    indptr, indices, values = matrix(np.random.default_rng(0), [2, 0, 4, 1, 3], 5)
    a, x = dense(indptr, indices, values, 5), np.eye(5, dtype=np.float32)
    out, slope = to_arrays(ms.value_and_grad(cubed)(*to_tensors((values, indptr, indices, x))))
    power, ones = np.linalg.matrix_power, np.ones((5, 5))
    expected = sum(power(a.T, n) @ ones @ power(a.T, 2 - n) for n in range(3))
    assert_close((out, slope), (power(a, 3).tolist(), expected[np.repeat(np.arange(5), np.diff(indptr)), indices]))


@eager
@pytest.mark.large
def test_the_square_of_a_real_graph(real_graph):
    row, col, nodes = real_graph
    indptr = np.searchsorted(row, np.arange(nodes + 1))
    b = indptr, col, random_values(np.random.default_rng(0), len(col), "float32")
    product((indptr[:301], *b[1:]), b, nodes).check()


@eager
def test_each_index_result_takes_its_own_dtype():
    call = make_call(NAME, Inputs(index_dtype="int32"))
    for key, expected in (("indptr_a", ["int64", "int32"]), ("indices_b", ["int32", "int64"])):
        result = call.replace(**{key: call.arguments[key].astype(np.int64)}).run()
        assert [part.dtype.name for part in result[:2]] == expected
