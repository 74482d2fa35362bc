import math
from fractions import Fraction

import numpy as np
from support import FLOATS, need, padded
from support.inputs import named
from support.streams import below, key_of, numbers_of

from ops.padded_search import batch_of, rows_of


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


def fps(x, batch=None, ratio=0.5, random_start=True, count=None, seed=None, size=None, ignore_negative=False):
    points = rows_of(x, batch)
    batch = np.zeros(len(x), np.int64) if batch is None else batch
    rows = []
    for number in np.unique(batch[batch >= 0]):
        own = np.flatnonzero(batch == number)
        length = len(own)
        first = below(numbers_of(key_of(int(seed), int(number))), length) if random_start else 0
        wanted = math.ceil(Fraction(ratio).limit_denominator(10**6) * length) if count is None else min(count, length)
        rows += [own[row] for row in _farthest(np.asfortranarray(points[own]), first, wanted)]
    return padded(np.array(rows, batch.dtype), size)


STRUCTURE = {"fps": {**named(x="lattice_points", batch="sorted_row"), "count": 3, "seed": 7}}


def arguments(fuzzer, may_pad=True):
    shape, has_padding = fuzzer.shape(1, 2), may_pad and fuzzer.flag()
    return {
        "x": fuzzer.data(shape, fuzzer.pick(*FLOATS)),
        "batch": fuzzer.pick(None, batch_of(fuzzer, shape[0], 4, has_padding)),
        "seed": fuzzer.pick(None, fuzzer.seed()),
        "numerator": fuzzer.pick(1, 2, 3),
        "denominator": fuzzer.pick(3, 7),
        "count": fuzzer.pick(None, None, 0, 2, 40),
        "size": fuzzer.pick(None, None, 3, 99),
        "ignore_negative": has_padding,
    }


def verdict(x, batch, seed, numerator, denominator, count, size, ignore_negative):
    need.tensor(x, FLOATS, [1, 2])
    is_real = need.batch(batch, x, ignore_negative)
    if seed is not None:
        need.seed(seed)
    need.that(isinstance(numerator, int) and isinstance(denominator, int) and 0 < numerator <= denominator < 2**31)
    need.that(count is None or (isinstance(count, int) and count >= 0))
    clouds = [len(x)] if batch is None else np.unique(batch[is_real], return_counts=True)[1].tolist()
    total = sum(-(-n * numerator // denominator) if count is None else min(count, n) for n in clouds)
    return (need.room(total, size),)
