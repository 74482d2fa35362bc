import numpy as np
from fuzz_oracle import _need, _tensor
from support import FLOATS, array
from support.references.clustering import voxel_steps


def arguments(fuzzer):
    shape = fuzzer.shape(1, 2)

    def per_axis(*values):
        return array(fuzzer.rng.choice(values, fuzzer.pick((), 1, shape[1:])), fuzzer.pick(*FLOATS))

    return {
        "pos": fuzzer.data(shape, fuzzer.pick(*FLOATS)),
        "size": per_axis(2**-14, 0.5, 1, 3),
        "start": fuzzer.pick(None, per_axis(-1, 0, 1)),
        "end": fuzzer.pick(None, per_axis(2, 5)),
    }


def verdict(pos, size, start, end):
    _tensor(pos, FLOATS, [1, 2])
    for given in (size, *(value for value in (start, end) if value is not None)):
        _tensor(given, FLOATS, [0, 1])
        _need(given.size in (1, pos.shape[1] if pos.ndim == 2 else 1))
    if pos.size:
        first = pos.astype(float).min(0) if start is None else start.astype(float)
        last = pos.astype(float).max(0) if end is None else end.astype(float)
        _need((size.astype(float) > 0).all() and np.all(first <= last))
        steps, tops = voxel_steps(pos, size, start, end)
        largest, stride = 0, 1
        for reach, top in zip(abs(steps).max(0), tops):
            largest, stride = largest + int(reach) * stride, stride * (int(top) + 1)
        _need(largest < 2**63 - 1)
    return (len(pos),)
