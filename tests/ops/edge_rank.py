import numpy as np
from support import need, reference
from support.inputs import named


def coalesce_edges(row, col, weight=None, reduce="sum"):
    edges = list(zip(row.tolist(), col.tolist()))
    rank = {edge: position for position, edge in enumerate(sorted(set(edges)))}
    if weight is not None:
        index = np.array([rank[edge] for edge in edges], int)
        weight = reference.scatter(weight, index, dim_size=len(rank), reduce=reduce)
    return np.array([r for r, _ in rank], row.dtype), np.array([c for _, c in rank], col.dtype), weight


ANY_DTYPE = {
    "coalesce_edges-weight": named(row="row", col="col", weight="edge_features"),
    "coalesce_edges-max": {**named(row="row", col="col", weight="edge_weights"), "reduce": "max"},
}
STRUCTURE = {"coalesce_edges": named(row="row", col="col")}


def arguments(fuzzer):
    edges = fuzzer.length()
    return {"row": fuzzer.index(edges, 5), "col": fuzzer.index(edges, 5)}


def verdict(row, col):
    for index in (row, col):
        need.vectors(index)
        need.that(index.shape == row.shape and (index >= 0).all())
    return row.shape
