"""The helpers of _stock.py, whose spelling depends on the device."""

import mindspore as ms
import numpy as np
import pytest
from support import array, assert_close, ints, to_arrays, to_tensors

from ms_ops_gnn._tensors import _stock


def every_helper(x, positions, bias):
    rows = x.shape[0]
    return (
        _stock.zeros_like(x),
        _stock.ones_like(x),
        _stock.full(x.shape, 2.5, x.dtype),
        _stock.arange(1, rows, ms.int32),
        _stock.arange(rows, rows),
        _stock.narrow(x, 1, rows - 1),
        _stock.narrow(positions, 1, 2),
        _stock.narrow(positions, 3, 0),
        _stock.cat(x, x * 2),
        _stock.cat(positions, positions),
        _stock.take(x, positions),
        _stock.add_bias(x, bias),
        _stock.rsqrt(x),
    )


def with_open_rows(function):
    shapes = {"x": ms.Tensor(shape=[None, 2], dtype=ms.float32), "positions": ms.Tensor(shape=[None], dtype=ms.int64)}
    return ms.enable_dynamic(**shapes)(ms.jit(function))


@pytest.mark.legacy_kernels("TensorMove")  # A graph copies a result that is a view of its input.
@pytest.mark.parametrize("mode", [lambda function: function, ms.jit, with_open_rows], ids=["eager", "jit", "dynamic"])
def test_values(mode):
    function = mode(every_helper)
    for rows in (2, 5):
        x, positions, bias = array(np.arange(1, 2 * rows + 1).reshape(rows, 2)), ints([1, 0, 1]), array([10, 20])
        fills = tuple(np.full_like(x, value) for value in (0, 1, 2.5))
        counts = np.arange(1, rows, dtype=np.int32), ints([])
        parts = x[1:], positions[1:], positions[3:]
        expected = (
            *fills,
            *counts,
            *parts,
            np.r_[x, x * 2],
            np.r_[positions, positions],
            x[positions],
            x + bias,
            x**-0.5,
        )
        assert_close(to_arrays(function(*to_tensors((x, positions, bias)))), expected)


@pytest.mark.parametrize("mode", [lambda function: function, ms.jit], ids=["eager", "jit"])
def test_second_derivatives(mode):
    def loss(x, positions, bias):
        out = _stock.rsqrt(_stock.add_bias(_stock.take(_stock.narrow(_stock.cat(x, x), 4, 2), positions), bias))
        return out.sum()

    def slope(x, positions, bias):
        return ms.grad(loss)(x, positions, bias).sum()

    x, positions, bias = array([[9, 9], [1, 2], [3, 4]]), ints([1, 0, 1]), array([1, 2])
    actual = mode(ms.grad(slope))(*to_tensors((x, positions, bias)))
    assert_close(to_arrays(actual), 0.75 * (x + bias) ** -2.5 * [[0], [1], [2]])
