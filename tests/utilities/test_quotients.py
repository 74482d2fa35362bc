"""`op="div"` of sddmm_csr and sddmm_coo, which is composed of other operators."""

import mindspore as ms
import numpy as np
import pytest
from support import FLOATS, array, assert_close, assert_equal, ints, raises, run, to_arrays, to_tensors

import ms_ops_gnn as gnn

# The last edge is padding. No edge reads the last row of either, which holds what would spoil a gradient.
A, B = array([[49, -3], [1, 5], [np.inf, np.nan]]), array([[49, 7], [-2, 0.25], [0, np.nan]])
ROW, COL, INDPTR = ints([0, 0, 1, -1]), ints([0, 1, 1, 2]), ints([0, 2, 3, 3])


def both(a, b, row, col, indptr):
    return gnn.sddmm_coo(a, b, row, col, "div", True), gnn.sddmm_csr(a, b, indptr, col, "div")


@pytest.mark.parametrize("dtype", FLOATS)
def test_each_quotient_is_rounded_once_and_padding_gives_zero(dtype):
    expected = np.r_[A[ROW[:3]].astype(float) / B[COL[:3]], [[0, 0]]]
    for out in to_arrays(both(*to_tensors((array(A, dtype), array(B, dtype), ROW, COL, INDPTR)))):
        assert_equal(out, expected, dtype)


def test_zeros_and_huge_divisors():
    a, b = array([[1, -1, 0, 3e38, 2, 1, np.nan]]), array([[0, 0, 0, 3e38, np.inf, -0.0, 0]])
    with np.errstate(all="ignore"):
        assert_equal(run("sddmm_coo", a, b, ints([0]), ints([0]), "div"), a / b)
        assert_equal(run("sddmm_csr", a, b, ints([0, 1]), ints([0]), "div"), a / b)


def total(a, b, row, col, indptr):
    listed, compressed = both(a, b, row, col, indptr)
    return (listed + compressed).sum()


def slope_for_b(a, b, row, col, indptr):
    return ms.grad(total, 1)(a, b, row, col, indptr).sum()


def test_first_and_second_derivatives():
    a, b, to_a, to_b = A[ROW[:3]], B[COL[:3]], 2 * np.eye(3)[ROW[:3]].T, 2 * np.eye(3)[COL[:3]].T
    expected = to_a @ (1 / b), to_b @ (-a / b**2), to_a @ (-1 / b**2), to_b @ (2 * a / b**3)
    given = to_tensors((A, B, ROW, COL, INDPTR))
    assert_close(to_arrays(ms.grad(total, (0, 1))(*given) + ms.grad(slope_for_b, (0, 1))(*given)), expected)
    assert_close(to_arrays(ms.grad(ms.jit(total), (0, 1))(*given)), expected[:2])


def test_no_edges():
    gradients = to_arrays(ms.grad(total, (0, 1))(*to_tensors((A, B, ROW[:0], COL[:0], INDPTR * 0))))
    assert_close(gradients, (np.zeros(A.shape), np.zeros(B.shape)))


def test_bad_input():
    with raises(ValueError, "sddmm_coo", "row[3] = -1"):
        run("sddmm_coo", A, B, ROW, COL, "div")
    with raises(TypeError, "sddmm_csr", "b must be a Tensor of float32"):
        run("sddmm_csr", A, array(B, "float16"), INDPTR, COL, "div")
    with raises(ValueError, "sddmm_csr", "indices[1] = 1"):
        run("sddmm_csr", A, B[:1], INDPTR, COL, "div")
