from fuzz_oracle import _need, _offsets, _tensor
from support import FLOATS, INDEX_DTYPES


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
    _need(not (transpose_x and transpose_weight))
    _tensor(x, FLOATS, [2])
    _tensor(indptr, INDEX_DTYPES, [1])
    _tensor(weight, [x.dtype.name], [2 if transpose_x else 3])
    _offsets(indptr, len(x))
    if transpose_x:
        _need(len(weight) == len(x))
        return (len(indptr) - 1, x.shape[1], weight.shape[1])
    segments, depth, width = (weight.swapaxes(1, 2) if transpose_weight else weight).shape
    _need((segments, depth) == (len(indptr) - 1, x.shape[1]))
    return (len(x), width)
