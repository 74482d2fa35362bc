"""Only the layers run it: see tests/layers/test_fused.py."""

import numpy as np
from support import FLOATS, need

from ops import bias_relu


def expected(x, weight, bias, transpose_x, transpose_weight, relu):
    x, weight = x.astype(np.float64), weight.astype(np.float64)
    product = (x.T if transpose_x else x) @ (weight.T if transpose_weight else weight)
    return bias_relu.expected(product, bias, None, relu)


def arguments(fuzzer):
    (rows, depth, width), dtype = fuzzer.shape(3, 3), fuzzer.pick(*FLOATS)
    transpose_x, transpose_weight, shape = fuzzer.pick(
        (False, False, (depth, width)), (False, True, (width, depth)), (True, False, (rows, width))
    )
    return {
        "x": fuzzer.data((rows, depth), dtype),
        "weight": fuzzer.data(shape, dtype),
        "bias": None if transpose_x else fuzzer.pick(None, fuzzer.data(width, dtype)),
        "transpose_x": transpose_x,
        "transpose_weight": transpose_weight,
        "relu": not transpose_x and fuzzer.flag(),
    }


def verdict(x, weight, bias, transpose_x, transpose_weight, relu):
    need.tensor(x, FLOATS, [2])
    need.tensor(weight, [x.dtype.name], [2])
    need.that(not transpose_x or not (transpose_weight or relu or bias is not None))
    left, right = (x.T if transpose_x else x).shape, (weight.T if transpose_weight else weight).shape
    need.that(left[1] == right[0])
    if bias is not None:
        need.like(bias, x, right[1:])
    return left[0], right[1]
