"""First and second derivatives for every float input."""

import mindspore as ms
import numpy as np
import pytest
from numpy import inf, nan
from support import FLOATS, array, assert_close, assert_equal, bits, ints, run, to_arrays, to_tensors
from support.calls import DIFFERENTIABLE, Call, is_gather, make_call
from support.derivatives import (
    as_function,
    assert_gradients_close,
    check_gradients,
    check_second_gradients,
    check_slopes,
    cotangent,
    directions,
    expected_gradients,
    gradients,
    second_gradients,
)
from support.inputs import EMPTY, Inputs
from support.layouts import LAYOUTS, STATISTIC_LAYOUTS, WIDTHS, columns, one_segment

pytestmark = pytest.mark.eager

FUSED = [label for label, recipe in DIFFERENTIABLE.items() if "indices" in recipe]


@pytest.mark.parametrize("label", DIFFERENTIABLE)
def test_first_derivative(label):
    check_gradients(make_call(label, Inputs(width=2)))


@pytest.mark.parametrize("label", DIFFERENTIABLE)
def test_second_derivative(label):
    check_second_gradients(make_call(label, Inputs(index_dtype="int32", width=2)))


@pytest.mark.sweep
@pytest.mark.parametrize("label", DIFFERENTIABLE)
def test_first_derivative_in_the_other_float_types(label):
    for dtype in FLOATS[1:]:
        call = make_call(label, Inputs(dtype, width=1))
        weights = cotangent(call)
        assert_gradients_close(call, gradients(call, weights), expected_gradients(call, weights))


@pytest.mark.sweep
@pytest.mark.parametrize("label", DIFFERENTIABLE)
def test_first_derivative_of_wide_rows(label):
    check_slopes(make_call(label, Inputs(degrees=(20, 0, 3), width=83)))


@pytest.mark.parametrize("label", DIFFERENTIABLE)
def test_derivatives_with_an_empty_side(label):
    for sizes in EMPTY.values():
        call = make_call(label, Inputs(**{"width": 1, "cols": 1} | sizes))
        check_gradients(call)
        check_second_gradients(call)


@pytest.mark.parametrize("label", [label for label, recipe in DIFFERENTIABLE.items() if "indptr" in recipe])
def test_rows_outside_indptr_get_no_gradient(label):
    inputs = Inputs(width=1)
    inputs.indptr = np.clip(inputs.indptr, 1, inputs.edges - 2)
    inputs.col[[0, -1]] = -5, 2**40
    call = make_call(label, inputs)
    for key in {"weight", "edge_scale"} & set(call.floats) or {"src"} & set(call.floats):
        if not is_gather(label) and len(call.arguments[key]) == inputs.edges:
            call.arguments[key][[0, -1]] = nan
    check_gradients(call)


# kind, values, start, gradient of the results' sum weighted by 1, 2, 3..., gradient for start
LITERAL = [
    ("sum", [1, 2], 5, [1, 1], 1),
    ("mean", [1, 2], 5, [0.5, 0.5], 0.5),
    ("mean", [], 5, [], 1),
    ("mul", [0, 2, 3], None, [6, 0, 0], None),
    ("mul", [2, 3, 0], 5, [0, 0, 30], 0),
    ("mul", [0, 2, 0], None, [0, 0, 0], None),
    ("mul", [2, 3], 0, [0, 0], 6),
    ("mul", [0], None, [1], None),
    ("mul", [], 5, [], 1),
    ("mul", [2.0**-100, 2.0**-100], None, [2.0**-100, 2.0**-100], None),
    ("max", [1, 7, 7], None, [0, 1, 0], None),
    ("min", [1, 1, 7], None, [1, 0, 0], None),
    ("max", [1, 7], 7, [0, 0], 1),
    ("max", [1, 7], 6, [0, 1], 0),
    ("max", [], 6, [], 1),
    ("max", [-inf, -inf], None, [1, 0], None),
    ("max", [9, nan, nan], None, [0, 1, 0], None),
    ("softmax", [-inf, -inf], None, [0, 0], None),
    ("softmax", [0, -inf, 0], None, [-0.5, 0, 0.5], None),
    ("softmax", [2.0**100, 2.0**100], None, [-0.25, 0.25], None),
    ("log_softmax", [-inf, -inf], None, [0, 0], None),
    ("log_softmax", [2.0**100, 2.0**100], None, [-0.5, 0.5], None),
    ("logsumexp", [-inf, -inf], None, [0, 0], None),
    ("logsumexp", [0, -inf, 0], None, [0.5, 0, 0.5], None),
    ("logsumexp", [2.0**100, 2.0**100], None, [0.5, 0.5], None),
    ("std", [7], None, [0], None),
    ("std", [7, 7, 7], None, [0, 0, 0], None),
    ("std", [2**23, 2**23 + 1, 2**23 + 2], None, [-0.5, 0, 0.5], None),
]


