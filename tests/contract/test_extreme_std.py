"""The standard deviation, and its gradient, of values whose squares or sum leave the float range."""

import numpy as np
import pytest
from support import array, available, bits, ints
from support.calls import Call
from support.derivatives import gradients
from support.layouts import STATISTIC_LAYOUTS, WIDTHS, one_segment

pytestmark = pytest.mark.eager

SCALES = {
    "float32": [1e20, 1e-25, 1e38, 1e-36, 1e-19],
    "bfloat16": [1e20, 1e-25, 1e38],
    "float64": [1e200, 1e-200, 5e307, 1e-300],
}
TOLERANCE = {"float32": 2e-5, "bfloat16": 2e-2, "float64": 1e-12}
# The long ones are cut into parts, of which some are constant, and some are zero.
PATTERNS = [[1, 3], [3, 3], [-2, 2], [0, 0, 1]]
LONG_PATTERNS = [[1, 3] * 3000, [3] * 5000 + [-3] * 5000, [0] * 9000 + [1]]


def check(layout, dtype, pattern, scale, width):
    call = one_segment(layout, "std", np.array(pattern) * scale, dtype, width)
    units = call.arguments["src"].astype(np.float64) / scale
    deviations = units - units[:1] - (units - units[:1]).mean(0)
    std = np.sqrt((deviations**2).sum(0, keepdims=True) / (len(units) - 1))
    np.testing.assert_allclose(call.run().astype(np.float64) / scale, std, TOLERANCE[dtype], equal_nan=False)
    slope = deviations / np.where(std == 0, 1, std) / (len(units) - 1)
    actual = gradients(call, array(np.ones((1, width)), dtype))[0].astype(np.float64)
    np.testing.assert_allclose(actual, slope, 0, TOLERANCE[dtype] * abs(slope).max(), equal_nan=False)


@pytest.mark.parametrize("layout", STATISTIC_LAYOUTS)
@pytest.mark.parametrize("dtype", available(*SCALES))
def test_any_magnitude(layout, dtype):
    for number, scale in enumerate(SCALES[dtype]):
        for pattern in PATTERNS:
            check(layout, dtype, pattern, scale, WIDTHS[number % len(WIDTHS)])


@pytest.mark.large
@pytest.mark.parametrize("dtype", available("float32", "float64"))
def test_any_magnitude_in_a_long_segment(dtype):
    for scale in SCALES[dtype][:3]:
        for pattern in LONG_PATTERNS:
            check("csr", dtype, pattern, scale, 19)


def test_an_extreme_column_does_not_touch_its_neighbours():
    src = np.random.default_rng(0).normal(size=(9, 3)).astype(np.float32)
    call, factors = Call("segment_std_csr", {"src": src, "indptr": ints([0, 4, 4, 9])}), np.ones((9, 3), np.float32)
    factors[:4, 0], factors[4:, 2] = 2.0**100, 2.0**-100
    assert bits(call.replace(src=src * factors).run()) == bits(call.run() * factors[[0, 0, 4]])
