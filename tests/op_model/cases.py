"""The parts of the op model that no shipped op uses, on one that uses them all.

`make test-op-model` adds overlay/ to a copy of the tree, builds that and runs this there. The file's name keeps it out
of other runs.
"""

import os

import mindspore as ms
import numpy as np
import pytest
from support import array, assert_close, ints, raises, to_arrays, to_tensors

import ms_ops_gnn
from ms_ops_gnn._dispatch import _routing

X, MASK = array([1, 5, 2, 3, -1, 2]), np.array([1, 1, 0, 1, 1, 1], bool)


@pytest.fixture(params=["eager", "jit"])
def mode(request):
    return ms.jit if request.param == "jit" else lambda function: function


def expected(limit, shape, x=X, mask=MASK):
    positions = np.flatnonzero(mask & (x < limit))
    return positions, x[positions], x.reshape(shape)


@pytest.mark.parametrize("shape", [(6,), (1, 2, 3)])
def test_a_tuple_a_mask_and_results_of_any_length(mode, shape):
    @mode
    def function(x, mask):
        return x.pick(mask, 2.5, shape)

    for mask in (MASK, np.zeros(6, bool), np.ones(6, bool)):
        assert_close(to_arrays(function(*to_tensors((X, mask)))), expected(2.5, shape, mask=mask))


def test_an_empty_tuple(mode):
    result = mode(ms_ops_gnn.pick)(*to_tensors((X[:1], MASK[:1])), 2.5, ())
    assert_close(to_arrays(result), (ints([0]), [1], 1))


def check_open_numbers():
    @ms.jit
    def function(x, mask, limit, rows):
        return ms_ops_gnn.pick(x, mask, limit, (rows, 1, 6 // rows))

    for limit, rows in ((2.5, 2), (9.0, 3)):
        result = function(*to_tensors((X, MASK)), ms.mutable(limit), ms.mutable(rows))
        assert_close(to_arrays(result), expected(limit, (rows, 1, -1)))
    return function


def test_a_float_and_a_tuples_ints_may_be_open_until_the_graph_runs():
    function = check_open_numbers()
    with raises((ValueError, RuntimeError), "pick", "limit must be above 0"):
        function(*to_tensors((X, MASK)), ms.mutable(0.0), ms.mutable(2))[0].asnumpy()


@pytest.mark.skipif(os.environ.get("MS_OPS_GNN_TEST_DEVICE") == "Ascend", reason="the twin is written for the CPU")
@pytest.mark.filterwarnings("ignore:ms_ops_gnn is taking its slow route")
def test_open_numbers_on_the_py_method_route(monkeypatch):
    monkeypatch.setattr(_routing, "_FORCED", "py_method")
    check_open_numbers()


def test_a_tuple_of_open_length_is_refused():
    with raises(ValueError, "pick", "shape must have a constant length"):
        ms.jit(ms_ops_gnn.pick)(*to_tensors((X, MASK)), 2.5, ms.mutable((2, 3), dynamic_len=True))


@pytest.mark.legacy_kernels("ZerosLike")
@pytest.mark.parametrize(("second", "third"), [(True, False), (False, True), (True, True)])
def test_a_gradient_on_a_later_result(mode, second, third):
    def loss(x, mask):
        _, picked, reshaped = ms_ops_gnn.pick(x, mask, 2.5, (2, 3))
        return ((picked * picked).sum() if second else 0) + ((reshaped * 7).sum() if third else 0)

    gradient = mode(ms.grad(loss))(*to_tensors((X, MASK)))
    assert_close(to_arrays(gradient), second * 2 * X * (MASK & (X < 2.5)) + third * 7.0)


def test_a_second_derivative_through_a_later_result():
    def cubes(x):
        picked = ms_ops_gnn.pick(x, ms.Tensor(MASK), 2.5, (6,))[1]
        return (picked * picked * picked).sum()

    curvature = ms.grad(lambda x: ms.grad(cubes)(x).sum())(ms.Tensor(X))
    assert_close(to_arrays(curvature), 6 * X * (MASK & (X < 2.5)))


@pytest.mark.parametrize(
    ("arguments", "kind", "words"),
    [
        ((X, X, 1.0, (6,)), TypeError, "mask must be a Tensor of bool, got float32"),
        ((X, MASK, 0.0, (6,)), ValueError, "limit must be above 0"),
        ((X, MASK, 1.0, (4, 2)), ValueError, "x does not fill shape [4, 2]"),
        ((X.astype("float16"), MASK, 1.0, (6,)), TypeError, "must declare each float result differentiable"),
    ],
)
def test_bad_input(mode, arguments, kind, words):
    with raises(kind, "pick", words):
        mode(ms_ops_gnn.pick)(*to_tensors(arguments[:2]), *arguments[2:])


@pytest.mark.parametrize(("shape", "words"), [(6, "a tuple of ints, got int"), ((6.0,), "an int, got float")])
def test_not_a_tuple_of_ints(shape, words):
    with raises(TypeError, "pick", f"shape must be {words}"):
        ms_ops_gnn.pick(*to_tensors((X, MASK)), 1.0, shape)
