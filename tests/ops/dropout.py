"""Only the layers run it: see tests/layers/test_fused.py and tests/cells/test_dropout.py."""

import itertools

import numpy as np
from support import FLOATS, need
from support.streams import key_of, numbers_of

BLOCK = 256


def expected(x, seed, p):
    blocks = (numbers_of(key_of(np.asarray(seed).item(), block)) for block in itertools.count())
    numbers = (number for block in blocks for number in itertools.islice(block, BLOCK // 2))
    halves = (half for number in numbers for half in divmod(number, 2**32)[::-1])
    is_kept = np.fromiter(halves, np.int64, x.size).reshape(x.shape) >= int(p * 2**32)
    return x.astype(np.float64) * is_kept / (1 - p)


def arguments(fuzzer):
    x = fuzzer.data(fuzzer.shape(0, 3), fuzzer.pick(*FLOATS))
    return {"x": x, "seed": fuzzer.seed(), "p": fuzzer.pick(0.0, 0.25, 0.5)}


def verdict(x, seed, p):
    need.tensor(x, FLOATS)
    need.seed(seed)
    need.that(0 <= p < 1)
    return x.shape
