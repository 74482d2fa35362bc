import numpy as np
from fuzz_oracle import _need, _offsets, _size, _tensor
from support import DTYPES, INDEX_DTYPES


def arguments(fuzzer):
    length, segments = fuzzer.pick(fuzzer.length(), 99), fuzzer.length()
    return {
        "src": fuzzer.data(length, fuzzer.pick(*DTYPES)),
        "indptr": fuzzer.index(segments + 1, length + 1, ordered=True),
        "k_each": fuzzer.pick(None, None, fuzzer.index(fuzzer.pick(segments, segments, (), 1), 5)),
        "k": fuzzer.pick(0, 1, 3, 2**62),
        "largest": fuzzer.pick(False, True),
        "size": fuzzer.pick(None, None, 3, 99),
    }


def verdict(src, indptr, k_each, k, largest, size):
    _tensor(src, DTYPES, [1])
    _tensor(indptr, INDEX_DTYPES, [1])
    _offsets(indptr, len(src))
    _need(isinstance(k, int) and k >= 0)
    if k_each is not None:
        _tensor(k_each, INDEX_DTYPES, [0, 1])
        _need(k_each.size in (1, len(indptr) - 1) and (k_each >= 0).all())
    count = np.minimum(np.diff(indptr).astype(np.int64), k if k_each is None else k_each).sum()
    _need(size is None or count <= _size(size))
    return indptr.shape
