import numpy as np
from fuzz_oracle import _need, _size, _sorted, _tensor
from support import FLOATS, INDEX_DTYPES


def arguments(fuzzer):
    shape = fuzzer.shape(1, 2)
    return {
        "x": fuzzer.data(shape, fuzzer.pick(*FLOATS)),
        "batch": fuzzer.pick(None, fuzzer.index(shape[0], 4, ordered=True)),
        "seed": fuzzer.pick(None, fuzzer.index(fuzzer.pick((), 1), 99)),
        "numerator": fuzzer.pick(1, 2, 3),
        "denominator": fuzzer.pick(3, 7),
        "count": fuzzer.pick(None, None, 0, 2, 40),
        "size": fuzzer.pick(None, None, 3, 99),
    }


def verdict(x, batch, seed, numerator, denominator, count, size):
    _tensor(x, FLOATS, [1, 2])
    if batch is not None:
        _tensor(batch, INDEX_DTYPES, [1])
        _need(len(batch) == len(x) and (batch >= 0).all())
        _sorted(batch)
    if seed is not None:
        _tensor(seed, INDEX_DTYPES)
        _need(seed.size == 1)
    _need(isinstance(numerator, int) and isinstance(denominator, int) and 0 < numerator <= denominator < 2**31)
    _need(count is None or (isinstance(count, int) and count >= 0))
    clouds = [len(x)] if batch is None else np.unique(batch, return_counts=True)[1].tolist()
    total = sum(-(-n * numerator // denominator) if count is None else min(count, n) for n in clouds)
    _need(size is None or total <= _size(size))
    return (total if size is None else size,)
