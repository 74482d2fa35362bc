"""The walks and the non-edges that a seed gives, in Python's exact numbers. That these are fair is tested apart."""

import itertools
from bisect import bisect_right
from collections import Counter
from fractions import Fraction
from functools import cache

import numpy as np
from support.references.sampling import _below, _key, _numbers

__all__ = ["negative_sampling", "random_walk"]


def _counted_step(numbers, before, behind, ahead, divisors):
    known, counts = set(behind) - {before}, Counter(ahead)
    if len(ahead) <= len(behind):
        near = [node for node in ahead if node in known]
    else:
        near = [node for node in dict.fromkeys(behind) if node != before for _ in range(counts[node])]
    sizes = counts[before], len(near), len(ahead) - counts[before] - len(near)
    totals = list(itertools.accumulate(size / Fraction(divisor) for size, divisor in zip(sizes, divisors)))
    kind = bisect_right(totals, totals[-1] * next(numbers) / 2**64)
    if kind < 2:
        return near[_below(numbers, len(near))] if kind else before
    proposed = (ahead[_below(numbers, len(ahead))] for _ in itertools.count())
    return next(node for node in proposed if node != before and node not in known)


def walks_on(row_of, start, walk_length, p, q, seed):
    neighbors_of = cache(lambda node: set(row_of(node)))
    divisors = (p, 1, q)

    def step(numbers, walk):
        ahead = row_of(walk[-1]) or walk[-1:]
        if len(walk) == 1 or len(ahead) == 1 or p == q == 1:
            return ahead[_below(numbers, len(ahead))]
        before = walk[-2]
        for _ in range(8 + min(len(ahead), len(row_of(before)))):
            node = ahead[_below(numbers, len(ahead))]
            divisor = p if node == before else 1 if node in neighbors_of(before) else q
            if next(numbers) < min(divisors) / divisor * 2**64:
                return node
        return _counted_step(numbers, before, row_of(before), ahead, divisors)

    walks = [[node] for node in start.tolist()]
    for position, walk in enumerate(walks):
        numbers = _numbers(_key(int(seed), position))
        for _ in range(walk_length):
            walk.append(step(numbers, walk))
    return walks


def random_walk(indptr, indices, start, walk_length, p=1.0, q=1.0, seed=None):
    row_of = cache(lambda node: indices[indptr[node] : indptr[node + 1]].tolist())
    walks = walks_on(row_of, start, walk_length, p, q, seed)
    return np.array(walks, indices.dtype).reshape(len(start), walk_length + 1)


def negative_sampling(edge_index, num_nodes, num_neg_samples=None, seed=None, size=None):
    has_loops, edges = isinstance(num_nodes, (tuple, list)), edge_index.shape[1]
    sources, width = num_nodes if has_loops else (num_nodes, num_nodes - 1)
    wanted = min(edges if num_neg_samples is None else num_neg_samples, sources * width)
    if sources * width <= 4 * (edges + wanted):
        order = sorted(range(sources * width), key=lambda number: next(_numbers(_key(int(seed), number))))
        candidates = (divmod(number, width) for number in order)
    else:
        streams = (_numbers(_key(int(seed), number)) for number in itertools.count())
        candidates = ((_below(numbers, sources), _below(numbers, width)) for numbers in streams)
    taken, sample = set(zip(*edge_index.tolist())), []
    for source, column in candidates:
        pair = source, column + (not has_loops and column >= source)
        if len(sample) == wanted:
            break
        if pair not in taken:
            taken.add(pair)
            sample.append(pair)
    sample += [(-1, -1)] * (0 if size is None else size - len(sample))
    return np.array(sample, edge_index.dtype).reshape(-1, 2).T.copy()
