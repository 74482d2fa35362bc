import math
from fractions import Fraction

import numpy as np
from support import FLOATS, need, padded
from support.inputs import named
from support.streams import below, key_of, numbers_of


def _farthest(points, first, count):
    rows, nearest = [first], np.full(len(points), np.inf)
    while len(rows) < count:
        squares = np.zeros(len(points))
        for column in points.T:
            squares += (column - column[rows[-1]]) ** 2
        nearest = np.minimum(nearest, squares)
        nearest[rows[-1]] = -1
        rows.append(int(nearest.argmax()))
    return rows[:count]


def fps(x, batch=None, ratio=0.5, random_start=True, count=None, seed=None, size=None):
    points = np.asfortranarray((x[:, None] if x.ndim == 1 else x).astype(np.float64))
    batch = np.zeros(len(x), np.int64) if batch is None else batch
    rows = []
    for number, begin, length in zip(*np.unique(batch, return_index=True, return_counts=True)):
        length = int(length)
        first = below(numbers_of(key_of(int(seed), int(number))), length) if random_start else 0
        wanted = math.ceil(Fraction(ratio).limit_denominator(10**6) * length) if count is None else min(count, length)
        rows += [begin + row for row in _farthest(points[begin : begin + length], first, wanted)]
    return padded(np.array(rows, batch.dtype), size)


STRUCTURE = {"fps": {**named(x="lattice_points", batch="sorted_row"), "count": 3, "seed": 7}}


def arguments(fuzzer):
    shape = fuzzer.shape(1, 2)
    return {
        "x": fuzzer.data(shape, fuzzer.pick(*FLOATS)),
        "batch": fuzzer.pick(None, fuzzer.index(shape[0], 4, ordered=True)),
        "seed": fuzzer.pick(None, fuzzer.seed()),
        "numerator": fuzzer.pick(1, 2, 3),
        "denominator": fuzzer.pick(3, 7),
        "count": fuzzer.pick(None, None, 0, 2, 40),
        "size": fuzzer.pick(None, None, 3, 99),
    }


def verdict(x, batch, seed, numerator, denominator, count, size):
    need.tensor(x, FLOATS, [1, 2])
    need.batch(batch, x)
    if seed is not None:
        need.seed(seed)
    need.that(isinstance(numerator, int) and isinstance(denominator, int) and 0 < numerator <= denominator < 2**31)
    need.that(count is None or (isinstance(count, int) and count >= 0))
    clouds = [len(x)] if batch is None else np.unique(batch, return_counts=True)[1].tolist()
    total = sum(-(-n * numerator // denominator) if count is None else min(count, n) for n in clouds)
    return (need.room(total, size),)
