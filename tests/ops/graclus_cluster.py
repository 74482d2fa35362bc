import math

import numpy as np
from support import FLOATS, array, need
from support.inputs import named
from support.streams import key_of, numbers_of


def graclus_cluster(row, col, weight=None, num_nodes=None, seed=None):
    weights = [0.0] * len(row) if weight is None else weight.astype(np.float64).tolist()
    edges = [(min(pair), max(pair)) for pair in zip(row.tolist(), col.tolist())]
    ties = {(a, b): next(numbers_of(key_of(int(seed), (a << 32) + b))) for a, b in set(edges)}
    ranks = [(0, 0) if math.isnan(value) else (1, -value) for value in weights]
    labels = np.arange(max((b + 1 for _, b in edges), default=0) if num_nodes is None else num_nodes, dtype=row.dtype)
    matched = set()
    for *_, (a, b) in sorted(zip(ranks, map(ties.get, edges), edges)):
        if a != b and not matched & {a, b}:
            matched |= {a, b}
            labels[b] = a
    return labels


STRUCTURE = {
    "graclus_cluster": {**named(row="row", col="col", weight="edge_chances", num_nodes="num_nodes"), "seed": 7}
}


def arguments(fuzzer):
    nodes, edges = fuzzer.length() + 1, fuzzer.length()
    weight = array(fuzzer.rng.choice([-1, 0, 2, float("inf"), float("nan")], edges), fuzzer.pick(*FLOATS))
    return {
        "row": fuzzer.index(edges, nodes),
        "col": fuzzer.index(edges, nodes),
        "seed": fuzzer.seed(),
        "weight": fuzzer.pick(None, weight),
        "num_nodes": fuzzer.pick(None, nodes),
    }


def verdict(row, col, seed, weight, num_nodes):
    need.vectors(row, col)
    need.seed(seed)
    need.that(row.shape == col.shape)
    need.weights(weight, row)
    nodes = need.size(max([-1, *row.tolist(), *col.tolist()]) + 1 if num_nodes is None else num_nodes)
    for ends in (row, col):
        need.within(ends, nodes)
    return (nodes,)
