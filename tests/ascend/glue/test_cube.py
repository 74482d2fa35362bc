"""segment_matmul goes to the vendor's grouped product, and keeps its own contract there."""

import mindspore as ms
import numpy as np
import pytest

import ms_ops_gnn

ON_CUBE = "aclnnGroupedMatmulV4"


def product_and_gradients(x, indptr, weight, grad):
    result, pull_back = ms.vjp(lambda x, weight: ms_ops_gnn.segment_matmul(x, indptr, weight), x, weight)
    return result, *pull_back(grad)


@pytest.mark.parametrize("dtype", [ms.float32, ms.float16])
@pytest.mark.parametrize(
    ("offsets", "on_cube"),
    [([0, 5, 12], 3), ([3, 3, 7, 7, 9], 3), ([4, 4], 3), ([1] * 1024 + [11], 2), ([1] * 1025 + [11], 0)],
    ids=["plain", "rows left out and empty segments", "no rows", "the most groups", "more"],
)
def test_all_three_products(model, dtype, offsets, on_cube):
    random = np.random.default_rng(0)
    x, weight, grad = (random.integers(-3, 4, shape) * 1.0 for shape in [(12, 3), (len(offsets) - 1, 3, 5), (12, 5)])
    for outside in (x, grad):
        outside[: offsets[0]] = outside[offsets[-1] :] = np.nan
    expected = np.zeros_like(grad), np.zeros_like(x), np.zeros_like(weight)
    for i, rows in enumerate(map(slice, offsets, offsets[1:])):
        expected[0][rows], expected[1][rows] = x[rows] @ weight[i], grad[rows] @ weight[i].T
        expected[2][i] = x[rows].T @ grad[rows]

    x, weight, grad = (ms.Tensor(array, dtype) for array in (x, weight, grad))
    with model.logging() as log:
        results = product_and_gradients(x, ms.Tensor(offsets), weight, grad)
    for result, array in zip(results, expected):
        np.testing.assert_array_equal(result.asnumpy(), array)
    names = [call["name"] for call in log]
    # ms.vjp may run the forward pass twice.
    repeats = names.count("GnnSegmentMatmul") - 3
    assert names.count(ON_CUBE) == on_cube + (repeats if on_cube else 0)


def test_the_vendor_never_sees_bad_offsets(model):
    x, weight = ms.Tensor(np.ones((4, 2), np.float32)), ms.Tensor(np.ones((2, 2, 2), np.float32))
    with model.logging() as log, pytest.raises(ValueError, match=r"segment_matmul: indptr\[2\] = 1 is"):
        ms_ops_gnn.segment_matmul(x, ms.Tensor([0, 3, 1]), weight).asnumpy()
    assert ON_CUBE in [call["name"] for call in log]
