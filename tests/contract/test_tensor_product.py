"""What the one call in the catalogue leaves out: other paths, long sums, padding that is not finite, and misfits."""

import itertools

import mindspore as ms
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ops.tensor_product import PATHS, each_path, widths_of
from support import FLOATS, array, assert_close, at_any_thread_count, bits, to_arrays, to_tensors
from support.calls import Call, make_call, mistakes
from support.derivatives import as_function, cotangent, directions, gradients
from support.inputs import Inputs

from ms_ops_gnn._dispatch._routing import is_native
from ms_ops_gnn._generated import primitives

pytestmark = pytest.mark.eager


def call_of(paths, inputs, spare=0):
    x_width, y_width, weights, _, count = widths_of(paths)
    rng = np.random.default_rng(count)
    arguments = {
        "x": inputs.values(1, inputs.cols, x_width + spare),
        "y": inputs.values(2, inputs.edges, y_width + spare),
        "weight": inputs.values(3, inputs.edges, weights),
        "row": inputs.padded_row,
        "col": inputs.col,
        "paths": tuple(paths),
        "coefficients": array(rng.uniform(-1, 1, count) * (rng.random(count) < 0.6)),
    }
    return Call("tensor_product_coo", {**arguments, "dim_size": inputs.rows, "ignore_negative": True})


def exact_gradients(call, grad):
    x, y, weight, row, col, paths, coefficients, *_ = call.arguments.values()
    x, y, weight, grad = (value.astype(np.float64) for value in (x, y, weight, grad))
    by_x, by_y, by_weight = np.zeros_like(x), np.zeros_like(y), np.zeros_like(weight)
    (kept,) = np.nonzero((row >= 0) & (col >= 0))
    for (of_x, of_y, of_weight, of_out), c in each_path(paths, coefficients):
        scale, by_edge = weight[kept, of_weight, None], y[kept, of_y]
        sent = x[col[kept], of_x].reshape(*scale.shape[:2], c.shape[0])
        received = grad[row[kept], of_out].reshape(*scale.shape[:2], c.shape[2])
        pulled = received @ np.einsum("ijk,ej->eki", c, by_edge)
        np.add.at(by_x[:, of_x], col[kept], (scale * pulled).reshape(len(kept), of_x.stop - of_x.start))
        by_y[kept, of_y] += np.einsum("ijk,eik->ej", c, (scale * sent).swapaxes(1, 2) @ received)
        by_weight[kept, of_weight] = (pulled * sent).sum(-1)
    return by_x, by_y, by_weight


def check(call):
    call.check()
    grad = cotangent(call)
    assert_close(gradients(call, grad), exact_gradients(call, grad), call.dtype)


STARTS, DIMS = st.sampled_from([0, 0, 1, 48]), st.sampled_from([1, 2, 3, 5, 7, 9, 16])
ANY_PATHS = st.lists(st.tuples(STARTS, DIMS, STARTS, DIMS, STARTS, DIMS, st.integers(1, 130)), min_size=1, max_size=3)


@pytest.mark.sweep
@settings(max_examples=40, deadline=None, derandomize=True)
@given(ANY_PATHS, st.sampled_from(FLOATS), st.lists(st.integers(0, 50), min_size=1, max_size=3), st.integers(0, 1))
def test_any_paths(paths, dtype, degrees, spare):
    check(call_of(paths, Inputs(dtype, degrees=degrees), spare))


@pytest.mark.sweep
@pytest.mark.parametrize("dtype", FLOATS)
def test_every_degree_with_channels_that_fill_vectors_of_each_count(dtype):
    paths = [(0, dim, 1, dim, 0, dim, 64 + 32 + 16 + 3) for dim in (1, 3, 5, 7)]
    check(call_of([*paths, (2, 32, 0, 32, 5, 32, 3)], Inputs(dtype, degrees=(3, 0, 5))))


@pytest.mark.large
def test_threads_change_no_bit_where_edges_repeat():
    inputs = Inputs(degrees=(900, 0, *range(70)), cols=11)
    call = call_of([(0, 3, 0, 3, 0, 5, 40), (0, 3, 3, 1, 200, 3, 40), (7, 1, 0, 9, 0, 1, 64)], inputs)
    grad = cotangent(call)
    out, grads = at_any_thread_count(lambda: (call.run(), gradients(call, grad)), (1, 2, 5))
    assert_close((out, grads), (call.expected(), exact_gradients(call, grad)))


@pytest.mark.large
def test_a_long_sum_keeps_its_precision():
    call = call_of([(0, 1, 0, 1, 0, 1, 1)], Inputs(degrees=(300_000,), cols=1))
    tenths = {key: np.full_like(call.arguments[key], 0.1) for key in call.floats}
    call = call.replace(**tenths, coefficients=array([1]))
    call.check()
    assert_close(gradients(call, array([[1]])), exact_gradients(call, array([[1]])))


def test_padding_and_columns_that_no_path_reads_may_hold_anything():
    call = make_call("tensor_product_coo")
    x, y, weight, row, col = (call.arguments[key].copy() for key in ("x", "y", "weight", "row", "col"))
    x[:, 2], y[row < 0], weight[row < 0], col[row < 0] = np.nan, np.inf, np.nan, 2**40
    poisoned, grad = call.replace(x=x, y=y, weight=weight, col=col), cotangent(call)
    assert bits(poisoned.run()) == bits(call.run())
    assert bits(gradients(poisoned, np.where(np.arange(6) == 3, np.nan, grad))) == bits(gradients(call, grad))


