import numpy as np
from support import FLOATS, need
from support.inputs import named


def segment_matmul(x, indptr, weight):
    out = np.zeros((len(x), weight.shape[2]))
    for matrix, begin, end in zip(weight.astype(np.float64), indptr, indptr[1:]):
        out[begin:end] = x[begin:end].astype(np.float64) @ matrix
    return out


FLOAT_ONLY = {
    "segment_matmul": named(
        x="edge_features", indptr="indptr", weight=lambda inputs: inputs.values(11, inputs.rows, inputs.width, 2)
    ),
}


def arguments(fuzzer):
    rows, segments, depth, width = fuzzer.shape(4, 4)
    dtype = fuzzer.pick(*FLOATS)
    transpose_x, transpose_weight, shape = fuzzer.pick(
        (False, False, (segments, depth, width)), (False, True, (segments, width, depth)), (True, False, (rows, width))
    )
    return {
        "x": fuzzer.data((rows, depth), dtype),
        "indptr": fuzzer.index(segments + 1, rows + 1, ordered=True),
        "weight": fuzzer.data(shape, dtype),
        "transpose_x": transpose_x,
        "transpose_weight": transpose_weight,
    }


def verdict(x, indptr, weight, transpose_x, transpose_weight):
    need.that(not (transpose_x and transpose_weight))
    need.tensor(x, FLOATS, [2])
    need.vectors(indptr)
    need.tensor(weight, [x.dtype.name], [2 if transpose_x else 3])
    need.offsets(indptr, len(x))
    if transpose_x:
        need.that(len(weight) == len(x))
        return (len(indptr) - 1, x.shape[1], weight.shape[1])
    segments, depth, width = (weight.swapaxes(1, 2) if transpose_weight else weight).shape
    need.that((segments, depth) == (len(indptr) - 1, x.shape[1]))
    return (len(x), width)
