import numpy as np
from support import FLOATS, need
from support.inputs import GRAPH, named
from support.segments import expand, per_edge

from ms_ops_gnn._enums import EDGE_DOT


def sddmm_csr(a, b, indptr, indices, op="dot", transposed=None):
    left, right = per_edge(a, expand(indptr, len(indices)), indptr), per_edge(b, indices, indptr)
    with np.errstate(all="ignore"):
        out = {"dot": np.multiply, "add": np.add, "sub": np.subtract, "mul": np.multiply}[op](left, right)
        return out.sum(-1) if op == "dot" else out


_FLAT = {**named(a="row_features", b="col_features"), **GRAPH}
FLOAT_ONLY = {f"sddmm_csr-{op}": {**_FLAT, "op": op} for op in ("dot", "add", "sub", "mul")}
FLOAT_ONLY["sddmm_csr-heads"] = {**named(a="row_heads", b="col_heads"), **GRAPH}


def arguments(fuzzer):
    (rows, cols, edges, graph, transposed), op, dtype = fuzzer.graph(), fuzzer.pick(*range(6)), fuzzer.pick(*FLOATS)
    features = fuzzer.shape(int(op == EDGE_DOT), 2)
    scale = fuzzer.pick(None, fuzzer.data((edges, *(features[:-1] if op == EDGE_DOT else features)), dtype))
    a, b = fuzzer.data((rows, *features), dtype), fuzzer.data((cols, *features), dtype)
    return {"a": a, "b": b, **graph, "edge_scale": scale, **transposed, "op": op, "negative_slope": 0.2}


def verdict(a, b, indptr, indices, edge_scale, t_indptr, t_indices, t_perm, op, negative_slope):
    need.that(op in range(6))
    need.tensor(b, FLOATS, range(2 if op == EDGE_DOT else 1, 9))
    rows, edges = need.graph(indptr, indices, len(b))
    need.like(a, b, (rows, *b.shape[1:]))
    need.transposed((t_indptr, t_indices, t_perm), len(b), edges)
    shape = (edges, *(b.shape[1:-1] if op == EDGE_DOT else b.shape[1:]))
    if edge_scale is not None:
        need.like(edge_scale, a, shape)
    return shape
