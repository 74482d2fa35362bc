"""Inputs that kernels cut into pieces and share between threads or cores."""

import numpy as np
import pytest
from support import DTYPES, FLOATS, assert_close, assert_equal
from support.calls import ANY_DTYPE, DIFFERENTIABLE, RECIPES, Call, make_call
from support.derivatives import check_slopes
from support.inputs import Inputs, random_values
from support.layouts import LAYOUTS, STATISTIC_LAYOUTS, one_segment

pytestmark = [pytest.mark.eager, pytest.mark.large]

# Hubs first, last and side by side, and segments that end on powers of two.
HUBS = (20_011, 0, 3, 0, 0, 466, 4096, 8192, 1, 1025, 2, 0, 9001)


@pytest.mark.parametrize("label", RECIPES)
def test_hubs(label):
    dtypes = DTYPES if label in ANY_DTYPE else FLOATS
    other = dtypes[1 + list(RECIPES).index(label) % (len(dtypes) - 1)]
    for dtype, index_dtype, width in (("float32", "int64", 1), ("float32", "int32", 19), (other, "int64", 5)):
        make_call(label, Inputs(dtype, index_dtype, HUBS, width, cols=1000)).check()


@pytest.mark.parametrize("label", DIFFERENTIABLE)
def test_gradients_of_hubs(label):
    # With few columns, the transposed graph has hubs too.
    check_slopes(make_call(label, Inputs(degrees=HUBS, width=5, cols=7)))


@pytest.mark.parametrize("label", RECIPES)
def test_many_segments_with_long_runs_of_empty_ones(label):
    degrees = np.minimum(np.random.default_rng(0).zipf(1.8, 9000) - 1, 300)
    degrees[:1500] = degrees[3000:6000] = degrees[-1500:] = 0
    make_call(label, Inputs(degrees=degrees, width=9, cols=5000)).check()


@pytest.mark.parametrize("label", DIFFERENTIABLE)
def test_very_wide_rows(label):
    make_call(label, Inputs(degrees=(3, 0, 2), width=70_001, cols=3)).check()


@pytest.mark.parametrize("width", [1, 5])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_first_winner_of_a_hub_wins_across_pieces(layout, width):
    length = 40_000
    for first in (0, 4095, 4096, 16_385, length - 1):
        for reduce, winner in (("max", 2), ("min", -2), ("max", np.nan), ("min", np.nan)):
            values = np.zeros(length)
            values[first::1000] = winner
            call = one_segment(layout, reduce, values, width=width)
            assert_equal(call.run(), [[winner] * width])
            assert_equal(call.replace(return_arg=True).run()[1], [[first] * width])
    tied = one_segment(layout, "max", np.full(length, -np.inf), width=width, return_arg=True)
    assert_equal(tied.run()[1], [[0] * width])
    tied = one_segment(layout, "max", np.ones(length), width=width, start=1, return_arg=True)
    assert_equal(tied.run()[1], [[length] * width])


@pytest.mark.parametrize("kind", ["softmax", "log_softmax", "logsumexp"])
@pytest.mark.parametrize("layout", STATISTIC_LAYOUTS)
def test_a_hub_with_wholly_masked_pieces(layout, kind):
    for kept in (slice(0, 0), slice(0, 3), slice(20_000, 20_003), slice(-3, None)):
        values = np.full(40_000, -np.inf)
        values[kept] = 1000
        for width in (1, 5):
            one_segment(layout, kind, values, width=width).check()


@pytest.mark.parametrize("layout", STATISTIC_LAYOUTS)
def test_the_std_of_a_hub_at_a_large_mean(layout):
    offsets = np.sort(np.random.default_rng(0).integers(0, 8, 40_000))
    actual = one_segment(layout, "std", 2.0**20 + offsets, width=2).run()
    np.testing.assert_allclose(actual, offsets.std(ddof=1), rtol=1e-4)


@pytest.mark.parametrize("kind", ["sum", "max", "softmax", "std"])
def test_large_batches(kind):
    rng = np.random.default_rng(0)
    for batches, length in ((3, 20_000), (700, 40)):
        src = random_values(rng, (batches, length, 3), "float32")
        for rows in (batches, 1):
            Call(f"segment_{kind}_csr", {"src": src, "indptr": np.sort(rng.integers(0, length, (rows, 4)))}).check()
        Call(f"scatter_{kind}", {"src": src, "index": rng.integers(0, 3, src.shape), "dim": 1}).check()


@pytest.mark.parametrize(
    "label",
    [
        "segment_max_csr-arg",
        "segment_mean_coo",
        "segment_softmax_csr",
        "scatter_sum",
        "spmm_csr-sum-weight",
        "sddmm_csr-dot",
        "gat_attention_csr",
        "coo_to_csr",
        "csr_transpose",
    ],
)
def test_real_graphs(real_graph, label):
    row, col, nodes = real_graph
    inputs = Inputs("float32", "int32", np.bincount(row, minlength=nodes), width=8, cols=nodes, col=col)
    inputs.row = col
    call = make_call(label, inputs)
    assert_close(call.run(), call.expected())
