import numpy as np

__all__ = ["segment_topk_csr"]


def segment_topk_csr(src, indptr, k, largest=True, size=None):
    values = src.astype(np.float64) if "float" in src.dtype.name else src
    # np.unique takes all NaNs for one value, the last, and both zeros for one.
    ranks = np.unique(values, return_inverse=True)[1].astype(np.int64)
    keys, ks = -ranks if largest else ranks, np.broadcast_to(k, len(indptr) - 1)
    chosen = [a + np.argsort(keys[a:b], kind="stable")[:n] for a, b, n in zip(indptr, indptr[1:], ks)]
    offsets = np.cumsum([0, *map(len, chosen)])
    padding = np.full(0 if size is None else size - offsets[-1], -1)
    return offsets.astype(indptr.dtype), np.concatenate([*chosen, padding]).astype(indptr.dtype)
