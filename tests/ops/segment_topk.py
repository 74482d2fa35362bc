import numpy as np
from support import DTYPES, INDEX_DTYPES, need
from support.inputs import named


def segment_topk_csr(src, indptr, k, largest=True, size=None):
    values = src.astype(np.float64) if "float" in src.dtype.name else src
    # np.unique takes all NaNs for one value, the last, and both zeros for one.
    ranks = np.unique(values, return_inverse=True)[1].astype(np.int64)
    keys, ks = -ranks if largest else ranks, np.broadcast_to(k, len(indptr) - 1)
    chosen = [a + np.argsort(keys[a:b], kind="stable")[:n] for a, b, n in zip(indptr, indptr[1:], ks)]
    offsets = np.cumsum([0, *map(len, chosen)])
    padding = np.full(0 if size is None else size - offsets[-1], -1)
    return offsets.astype(indptr.dtype), np.concatenate([*chosen, padding]).astype(indptr.dtype)


_SEGMENTS = named(src="edge_weights", indptr="indptr")
STRUCTURE = {
    "segment_topk_csr": {**_SEGMENTS, "k": 5},
    "segment_topk_csr-smallest": {**_SEGMENTS, "k": 2, "largest": False, **named(size="padded_samples")},
}


def arguments(fuzzer):
    length, segments = fuzzer.pick(fuzzer.length(), 99), fuzzer.length()
    return {
        "src": fuzzer.data(length, fuzzer.pick(*DTYPES)),
        "indptr": fuzzer.index(segments + 1, length + 1, ordered=True),
        "k_each": fuzzer.pick(None, None, fuzzer.index(fuzzer.pick(segments, segments, (), 1), 5)),
        "k": fuzzer.pick(0, 1, 3, 2**62),
        "largest": fuzzer.flag(),
        "size": fuzzer.pick(None, None, 3, 99),
    }


def verdict(src, indptr, k_each, k, largest, size):
    need.tensor(src, DTYPES, [1])
    need.vectors(indptr)
    need.offsets(indptr, len(src))
    need.that(isinstance(k, int) and k >= 0)
    if k_each is not None:
        need.tensor(k_each, INDEX_DTYPES, [0, 1])
        need.that(k_each.size in (1, len(indptr) - 1) and (k_each >= 0).all())
    count = np.minimum(np.diff(indptr).astype(np.int64), k if k_each is None else k_each).sum()
    need.room(count, size)
    return indptr.shape
