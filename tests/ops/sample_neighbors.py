"""The sample that a seed gives, in Python's exact integers. That these are fair is tested apart, by their counts."""

import itertools
import math
from bisect import bisect_right
from fractions import Fraction

import numpy as np
from support import FLOATS, array, need, padded
from support.inputs import GRAPH, Input, named
from support.streams import WORD, below, key_of, numbers_of


def _evenly(numbers, edges, count):
    if count == len(edges):
        return list(edges)
    if count > 32:
        half, in_left = len(edges) // 2, 0
        for dealt in range(count):
            in_left += below(numbers, len(edges) - dealt) < half - in_left
        return _evenly(numbers, edges[:half], in_left) + _evenly(numbers, edges[half:], count - in_left)
    chosen = []
    for top in range(len(edges) - count, len(edges)):
        drawn = edges[below(numbers, top + 1)]
        chosen.append(edges[top] if drawn in chosen else drawn)
    return chosen


def _exponential(numbers):
    for whole in itertools.count():
        run = [next(numbers)]
        while (number := next(numbers)) < run[-1]:
            run.append(number)
        if len(run) % 2:
            return whole + run[0] / WORD


def _race(key, edges, weights, count):
    runners = [i for i, weight in enumerate(weights) if weight]
    if count < len(runners):
        runners.sort(key=lambda i: math.log(_exponential(numbers_of(key_of(key, i)))) - math.log(weights[i]))
    return [edges[i] for i in sorted(runners[:count])]


def _raffle(numbers, edges, weights, count):
    scale = Fraction(2) ** (56 - math.frexp(max(weights))[1] - len(edges).bit_length())
    tickets = list(itertools.accumulate(int(Fraction(weight) * scale) for weight in weights))
    return [edges[bisect_right(tickets, below(numbers, tickets[-1]))] for _ in range(count)]


def drawn_edges(key, edges, fanout, replace, weights):
    if fanout == -1:
        fanout, replace = len(edges), False
    if not edges or (weights is not None and not any(weights)):
        return []
    numbers = numbers_of(key)
    if weights is not None:
        return _raffle(numbers, edges, weights, fanout) if replace else _race(key, edges, weights, fanout)
    if replace:
        return [edges[below(numbers, len(edges))] for _ in range(fanout)]
    return _evenly(numbers, edges, min(fanout, len(edges)))


def sample_neighbors_csr(indptr, indices, nodes, fanout, replace=False, weight=None, seed=None, size=None):
    rows = []
    for position, node in enumerate(nodes):
        first, end = int(indptr[node]), int(indptr[node + 1])
        weights = None if weight is None else weight[first:end].astype(np.float64).tolist()
        rows.append(drawn_edges(key_of(int(seed), position), range(first, end), int(fanout), replace, weights))
    edge_id = np.array([edge for row in rows for edge in row], indptr.dtype)
    offsets = np.cumsum([0, *map(len, rows)]).astype(indptr.dtype)
    return offsets, padded(indices[edge_id], size), padded(edge_id, size)


_PLAIN = {**GRAPH, **named(nodes="nodes"), "fanout": 2, "seed": 7}
_RAFFLE = {**_PLAIN, "fanout": 3, "replace": True}
STRUCTURE = {
    "sample_neighbors_csr": _PLAIN,
    "sample_neighbors_csr-many": {**_PLAIN, "fanout": 100},
    "sample_neighbors_csr-replace": {**_RAFFLE, "size": Input("padded_samples")},
    "sample_neighbors_csr-raffle": {**_RAFFLE, "weight": Input("edge_chances")},
    "sample_neighbors_csr-weight": {**_PLAIN, "weight": Input("edge_chances")},
}


def arguments(fuzzer):
    rows, _, edges, graph, _ = fuzzer.graph()
    nodes, seed = fuzzer.index(fuzzer.length() * (rows > 0), max(rows, 1)), fuzzer.seed()
    weight = fuzzer.pick(None, array(fuzzer.rng.integers(fuzzer.pick(-1, 0, 0, 0), 4, edges), fuzzer.pick(*FLOATS)))
    options = {"fanout": fuzzer.pick(-1, 0, 1, 3, 40), "replace": fuzzer.flag()}
    return {
        **graph,
        "nodes": nodes,
        "seed": seed,
        "weight": weight,
        **options,
        "size": fuzzer.pick(None, None, 9, 99),
    }


def verdict(indptr, indices, nodes, seed, weight, fanout, replace, size):
    need.vectors(indptr, indices, nodes)
    need.seed(seed)
    need.that(len(indptr) > 0 and isinstance(fanout, int) and fanout >= -1)
    need.weights(weight, indices)
    need.within(nodes, len(indptr) - 1)
    for node in nodes:
        need.offsets(indptr[node : node + 2], len(indices))
        need.that(weight is None or (weight[indptr[node] : indptr[node + 1]].astype(float) >= 0).all())
    size = None if size is None else need.size(size)
    if replace and fanout > 0:
        need.size(fanout)
    edge_id = sample_neighbors_csr(indptr, indices, nodes, fanout, replace, weight, seed.item())[2]
    need.that((indices[edge_id] >= 0).all() and (size is None or len(edge_id) <= size))
    return (len(nodes) + 1,)
