import numpy as np
from support import FLOATS, array, need
from support.inputs import named


def voxel_steps(pos, size, start, end):
    """How many whole voxels each point, and the end, are from the start. Only here does rounding to float32 matter."""
    kind = np.float64 if pos.dtype == np.float64 else np.float32
    pos = (pos[:, None] if pos.ndim == 1 else pos).astype(kind)
    size = np.asarray(size).astype(kind)
    start = pos.min(0) if start is None else np.asarray(start).astype(kind)
    end = pos.max(0) if end is None else np.asarray(end).astype(kind)
    return np.trunc((pos - start) / size), np.broadcast_to(np.trunc((end - start) / size), pos.shape[1:])


def grid_cluster(pos, size, start=None, end=None):
    if pos.size == 0:
        return np.zeros(len(pos), np.int64)
    steps, last = voxel_steps(pos, size, start, end)
    numbers, stride = np.zeros(len(pos), object), 1
    for column, top in zip(steps.T, last):
        numbers += column.astype(np.int64).astype(object) * stride
        stride *= int(top) + 1
    return numbers.astype(np.int64)


STRUCTURE = {
    "grid_cluster": named(pos="lattice_points", size=lambda inputs: array([0.75] * inputs.width, inputs.dtype))
}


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
    need.tensor(pos, FLOATS, [1, 2])
    for given in (size, *(value for value in (start, end) if value is not None)):
        need.tensor(given, FLOATS, [0, 1])
        need.that(given.size in (1, pos.shape[1] if pos.ndim == 2 else 1))
    if pos.size:
        first = pos.astype(float).min(0) if start is None else start.astype(float)
        last = pos.astype(float).max(0) if end is None else end.astype(float)
        need.that((size.astype(float) > 0).all() and np.all(first <= last))
        steps, tops = voxel_steps(pos, size, start, end)
        largest, stride = 0, 1
        for reach, top in zip(abs(steps).max(0), tops):
            largest, stride = largest + int(reach) * stride, stride * (int(top) + 1)
        need.that(largest < 2**63 - 1)
    return (len(pos),)
