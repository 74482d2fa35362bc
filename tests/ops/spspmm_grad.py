"""The gradients of spspmm's calls reach it."""

from support import FLOATS, need, reference

from ops import spspmm


def arguments(fuzzer):
    forward, of_b = spspmm.arguments(fuzzer, FLOATS), fuzzer.flag()
    indptr, indices, _ = reference.spspmm_csr(**{**forward, "size": fuzzer.pick(None, 300)})
    other = forward["values_a" if of_b else "values_b"]
    return {
        **{key: forward[key] for key in ("indptr_a", "indices_a", "indptr_b", "indices_b")},
        "other": other,
        "indptr_c": indptr,
        "indices_c": indices,
        "grad": fuzzer.data(len(indices), other.dtype.name),
        "num_cols": forward["num_cols"],
        "of_b": of_b,
    }


def verdict(indptr_a, indices_a, indptr_b, indices_b, other, indptr_c, indices_c, grad, num_cols, of_b):
    spspmm.check_factors(indptr_a, indices_a, indptr_b, indices_b, num_cols)
    spspmm.check_rows(indptr_c, indices_c)
    need.tensor(other, FLOATS)
    need.like(grad, other, indices_c.shape)
    need.that(indptr_c.shape == indptr_a.shape and indices_c.dtype == indices_b.dtype)
    need.that(other.shape == (indices_a if of_b else indices_b).shape)
    return (indices_b if of_b else indices_a).shape
