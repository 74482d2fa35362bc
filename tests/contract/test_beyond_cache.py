"""Arrays of 16 MiB and more, which the CPU kernels prefetch, read as several streams or write past the cache."""

import numpy as np
import pytest
from support import array, assert_equal, at_any_thread_count, available, bits
from support.calls import Call, make_call
from support.inputs import Inputs

pytestmark = [pytest.mark.eager, pytest.mark.large]

STREAMED_BYTES = 16 << 20
SHAPES = [("float32", 67), ("float32", 256), ("float16", 137), *((dtype, 33) for dtype in available("float64"))]


def offsets(dtype, width, nbytes=STREAMED_BYTES):
    """Short and empty segments, then ones about as long as a piece or a tile, and a hub."""
    rows = nbytes // (np.dtype(dtype).itemsize * width) + 1
    short = np.random.default_rng(0).integers(0, 9, 600)
    degrees = np.r_[short, 127, 128, 129, 0, 257, 511, 512, 513, 0, 1000, 2049, 1, 3000, 0, 0]
    return np.r_[0, np.cumsum(degrees), rows - 5, rows, rows]


def eighths(shape, dtype):
    """Their sums are exact in any order."""
    return array(np.resize(np.random.default_rng(1).integers(-32, 33, 100_003) / 8, shape), dtype)


@pytest.mark.parametrize(("dtype", "width"), SHAPES)
@pytest.mark.parametrize("reduce", ["sum", "mean", "min", "max"])
def test_reductions(reduce, dtype, width):
    indptr = offsets(dtype, width, (1 if reduce == "min" else 2) * STREAMED_BYTES)
    src = eighths((indptr[-1], width), dtype)
    src[::1013, 3], src[::997, -1], src[::991, 0] = np.nan, np.inf, -np.inf
    call = Call(f"segment_{reduce}_csr", {"src": src, "indptr": indptr})
    (call.replace(optional_out=eighths((len(indptr) - 1, width), dtype)) if width == 67 else call).check()


@pytest.mark.parametrize("reduce", ["mean", "max"])
def test_a_result_written_past_the_cache(reduce):
    indptr = np.r_[0, np.cumsum(np.random.default_rng(0).integers(0, 90, 3000))]
    src = eighths((indptr[-1], 67), "float32")
    assert src.nbytes >= 2 * STREAMED_BYTES
    src[::1013, 3], src[::997, -1], src[::991, 0] = np.nan, np.inf, -np.inf
    Call(f"segment_{reduce}_csr", {"src": src, "indptr": indptr}).check()


def test_a_sum_has_the_same_bits_at_any_thread_count():
    indptr = offsets("float32", 67, 2 * STREAMED_BYTES)
    src = np.random.default_rng(0).standard_normal((indptr[-1], 67), np.float32)
    at_any_thread_count(Call("segment_sum_csr", {"src": src, "indptr": indptr}).run, (1, 2, 7))


def test_the_first_of_tied_zeros_wins():
    indptr = offsets("float32", 64, 2 * STREAMED_BYTES)
    src = np.resize(np.random.default_rng(0).choice(np.float32([0.0, -0.0]), 100_003), (indptr[-1], 64))
    filled = np.diff(indptr) > 0
    actual = Call("segment_max_csr", {"src": src, "indptr": indptr}).run()
    assert bits(actual[filled]) == bits(src[indptr[:-1][filled]])


@pytest.mark.parametrize(("dtype", "width"), [("float32", 16), ("float32", 17), ("float32", 33), ("float16", 34)])
def test_gathers(dtype, width):
    indptr = offsets(dtype, width)
    src = eighths((len(indptr) - 1, width), dtype)
    index = np.repeat(np.arange(len(src)), np.diff(indptr))
    assert_equal(Call("gather_csr", {"src": src, "indptr": indptr}).run(), src[index])
    assert_equal(Call("gather_coo", {"src": src, "index": index}).run(), src[index])


@pytest.mark.parametrize("label", ["spmm_csr-sum-weight", "spmm_csr-max-weight", "gat_attention_csr"])
def test_message_passing(label):
    make_call(label, Inputs(degrees=np.random.default_rng(0).integers(0, 4, 4000), width=270, cols=500)).check()


@pytest.mark.parametrize("width", [1, 4, 19])
@pytest.mark.parametrize("label", ["spmm_csr-sum-weight", "sddmm_csr-dot", "gat_attention_csr"])
def test_short_rows_picked_from_memory(label, width):
    degrees = np.r_[np.random.default_rng(0).integers(0, 9, 500), 3000]
    make_call(label, Inputs(degrees=degrees, width=width, cols=STREAMED_BYTES // (4 * width))).check()


@pytest.mark.parametrize("width", [1, 3])
def test_a_scatter_whose_table_is_in_memory(width):
    segments = 600_000
    index = np.random.default_rng(0).integers(0, segments, 4 * segments)
    src = eighths((len(index), width), "float32")
    expected = np.stack([np.bincount(index, column, segments) for column in src.T], axis=1)
    assert_equal(Call("scatter_sum", {"src": src, "index": index, "dim_size": segments}).run(), expected)
