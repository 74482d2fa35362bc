"""Empty segments, ties, NaN, infinities and the ends of the integer ranges."""

import numpy as np
import pytest
from numpy import inf, nan
from support import FLOATS, INTEGERS, REDUCTIONS, array, assert_close, assert_equal, ints, run
from support.calls import Call, make_call
from support.inputs import Inputs
from support.layouts import LAYOUTS, STATISTIC_LAYOUTS, WIDTHS, columns, one_segment

pytestmark = pytest.mark.eager

# reduce, values, start, result, arg
EXTREMA = [
    ("max", [], None, 0, 0),
    ("min", [], None, 0, 0),
    ("max", [], -inf, -inf, 0),
    ("min", [], nan, nan, 0),
    ("max", [-inf], None, -inf, 0),
    ("min", [inf], None, inf, 0),
    ("max", [-inf, -inf, -inf], None, -inf, 0),
    ("max", [-inf], -inf, -inf, 1),
    ("max", [-3, -2, -5], None, -2, 1),
    ("min", [3, 2, 5], None, 2, 1),
    ("max", [1, 7, 7, 7], None, 7, 1),
    ("min", [4, 1, 1, 4], None, 1, 1),
    ("max", [-0.0, 0.0], None, 0, 0),
    ("min", [0.0, -0.0], None, 0, 0),
    ("max", [1, 7], 7, 7, 2),
    ("min", [1, 7], 1, 1, 2),
    ("max", [1, 7], 6, 7, 1),
    ("max", [inf, nan, nan], None, nan, 1),
    ("min", [nan, -inf, nan], None, nan, 0),
    ("max", [1, nan], nan, nan, 2),
    ("min", [1, nan], 0, nan, 1),
]


@pytest.mark.sweep
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("reduce", "values", "start", "result", "arg"), EXTREMA, ids=str)
def test_extremum(layout, reduce, values, start, result, arg):
    for dtype in FLOATS:
        for width in WIDTHS:
            call = one_segment(layout, reduce, values, dtype, width, start)
            assert_equal(call.run(), columns([result], width, dtype), dtype)
            actual, actual_arg = call.replace(return_arg=True).run()
            assert_equal(actual, columns([result], width, dtype), dtype)
            assert_equal(actual_arg, [[arg] * width])


# reduce, values, start, result
ARITHMETIC = [
    ("sum", [], None, 0),
    ("mean", [], None, 0),
    ("mul", [], None, 1),
    ("sum", [], 5, 5),
    ("mean", [], 5, 5),
    ("mul", [], 5, 5),
    ("mean", [1, 2], 5, 4),
    ("sum", [inf, 1], None, inf),
    ("sum", [1] * 300 + [-inf] + [1] * 300, None, -inf),
    ("mean", [inf, 1], None, inf),
    ("sum", [inf, -inf], None, nan),
    ("mul", [inf, 0], None, nan),
    ("mul", [0, nan], None, nan),
    ("sum", [1], nan, nan),
    ("mul", [0], nan, nan),
]


@pytest.mark.sweep
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("case", range(len(ARITHMETIC)))
def test_arithmetic(layout, case):
    reduce, values, start, result = ARITHMETIC[case]
    for dtype in FLOATS:
        for width in WIDTHS:
            actual = one_segment(layout, reduce, values, dtype, width, start).run()
            assert_equal(actual, columns([result], width, dtype), dtype)


