"""The walks that a seed gives, in Python's exact numbers. That these are fair is tested apart."""

import itertools
import math
from bisect import bisect_right
from collections import Counter
from fractions import Fraction
from functools import cache

import numpy as np
from support import bits_of, need
from support.inputs import named
from support.streams import below, key_of, numbers_of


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
        return near[below(numbers, len(near))] if kind else before
    proposed = (ahead[below(numbers, len(ahead))] for _ in itertools.count())
    return next(node for node in proposed if node != before and node not in known)


def walks_on(row_of, start, walk_length, p, q, seed):
    neighbors_of = cache(lambda node: set(row_of(node)))
    divisors = (p, 1, q)

    def step(numbers, walk):
        ahead = row_of(walk[-1]) or walk[-1:]
        if len(walk) == 1 or len(ahead) == 1 or p == q == 1:
            return ahead[below(numbers, len(ahead))]
        before = walk[-2]
        for _ in range(8 + min(len(ahead), len(row_of(before)))):
            node = ahead[below(numbers, len(ahead))]
            divisor = p if node == before else 1 if node in neighbors_of(before) else q
            if next(numbers) < min(divisors) / divisor * 2**64:
                return node
        return _counted_step(numbers, before, row_of(before), ahead, divisors)

    walks = [[node] for node in start.tolist()]
    for position, walk in enumerate(walks):
        numbers = numbers_of(key_of(int(seed), position))
        for _ in range(walk_length):
            walk.append(step(numbers, walk))
    return walks


def random_walk(indptr, indices, start, walk_length, p=1.0, q=1.0, seed=None):
    row_of = cache(lambda node: indices[indptr[node] : indptr[node + 1]].tolist())
    walks = walks_on(row_of, start, walk_length, p, q, seed)
    return np.array(walks, indices.dtype).reshape(len(start), walk_length + 1)


# With this seed, the walk from node 0 takes the first edge, which the tests of errors damage.
_WALK = {**named(indptr="indptr", indices="neighbors", start="nodes"), "walk_length": 3, "seed": 7}
STRUCTURE = {"random_walk": _WALK, "random_walk-biased": {**_WALK, "p": 0.3, "q": 2.0}}


def arguments(fuzzer):
    nodes, edges = fuzzer.length() + 1, fuzzer.length() * fuzzer.pick(1, 9)
    return {
        "indptr": fuzzer.index(nodes + 1, edges + 1, ordered=True),
        "indices": fuzzer.index(edges, nodes),
        "start": fuzzer.index(fuzzer.length(), nodes),
        "seed": fuzzer.seed(),
        "walk_length": fuzzer.length(),
        "p_bits": bits_of(fuzzer.pick(1, 1, 0.3, 1e-300, 1e300)),
        "q_bits": bits_of(fuzzer.pick(1, 1, 4, 1e-300, 1e300)),
    }


def verdict(indptr, indices, start, seed, walk_length, p_bits, q_bits):
    need.vectors(indptr, indices, start)
    need.seed(seed)
    need.that(len(indptr) > 0 and isinstance(p_bits, int) and isinstance(q_bits, int))
    p, q = np.array([p_bits, q_bits], np.int64).view(np.float64).tolist()
    need.that(0 < p < math.inf and 0 < q < math.inf)
    need.within(start, len(indptr) - 1)

    def row_of(node):
        need.that(0 <= node < len(indptr) - 1)
        need.offsets(indptr[node : node + 2], len(indices))
        return indices[indptr[node] : indptr[node + 1]].tolist()

    need.within(np.array(walks_on(row_of, start, need.size(walk_length), p, q, seed.item())), len(indptr) - 1)
    return (len(start), walk_length + 1)
