"""A softmax costs nothing for its empty segments. These sizes would need terabytes otherwise."""

import numpy as np
import pytest
from support import array, assert_close, ints, raises
from support.calls import Call
from support.derivatives import (
    assert_gradients_close,
    cotangent,
    directions,
    expected_gradients,
    expected_second_gradients,
    gradients,
    second_gradients,
)

pytestmark = pytest.mark.eager

SRC = array(np.random.default_rng(0).normal(size=(6, 2)))
INDICES = {"rows": ints([2, 0, 2, 1, 0, 2]), "elements": ints([[2, 1], [0, 1], [2, 0], [1, 1], [0, 2], [2, 0]])}


@pytest.mark.parametrize("name", ["scatter_softmax", "scatter_log_softmax"])
@pytest.mark.parametrize("index", INDICES)
@pytest.mark.parametrize("dim_size", [None, 2**41])
def test_segment_numbers_far_apart(name, index, dim_size):
    dense = Call(name, {"src": SRC, "index": INDICES[index]})
    sparse = dense.replace(index=INDICES[index] * 2**39, dim_size=dim_size)
    assert_close(sparse.run(), dense.expected())
    weights, along = cotangent(dense), directions(dense)
    assert_gradients_close(dense, gradients(sparse, weights), expected_gradients(dense, weights))
    second = second_gradients(sparse, weights, along)
    assert_gradients_close(dense, second, expected_second_gradients(dense, weights, along))


def test_the_index_is_still_checked():
    for value, reason in (-1, "is negative"), (2**40, f"is out of range for size {2**40}"):
        with raises(ValueError, "scatter_softmax", f"index[4] = {value} {reason}"):
            Call("scatter_softmax", {"src": SRC, "index": ints([0, 1, 2, 3, value, 5]), "dim_size": 2**40}).run()
