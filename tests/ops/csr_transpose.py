import numpy as np
from support import need, reference
from support.inputs import GRAPH, named
from support.segments import OUTSIDE, expand


def csr_transpose(indptr, indices, num_cols):
    """Edges outside indptr follow the others, in order, with row 0."""
    row = expand(indptr, len(indices))
    perm = np.argsort(np.where(row == OUTSIDE, num_cols, indices), kind="stable")
    t_indptr = reference.ind2ptr(indices[row != OUTSIDE], num_cols)
    return t_indptr.astype(indptr.dtype), np.maximum(row, 0)[perm].astype(indices.dtype), perm.astype(indptr.dtype)


STRUCTURE = {"csr_transpose": {**GRAPH, **named(num_cols="cols")}}


def arguments(fuzzer):
    _, cols, _, graph, _ = fuzzer.graph()
    return {**graph, "num_cols": cols}


def verdict(indptr, indices, num_cols):
    need.graph(indptr, indices, need.size(num_cols))
    return (num_cols + 1,)
