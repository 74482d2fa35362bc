import numpy as np
from support import FLOATS, need, reference, widen
from support.inputs import GRAPH, Input, named


def gat_attention_csr(x, score_src, score_dst, indptr, indices, negative_slope=0.2, edge_scale=None, transposed=None):
    score = reference.sddmm_csr(score_dst, score_src, indptr, indices, "add")
    attention = reference.segment_softmax_csr(np.where(score > 0, score, negative_slope * score), indptr)
    return reference.spmm_csr(x, indptr, indices, attention if edge_scale is None else attention * widen(edge_scale))


_PLAIN = {**named(x="col_heads", score_src="col_scores", score_dst="row_scores"), **GRAPH}
FLOAT_ONLY = {
    "gat_attention_csr": _PLAIN,
    "gat_attention_csr-scaled": {**_PLAIN, "negative_slope": 0.5, "edge_scale": Input("edge_scores")},
}
SAMPLE = "gat_attention_csr-scaled"


def arguments(fuzzer):
    (rows, cols, edges, graph, transposed), heads, dtype = fuzzer.graph(), fuzzer.length(), fuzzer.pick(*FLOATS)
    shapes = {"x": (cols, heads, fuzzer.length()), "score_src": (cols, heads), "score_dst": (rows, heads)}
    floats = {key: fuzzer.data(shape, dtype) for key, shape in shapes.items()}
    scale = fuzzer.pick(None, fuzzer.data((edges, heads), dtype))
    return {**floats, **graph, "edge_scale": scale, **transposed, "negative_slope": 0.2}


def verdict(x, score_src, score_dst, indptr, indices, edge_scale, t_indptr, t_indices, t_perm, negative_slope):
    need.tensor(x, FLOATS, [3])
    rows, edges = need.graph(indptr, indices, len(x))
    need.like(score_src, x, x.shape[:2])
    need.like(score_dst, x, (rows, x.shape[1]))
    if edge_scale is not None:
        need.like(edge_scale, x, (edges, x.shape[1]))
    need.transposed((t_indptr, t_indices, t_perm), len(x), edges)
    return (rows, *x.shape[1:])
