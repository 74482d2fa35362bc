import numpy as np

__all__ = ["segment_matmul"]


def segment_matmul(x, indptr, weight):
    out = np.zeros((len(x), weight.shape[2]))
    for matrix, begin, end in zip(weight.astype(np.float64), indptr, indptr[1:]):
        out[begin:end] = x[begin:end].astype(np.float64) @ matrix
    return out