@pytest.mark.parametrize(("kind", "values", "start", "expected", "expected_start"), LITERAL, ids=str)
@pytest.mark.parametrize("width", [pytest.param(w, marks=[] if w == 3 else pytest.mark.sweep) for w in WIDTHS])
def test_literal_gradient(kind, values, start, expected, expected_start, width):
    for layout in LAYOUTS if kind in ("sum", "mean", "mul", "min", "max") else STATISTIC_LAYOUTS:
        call = one_segment(layout, kind, values, width=width, start=start)
        actual = gradients(call, columns(np.arange(len(call.expected())) + 1, width))
        np.testing.assert_allclose(actual[0], columns(expected, width), rtol=1e-6, err_msg=layout)
        if start is not None:
            assert_equal(actual[1], [[expected_start] * width])


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("values", [[0, 2, 3], [2, 0, 0], [0, 3, 0, 0], [0], [0, 2]], ids=str)
def test_second_derivative_of_mul_with_zeros(layout, values):
    for start in (None, 0, 5):
        check_second_gradients(one_segment(layout, "mul", values, start=start))


@pytest.mark.parametrize("layout", STATISTIC_LAYOUTS)
def test_second_derivative_of_degenerate_statistics_is_zero(layout):
    cases = [(kind, [-inf, -inf]) for kind in ("softmax", "log_softmax", "logsumexp")] + [("std", [7, 7]), ("std", [7])]
    for kind, values in cases:
        call = one_segment(layout, kind, values)
        assert_equal(second_gradients(call, cotangent(call), directions(call))[0], [[0]] * len(values))


@pytest.mark.parametrize("layout", STATISTIC_LAYOUTS)
@pytest.mark.parametrize("kind", ["softmax", "log_softmax", "logsumexp"])
def test_second_derivative_beside_a_masked_element(layout, kind):
    check_second_gradients(one_segment(layout, kind, [0.5, -inf, 1]))


@pytest.mark.parametrize("reduce", ["min", "max"])
def test_the_first_tied_edge_takes_the_whole_gradient_of_spmm(reduce):
    graph = {"indptr": ints([0, 3]), "indices": ints([1, 0, 1])}
    call = Call("spmm_csr", {"x": array([[2], [3]]), "weight": array([2, 3, 2]), "reduce": reduce, **graph})
    assert_close(gradients(call, array([[1]])), ([[0], [2]], [3, 0, 0]))


@pytest.mark.parametrize("reduce", ["min", "max"])
def test_a_loser_of_infinite_size_leaves_the_gradient_of_spmm_finite(reduce):
    x = array([[1], [-inf if reduce == "max" else inf]])
    graph = {"indptr": ints([0, 2]), "indices": ints([0, 1])}
    call = Call("spmm_csr", {"x": x, "weight": array([2, 3]), "reduce": reduce, **graph})
    assert_close(gradients(call, array([[1]]))[0], [[2], [0]])


def test_a_wholly_masked_row_of_attention_has_gradient_zero():
    floats = {"x": array([[[1]], [[3]]]), "score_src": array([[-inf], [-inf]]), "score_dst": array([[0]])}
    call = Call("gat_attention_csr", {**floats, "indptr": ints([0, 2]), "indices": ints([0, 1])})
    assert_close(gradients(call, array([[[1]]])), tuple(np.zeros(value.shape) for value in floats.values()))


@pytest.mark.sweep
@pytest.mark.parametrize("label", DIFFERENTIABLE)
def test_the_incoming_gradient_may_be_a_view(label):
    call = make_call(label)
    weights, function = cotangent(call), as_function(call)
    axes = tuple(reversed(range(weights.ndim)))
    differentiate = ms.ops.GradOperation(get_all=True, sens_param=True)
    floats = to_tensors(tuple(call.arguments[key] for key in call.floats))
    actual = differentiate(lambda *x: function(*x).permute(axes))(*floats, ms.Tensor(weights.T.copy()))
    assert bits(to_arrays(actual)) == bits(gradients(call, weights))


@pytest.mark.sweep
@pytest.mark.parametrize("label", [label for label in DIFFERENTIABLE if len(make_call(label).floats) > 1])
def test_each_gradient_can_be_asked_for_alone(label):
    call = make_call(label)
    weights, function = cotangent(call), as_function(call)
    floats = to_tensors(tuple(call.arguments[key] for key in call.floats))
    for position, expected in enumerate(gradients(call, weights)):
        actual = ms.grad(lambda *x: (function(*x) * ms.Tensor(weights)).sum(), position)(*floats)
        assert_close(to_arrays(actual), expected)


@pytest.mark.parametrize("label", FUSED)
@pytest.mark.parametrize(("index_dtype", "margin"), [pytest.param("int32", 0, marks=pytest.mark.sweep), ("int64", 1)])
def test_a_ready_made_transpose_changes_no_bit(label, index_dtype, margin):
    inputs = Inputs(index_dtype=index_dtype, degrees=(9, 0, 14, 1))
    inputs.indptr = np.clip(inputs.indptr, margin, inputs.edges - margin)
    plain = make_call(label, inputs)
    given = plain.replace(transposed=run("csr_transpose", inputs.indptr, inputs.col, inputs.cols))
    weights, along = cotangent(plain), directions(plain)
    assert bits(given.run()) == bits(plain.run())
    assert bits(gradients(given, weights)) == bits(gradients(plain, weights))
    assert bits(second_gradients(given, weights, along)) == bits(second_gradients(plain, weights, along))
