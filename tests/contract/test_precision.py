"""Half types accumulate in float32 and round once; long sums and large means lose nothing."""

import numpy as np
import pytest
from support import HALVES, array, assert_close, assert_equal, available, ints, run
from support.calls import Call
from support.layouts import LAYOUTS, STATISTIC_LAYOUTS, WIDTHS, columns, one_segment

pytestmark = pytest.mark.eager

# Adding 1 to this changes nothing in the type itself.
STALLS_AT = {"float16": 2048, "bfloat16": 256}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", HALVES)
def test_half_types_round_once(layout, dtype):
    big = STALLS_AT[dtype]
    cases = [
        ("sum", [big, 1, 1, 1, 1], None, big + 4),
        ("sum", [big, 1], 1, big + 2),
        ("sum", [big, 1], None, big),
        ("sum", [big, 3], None, big + 4),
        ("sum", [49152, 49152, -49152], None, 49152),
        ("mean", [49152] * 4, None, 49152),
        ("mean", [1] * (big + 3), None, 1),
        ("mul", [1024, 1024, 2**-10], None, 1024),
        ("sum", [2**-24, 2**-24], None, 2**-23),
    ]
    for width in WIDTHS:
        for reduce, values, start, result in cases:
            assert_equal(one_segment(layout, reduce, values, dtype, width, start).run(), [[result] * width], dtype)


@pytest.mark.parametrize("dtype", HALVES)
def test_fused_half_types_round_once(dtype):
    big = STALLS_AT[dtype]
    values = [big, 1, 1, 1, 1]
    graph = ints([0, 5]), np.arange(5)
    assert_equal(run("spmm_csr", columns(values, 3, dtype), *graph), [[big + 4] * 3])
    assert_equal(run("spmm_csr", columns([1] * 5, 3, dtype), *graph, array(values, dtype)), [[big + 4] * 3])
    assert_equal(run("sddmm_csr", array([values], dtype), array([[1] * 5], dtype), ints([0, 1]), ints([0])), [big + 4])


@pytest.mark.parametrize("dtype", HALVES)
def test_every_half_value_survives_a_reduction(dtype):
    src = np.arange(2**16, dtype=np.uint16).view(array(0, dtype).dtype).reshape(1, -1)
    for reduce in ("sum", "max"):
        assert_equal(run("segment_csr", src, ints([0, 1]), reduce=reduce), src)


@pytest.mark.parametrize("layout", STATISTIC_LAYOUTS)
@pytest.mark.parametrize("dtype", available("float32", "float64"))
def test_std_at_a_large_mean(layout, dtype):
    mean = {"float32": 2.0**23, "float64": 2.0**52}[dtype]
    for offsets in ([0, 1, 2], [0, 1], [0, 1, 1] * 100):
        for width in WIDTHS:
            actual = one_segment(layout, "std", mean + np.array(offsets), dtype, width).run()
            assert_close(actual, [[np.std(offsets, ddof=1)] * width], dtype)


@pytest.mark.parametrize("layout", STATISTIC_LAYOUTS)
def test_std_of_equal_values_is_exactly_zero(layout):
    for value in (0.1, 1e6 / 3):
        for width in WIDTHS:
            assert_equal(one_segment(layout, "std", [value] * 49, width=width).run(), [[0] * width])


@pytest.mark.parametrize("dtype", available("float32", "float64"))
def test_softmax_keeps_the_relative_precision_of_small_weights(dtype):
    gaps = array(np.linspace(-80, 0, 1001), dtype)
    actual = run("segment_softmax_csr", np.stack([gaps, np.zeros_like(gaps)]), ints([0, 2]))[0]
    expected = 1 / (1 + np.exp(-gaps.astype(np.float64)))
    np.testing.assert_allclose(actual, expected, rtol=16 * np.finfo(dtype).eps)


@pytest.mark.large
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_float32_sum_of_two_to_the_25_ones(layout):
    call = one_segment(layout, "sum", np.ones(2**25, np.float32))
    assert_equal(call.run(), [[33_554_432]])


@pytest.mark.large
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_long_float32_sum_does_not_drift(layout):
    tenth = float(np.float32(0.1))
    actual = one_segment(layout, "mean", np.full(2**20, tenth), width=3).run()
    np.testing.assert_allclose(actual, tenth, rtol=1e-4)


@pytest.mark.parametrize("width", [1, 4, 19])
@pytest.mark.parametrize("name", ["segment_softmax_csr", "scatter_softmax"])
def test_softmax_keeps_its_relative_precision_at_any_level(name, width):
    """The CPU kernels shift only the segments that need it. A hub's parts are at different levels."""
    rng = np.random.default_rng(0)
    for levels in ([0], [-14, 0, 30], [-20, 0, 39], np.arange(-120, 121, 3)):
        degrees = np.r_[rng.integers(0, 9, 300), 9000]
        index = np.repeat(np.arange(len(degrees)), degrees)
        level = np.r_[rng.choice(levels, 300)[index[:-9000]], np.repeat(rng.choice(levels, 3), 3000)]
        # Whole eighths, so that subtracting the maximum is exact. The low ones give ratios near the least float32.
        noise = rng.choice(np.r_[-16:17, -660:-600:10], (len(index), width)) / 8
        noise[np.diff(index, prepend=-1) > 0] = 0
        grouping = {"indptr": np.r_[0, degrees.cumsum()]} if "csr" in name else {"index": index}
        call = Call(name, {"src": array(level[:, None] + noise), **grouping})
        actual = call.run()
        np.testing.assert_allclose(actual, call.expected(), rtol=3e-6, atol=2e-38)
        assert (actual[degrees[index] == 1] == 1).all()
