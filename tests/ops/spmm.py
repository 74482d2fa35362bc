import numpy as np
from support import FLOATS, need, reference, widen
from support.inputs import GRAPH, Input
from support.segments import per_edge

from ms_ops_gnn._enums import MAX, MEAN, MIN, SUM


def spmm_csr(x, indptr, indices, weight=None, reduce="sum", transposed=None, op="mul", perm=None):
    messages = per_edge(x, indices, indptr)
    if weight is not None:
        weight = widen(weight if perm is None else weight[perm]).reshape(weight.shape + (1,) * (x.ndim - weight.ndim))
        with np.errstate(all="ignore"):
            messages = messages * weight if op == "mul" else messages + weight
    return reference.segment_csr(messages, indptr, reduce=reduce)


def _calls():
    for reduce in ("sum", "mean", "min", "max"):
        flat, heads = ({"x": Input(x), **GRAPH, "reduce": reduce} for x in ("col_features", "col_heads"))
        by_head = Input("edge_scores" if reduce in ("sum", "max") else "edge_weights")
        yield f"spmm_csr-{reduce}", flat
        yield f"spmm_csr-{reduce}-weight", {**flat, "weight": Input("edge_weights")}
        yield f"spmm_csr-{reduce}-heads", {**heads, "weight": by_head}


FLOAT_ONLY = dict(_calls())
SAMPLE = "spmm_csr-mean-heads"


def arguments(fuzzer):
    (rows, cols, edges, graph, transposed), features, dtype = fuzzer.graph(), fuzzer.shape(1, 2), fuzzer.pick(*FLOATS)
    weight = fuzzer.pick(None, *(fuzzer.data((edges, *features[:axes]), dtype) for axes in range(3)))
    reduce, to = fuzzer.pick((SUM, None), (MEAN, None), (MIN, None), (MAX, None), (SUM, cols), (MEAN, cols))
    options = {"transpose_to": to, "reduce": reduce, "with_arg": reduce in (MIN, MAX) and fuzzer.flag()}
    x = fuzzer.data((cols if to is None else rows, *features), dtype)
    return {"x": x, **graph, "weight": weight, **transposed, **options}


def verdict(x, indptr, indices, weight, t_indptr, t_indices, t_perm, transpose_to, reduce, with_arg):
    need.tensor(x, FLOATS, [2, 3])
    need.that(reduce in ((MIN, MAX) if with_arg else (SUM, MEAN, MIN, MAX)))
    cols, given = len(x) if transpose_to is None else need.size(transpose_to), (t_indptr, t_indices, t_perm)
    rows, edges = need.graph(indptr, indices, cols)
    if weight is not None:
        need.like(weight, x, (edges,), (edges, *x.shape[1:-1]), (edges, *x.shape[1:]))
    need.transposed(given, cols, edges)
    if transpose_to is None:
        return (rows, *x.shape[1:])
    need.that(reduce in (SUM, MEAN) and len(x) == rows)
    if t_indptr is not None:
        right, covered = reference.csr_transpose(indptr, indices, cols), indptr[-1] - indptr[0]
        need.that((t_indptr == right[0]).all())
        need.that(all((part[:covered] == other[:covered]).all() for part, other in zip(given[1:], right[1:])))
        if any((part != other).any() for part, other in zip(given, right)):
            raise need.Either  # it differs only in the edges that are never read
    return (cols, *x.shape[1:])
