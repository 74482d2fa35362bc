import numpy as np
from fuzz_oracle import _need, _size, _sorted, _tensor
from support import FLOATS, INDEX_DTYPES
from support.references.search import search


def bits_of(r):
    return int(np.float64(r).view(np.int64))


def points(fuzzer, shape, dtype):
    values = fuzzer.data(shape, dtype)
    if values.size and fuzzer.rng.random() < 0.03:
        values.flat[fuzzer.rng.integers(values.size)] = fuzzer.pick(np.nan, np.inf, -np.inf)
    return values


def arguments(fuzzer):
    kind, dims, dtype = fuzzer.pick("pair", "graph", "nearest"), fuzzer.shape(0, 1), fuzzer.pick(*FLOATS)
    x, y = (points(fuzzer, (fuzzer.length(), *dims), dtype) for _ in range(2))
    batches = fuzzer.pick((None, None), tuple(fuzzer.index(len(rows), 3, ordered=True) for rows in (x, y)))
    is_nearest, is_graph = kind == "nearest", kind == "graph"
    r_bits = None if is_nearest else fuzzer.pick(None, bits_of(fuzzer.pick(0, 1, 1.5, np.inf)))
    return {
        "x": x,
        "y": None if is_graph else y,
        "batch_x": batches[0],
        "batch_y": None if is_graph else batches[1],
        "k": 1 if is_nearest else fuzzer.pick(0, 1, 3, 40, 2 if r_bits is None else None),
        "r_bits": r_bits,
        "loop": fuzzer.pick(False, True),
        "cosine": r_bits is None and fuzzer.pick(False, True),
        "flip": fuzzer.pick(False, True),
        "is_nearest": is_nearest,
        "size": None if is_nearest else fuzzer.pick(None, None, 9, 99),
    }


def check_cloud(rows, batch):
    _tensor(rows, FLOATS, [1, 2])
    _need(np.isfinite(rows.astype(float)).all())
    if batch is not None:
        _tensor(batch, INDEX_DTYPES, [1])
        _need(len(batch) == len(rows) and (batch >= 0).all())
        _sorted(batch)


def radius_of(r_bits):
    _need(isinstance(r_bits, int))
    r = float(np.int64(r_bits).view(np.float64))
    _need(r >= 0)
    return r


def length_of(count, size):
    _need(size is None or count <= _size(size))
    return count if size is None else size


def verdict(x, y, batch_x, batch_y, k, r_bits, loop, cosine, flip, is_nearest, size):
    check_cloud(x, batch_x)
    _need((batch_y is not None) == (y is not None and batch_x is not None))
    if y is not None:
        check_cloud(y, batch_y)
        _need(y.dtype == x.dtype and np.prod(x.shape[1:]) == np.prod(y.shape[1:]))
    _need(k is None or (isinstance(k, int) and k >= 0))
    r = None if r_bits is None else radius_of(r_bits)
    _need(k is not None if r is None else not cosine)
    queries, clouds = (x, batch_x) if y is None else (y, batch_y)
    count = search(x, queries, k, r, batch_x, clouds, None, loop=loop or y is not None).shape[1]
    if is_nearest:
        _need(y is not None and k == 1 and r is None and size is None and count == len(y))
        return (len(y),)
    return (2, length_of(count, size))
