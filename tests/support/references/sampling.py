"""The sample that a seed gives, in Python's exact integers. That these are fair is tested apart, by their counts."""

import itertools
import math
from bisect import bisect_right
from fractions import Fraction

import numpy as np

__all__ = ["sample_neighbors_csr"]

WORD, STEP, FEW = 2**64, 0x9E3779B97F4A7C15, 32


def _splitmix(key, number):
    bits = (key + (number + 1) * STEP) % WORD
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % WORD
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % WORD
    return bits ^ bits >> 31


def _key(seed, stream):
    return _splitmix(_splitmix(0, seed), stream)


def _numbers(key):
    return (_splitmix(key, number) for number in itertools.count())


def _below(numbers, bound):
    return next(numbers) * bound // WORD


def _evenly(numbers, edges, count):
    if count == len(edges):
        return list(edges)
    if count > FEW:
        half, in_left = len(edges) // 2, 0
        for dealt in range(count):
            in_left += _below(numbers, len(edges) - dealt) < half - in_left
        return _evenly(numbers, edges[:half], in_left) + _evenly(numbers, edges[half:], count - in_left)
    chosen = []
    for top in range(len(edges) - count, len(edges)):
        drawn = edges[_below(numbers, top + 1)]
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
        runners.sort(key=lambda i: math.log(_exponential(_numbers(_key(key, i)))) - math.log(weights[i]))
    return [edges[i] for i in sorted(runners[:count])]


def _raffle(numbers, edges, weights, count):
    scale = Fraction(2) ** (56 - math.frexp(max(weights))[1] - len(edges).bit_length())
    tickets = list(itertools.accumulate(int(Fraction(weight) * scale) for weight in weights))
    return [edges[bisect_right(tickets, _below(numbers, tickets[-1]))] for _ in range(count)]


def _row(key, edges, fanout, replace, weights):
    if fanout == -1:
        fanout, replace = len(edges), False
    if not edges or (weights is not None and not any(weights)):
        return []
    numbers = _numbers(key)
    if weights is not None:
        return _raffle(numbers, edges, weights, fanout) if replace else _race(key, edges, weights, fanout)
    if replace:
        return [edges[_below(numbers, len(edges))] for _ in range(fanout)]
    return _evenly(numbers, edges, min(fanout, len(edges)))


def sample_neighbors_csr(indptr, indices, nodes, fanout, replace=False, weight=None, seed=None, size=None):
    rows = []
    for position, node in enumerate(nodes):
        first, end = int(indptr[node]), int(indptr[node + 1])
        weights = None if weight is None else weight[first:end].astype(np.float64).tolist()
        rows.append(_row(_key(int(seed), position), range(first, end), int(fanout), replace, weights))
    edge_id = np.array([edge for row in rows for edge in row], indptr.dtype)
    padding = (0, 0 if size is None else size - len(edge_id))
    offsets = np.cumsum([0, *map(len, rows)]).astype(indptr.dtype)
    return offsets, np.pad(indices[edge_id], padding, constant_values=-1), np.pad(edge_id, padding, constant_values=-1)
