"""Only the layers run it: see tests/layers/test_fused.py."""

import numpy as np
from support import FLOATS, need

from ms_ops_gnn._enums import MEAN, SUM
from ops import bias_relu, spmm


def expected(x, indptr, indices, weight, t_indptr, t_indices, t_perm, addend, eps, bias, transpose_to, reduce, relu):
    """For one weight to an edge."""
    identity = np.eye(len(x) if transpose_to is None else transpose_to)
    matrix = spmm.spmm_csr(identity, indptr, indices, weight, "mean" if reduce == MEAN else "sum")
    matrix = matrix if transpose_to is None else matrix.T
    if eps is not None:
        matrix = matrix + (1 + eps.astype(np.float64)) * identity
    out = matrix @ x.astype(np.float64) + (0 if addend is None else addend.astype(np.float64))
    return bias_relu.expected(out, bias, None, relu)


def arguments(fuzzer):
    (rows, cols, edges, graph, transposed), width, dtype = fuzzer.graph(), fuzzer.length(), fuzzer.pick(*FLOATS)
    to = fuzzer.pick(None, cols)
    sources, targets = (cols, rows) if to is None else (rows, cols)
    weight, addend, eps, bias = (
        fuzzer.pick(None, fuzzer.data(shape, dtype)) for shape in (edges, (targets, width), 1, width)
    )
    terms = {"addend": addend, "eps": eps if rows == cols else None, "bias": bias}
    options = {"transpose_to": to, "reduce": fuzzer.pick(SUM, MEAN), "relu": fuzzer.flag()}
    return {"x": fuzzer.data((sources, width), dtype), **graph, "weight": weight, **transposed, **terms, **options}


def verdict(x, addend, eps, bias, relu, **product):
    need.tensor(x, FLOATS, [2])
    need.that(product["reduce"] in (SUM, MEAN))
    shape = spmm.verdict(x, **product, with_arg=False)
    need.that(eps is None or shape == x.shape)
    for value, its_shape in (addend, shape), (eps, (1,)), (bias, shape[1:]):
        if value is not None:
            need.like(value, x, its_shape)
    return shape