def test_an_infinite_weight_stays_in_its_path():
    call = call_of([(0, 1, 0, 1, 0, 1, 3), (3, 1, 1, 1, 3, 1, 3)], Inputs(degrees=(1,))).replace(
        coefficients=array([1, 1])
    )
    call.arguments["weight"][:, 3] = np.inf
    call.check()
    by_y = gradients(call, np.ones((1, 6), np.float32))[1]
    assert np.isfinite(by_y[0, 0]) and np.isinf(by_y[0, 1])


def test_a_result_does_not_depend_on_which_others_are_chosen():
    if not is_native("tensor_product", "tensor_product_coo"):
        pytest.skip("only a kernel returns gradients")
    call = call_of([(0, 3, 0, 3, 0, 5, 70), (1, 1, 1, 2, 3, 1, 5)], Inputs(degrees=(40, 0, 3)))
    x, y, weight, row, col, paths, coefficients, *rest = call.arguments.values()
    given = to_tensors((x, y, weight, cotangent(call), row, col, coefficients, sum(paths, ()), *rest))
    whole = to_arrays(primitives.tensor_product(*given, True, True, True, True, "test"))
    for flags in itertools.product((False, True), repeat=4):
        expected = tuple(part if flag else np.zeros(0, np.float32) for flag, part in zip(flags, whole))
        assert bits(to_arrays(primitives.tensor_product(*given, *flags, "test"))) == bits(expected)


def test_the_third_derivative():
    """By x, y and weight in turn, along three directions, it is the product of those."""
    call = make_call("tensor_product_coo")
    function, along, grad = as_function(call), directions(call), cotangent(call)

    def slope(inner, position):
        return lambda *floats: (ms.grad(inner, position)(*floats) * ms.Tensor(along[position])).sum()

    second = slope(slope(lambda *floats: (function(*floats) * ms.Tensor(grad)).sum(), 0), 1)
    third = ms.grad(second, 2)(*(ms.Tensor(call.arguments[key]) for key in call.floats))
    assert_close(third.asnumpy(), exact_gradients(call.replace(x=along[0], y=along[1]), grad)[2])


def test_the_defaults_and_paths_in_lists():
    call = make_call("tensor_product_coo")
    del call.arguments["dim_size"], call.arguments["ignore_negative"]
    call.refuses(ValueError, "row[1]", "is negative", "call ms_ops_gnn.tensor_product_coo with ignore_negative=True")
    call.replace(row=Inputs().row, paths=[list(np.int32(path)) for path in PATHS]).check()


def second_path(*fields):
    return {"paths": (PATHS[0], fields, PATHS[2])}


@mistakes(
    (
        second_path(4, 3, 1, 1, 0, 3, 1),
        ValueError,
        "paths[1] = [4, 3, 1, 1, 0, 3, 1] needs 7 columns of x, which has 6",
    ),
    (
        second_path(3, 3, 3, 1, 0, 3, 1),
        ValueError,
        "paths[1] = [3, 3, 3, 1, 0, 3, 1] needs 4 columns of y, which has 3",
    ),
    (second_path(0, 1, 1, 1, 0, 3, 4), ValueError, "paths[1] = [0, 1, 1, 1, 0, 3, 4] needs 5 columns of weight"),
    (second_path(3, 3, 0, 3, 0, 3, 1), ValueError, "paths[1] = [3, 3, 0, 3, 0, 3, 1] needs 36 coefficients"),
    (second_path(3, 3, 1, 1, -1, 3, 1), ValueError, "paths[1] = [3, 3, 1, 1, -1, 3, 1] starts at a negative column"),
    (second_path(3, 3, 1, 1, 0, 33, 1), ValueError, "paths[1] = [3, 3, 1, 1, 0, 33, 1] must have I, J and K from 1 to"),
    (second_path(3, 3, 1, 1, 0, 3, 0), ValueError, "paths[1] = [3, 3, 1, 1, 0, 3, 0] must have at least one channel"),
    (second_path(3, 3, 1, 1, 2**62, 3, 1), ValueError, "3, 1] is too large"),
    (second_path(3, 3, 1, 1, 0, 3), ValueError, "paths[1] must be the 7 ints"),
    (second_path(3, 3, 1, 1, 0, 3, 1.0), TypeError, "paths[1] must be the 7 ints (a, I, b, J, o, K, U)"),
    ({"paths": PATHS[0]}, TypeError, "paths[0] must be the 7 ints"),
    ({"paths": None}, TypeError, "paths must be a tuple"),
    ({"paths": ()}, ValueError, "paths must hold at least one"),
    ({"paths": PATHS[:2]}, ValueError, "weight must have shape [7, 2], got [7, 4]"),
    ({"coefficients": np.zeros(21, np.float32)}, ValueError, "coefficients must have shape [20], got [21]"),
    ({"y": np.zeros((6, 3), np.float32)}, ValueError, "y must have shape [7, 3], got [6, 3]"),
    ({"col": np.full(7, 4)}, ValueError, "col[0] = 4 is out of range for size 4"),
)
def test_mistakes(changes, kind, words):
    make_call("tensor_product_coo").refuses(kind, words, **changes)