@pytest.mark.sweep
@pytest.mark.parametrize("width", [1, 19])
@pytest.mark.parametrize("kind", [*REDUCTIONS, "softmax", "log_softmax", "logsumexp", "std"])
def test_nan_propagates_from_every_position_and_stays_in_its_segment(kind, width):
    length = 35
    for dtype in FLOATS:
        src = np.ones((length + 1, length, width))
        src[np.arange(length), np.arange(length), width // 2] = nan
        src, index = array(src.reshape(-1, width), dtype), np.repeat(np.arange(length + 1), length)
        arg = {"return_arg": True} if kind in ("min", "max") else {}
        for options in ({}, arg) if arg else ({},):
            Call(f"segment_{kind}_csr", {"src": src, "indptr": np.arange(length + 2) * length, **options}).check()
            Call(f"scatter_{kind}", {"src": src, "index": index, **options}).check()


@pytest.mark.parametrize("label", ["sum-weight", "mean-weight", "min-weight", "max-weight", "max"])
def test_nan_propagates_through_spmm(label):
    call = make_call(f"spmm_csr-{label}", Inputs(degrees=(3, 0, 9, 2), width=19, cols=6))
    for key in call.floats:
        for position in range(len(call.arguments[key])):
            poisoned = call.arguments[key].copy()
            poisoned[position] = nan
            call.replace(**{key: poisoned}).check()


@pytest.mark.parametrize("kind", [*REDUCTIONS, "softmax", "log_softmax", "logsumexp", "std"])
def test_rows_outside_indptr_are_ignored_whatever_they_hold(kind):
    for width in WIDTHS:
        Call(f"segment_{kind}_csr", {"src": columns([nan, 1, 2, 3, inf], width), "indptr": ints([1, 3, 4])}).check()


@pytest.mark.parametrize("label", ["spmm_csr-sum-weight", "spmm_csr-max-heads", "gat_attention_csr-scaled"])
def test_edges_outside_indptr_are_ignored_whatever_they_hold(label):
    call = make_call(label)
    key = "weight" if "weight" in call.arguments else "edge_scale"
    indices, weight = call.arguments["indices"].copy(), call.arguments[key].copy()
    indices[[0, -1]], weight[[0, -1]] = (-5, 2**40), nan
    call.replace(
        indptr=np.clip(call.arguments["indptr"], 1, len(indices) - 1), indices=indices, **{key: weight}
    ).check()


@pytest.mark.sweep
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", INTEGERS)
def test_integer_limits(layout, dtype):
    low, high = int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)
    cases = [
        ("max", [low], None, low),
        ("min", [high], None, high),
        ("max", [high - 1, high, high - 1], None, high),
        ("sum", [high, 1], None, low),
        ("sum", [high - 2, 1], None, high - 1),
        ("mul", [high, high], None, 1),
        ("mean", [high] * 300, None, high),
        ("mean", [low] * 300, None, low),
        ("mean", [high, high - 1], None, high - 1),
        ("mean", [high, 0], high, high),
        ("mean", [3, 4], None, 3),
    ]
    if low:
        cases += [("mean", [-3, -4], None, -4), ("mean", [-1, 0, 0], None, -1), ("mean", [low, high], None, -1)]
    for width in WIDTHS:
        for reduce, values, start, result in cases:
            assert_equal(one_segment(layout, reduce, values, dtype, width, start).run(), [[result] * width], dtype)
        for reduce, value in (("max", low), ("min", high)):
            assert_equal(
                one_segment(layout, reduce, [value] * 2, dtype, width, return_arg=True).run()[1], [[0] * width]
            )


# kind, values, result
STATISTICS = [
    ("softmax", [-inf, -inf], [0, 0]),
    ("log_softmax", [-inf, -inf], [-inf, -inf]),
    ("logsumexp", [-inf, -inf], [-inf]),
    ("logsumexp", [], [-inf]),
    ("softmax", [-inf, 3, -inf, 3], [0, 0.5, 0, 0.5]),
    ("softmax", [-inf] * 70 + [3], [0] * 70 + [1]),
    ("log_softmax", [-inf, 3], [-inf, 0]),
    ("logsumexp", [-inf, 3], [3]),
    ("softmax", [49152, 49152, -49152], [0.5, 0.5, 0]),
    ("softmax", [-49152, -49152], [0.5, 0.5]),
    ("log_softmax", [49152, 49152], [-np.log(2)] * 2),
    ("log_softmax", [0, -1024], [0, -1024]),
    ("logsumexp", [49152, -49152], [49152]),
    ("logsumexp", [1, inf], [inf]),
    ("softmax", [1, inf], [nan, nan]),
    ("logsumexp", [-inf, nan], [nan]),
    ("softmax", [-inf, nan], [nan, nan]),
    ("std", [], [0]),
    ("std", [7], [0]),
    ("std", [7, 7, 7], [0]),
    ("std", [-49152, 0, 49152], [49152]),
]


@pytest.mark.parametrize("layout", STATISTIC_LAYOUTS)
@pytest.mark.parametrize("case", range(len(STATISTICS)))
def test_statistic(layout, case):
    kind, values, result = STATISTICS[case]
    for dtype in FLOATS:
        for width in WIDTHS:
            assert_close(
                one_segment(layout, kind, values, dtype, width).run(), columns(result, width, "float64"), dtype
            )


@pytest.mark.parametrize("layout", STATISTIC_LAYOUTS)
def test_the_largest_float32_does_not_overflow(layout):
    top = np.finfo(np.float32).max
    for width in WIDTHS:
        for kind, result in (("softmax", [0.5, 0.5, 0]), ("logsumexp", [top])):
            assert_close(one_segment(layout, kind, [top, top, -top], width=width).run(), columns(result, width))


@pytest.mark.parametrize(
    ("scores", "result"),
    [([-inf, -inf], 0), ([-inf, 0], 3), ([0, -inf], 1), ([49152, 49152], 2), ([-49152, 49152], 3), ([0, nan], nan)],
    ids=str,
)
def test_attention_with_extreme_scores(scores, result):
    for dtype in FLOATS:
        x, zero = array([[[1]], [[3]]], dtype), array([[0]], dtype)
        actual = run("gat_attention_csr", x, columns(scores, 1, dtype), zero, ints([0, 2]), ints([0, 1]))
        assert_close(actual, [[[result]]], dtype)
