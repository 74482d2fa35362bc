"""Every distance, in float64."""

import numpy as np
from support import FLOATS, bits_of, need, padded
from support.inputs import named


def rows_of(points, batch):
    """Padding, which may hold anything, becomes 0."""
    rows = (points[:, None] if points.ndim == 1 else points).astype(np.float64)
    return np.where(clouds_of(batch, points)[:, None] >= 0, rows, 0)


def clouds_of(batch, points):
    return np.zeros(len(points), np.int64) if batch is None else batch


def _angles(x, query):
    """A vector of zeros is at right angles to any other, and parallel to its like."""
    lengths, length = np.linalg.norm(x, axis=1), np.linalg.norm(query)
    if length == 0:
        return (lengths > 0).astype(float)
    return 1 - np.round(x @ query / (np.where(lengths > 0, lengths, 1) * length), 13)


def chosen(squares, allowed, k, r, last_tie=None):
    """`last_tie(d)` is the largest distance that counts as d."""
    (found,) = np.nonzero(allowed if r is None else allowed & (np.sqrt(squares) < r))
    found = found[np.argsort(squares[found], kind="stable")]
    if last_tie and k and k < len(found):
        k = (np.sqrt(squares[found]) <= last_tie(np.sqrt(squares[found[k - 1]]))).sum()
    found = found[:k]
    return found if r is None else np.sort(found)


def search(x, y, k, r, batch_x, batch_y, size, cosine=False, loop=True):
    x, y, edges = rows_of(x, batch_x), rows_of(y, batch_y), [np.zeros((0, 2), int)]
    for query, cloud in enumerate(clouds_of(batch_y, y)):
        allowed = (clouds_of(batch_x, x) == cloud) & (cloud >= 0) & (loop | (np.arange(len(x)) != query))
        found = chosen(_angles(x, y[query]) if cosine else ((x - y[query]) ** 2).sum(1), allowed, k, r)
        edges.append(np.stack([np.full_like(found, query), found], 1))
    return padded(np.concatenate(edges).T, size).astype(clouds_of(batch_x, x).dtype)


def knn(x, y, k, batch_x=None, batch_y=None, cosine=False, size=None, ignore_negative=False):
    return search(x, y, k, None, batch_x, batch_y, size, cosine)


def knn_graph(x, k, batch=None, loop=False, flow="source_to_target", cosine=False, size=None, ignore_negative=False):
    return search(x, x, k, None, batch, batch, size, cosine, loop)[:: -1 if flow == "source_to_target" else 1]


def radius(x, y, r, batch_x=None, batch_y=None, max_num_neighbors=None, size=None, ignore_negative=False):
    return search(x, y, max_num_neighbors, r, batch_x, batch_y, size)


def radius_graph(
    x, r, batch=None, loop=False, max_num_neighbors=None, flow="source_to_target", size=None, ignore_negative=False
):
    edges = search(x, x, max_num_neighbors, r, batch, batch, size, loop=loop)
    return edges[:: -1 if flow == "source_to_target" else 1]


def nearest(x, y, batch_x=None, batch_y=None, ignore_negative=False):
    queries, found = knn(y, x, 1, batch_y, batch_x)
    out = np.full(len(x), -1, clouds_of(batch_x, x).dtype)
    out[queries] = found
    return out


def few(name):
    """The reference compares every pair, so a large input is thinned. test_search.py has large clouds."""
    return lambda inputs: (values := getattr(inputs, name))[:: 1 + len(values) // 48].copy()


def _clouds(inputs):
    return np.arange(0, inputs.rows, 1 + inputs.rows // 48, inputs.indptr.dtype)


def gapped_batch(inputs):
    batch = few("sorted_row")(inputs)
    batch[1::4] = -1
    return batch


PADDING = {**named(batch=gapped_batch), "ignore_negative": True}
_POINTS, _BATCH = named(x=few("edge_features")), named(batch=few("sorted_row"))
_PAIR = {**_POINTS, **named(y=few("row_features"))}
_BATCHES = named(batch_x=few("sorted_row"), batch_y=_clouds)
STRUCTURE = {
    "knn": {**_PAIR, "k": 2, **_BATCHES},
    "knn_graph": {**_POINTS, "k": 3},
    "radius": {**_PAIR, "r": 7.0, **_BATCHES, "max_num_neighbors": 3, **named(size="padded_samples")},
    "radius_graph": {**_POINTS, "r": 7.0, **_BATCH},
    "radius_graph-padded": {**_POINTS, "r": 7.0, **PADDING},
    "nearest": _PAIR,
}


def points(fuzzer, shape, dtype):
    values = fuzzer.data(shape, dtype)
    if values.size and fuzzer.rng.random() < 0.03:
        values.flat[fuzzer.rng.integers(values.size)] = fuzzer.pick(np.nan, np.inf, -np.inf)
    return values


def batch_of(fuzzer, length, clouds, has_padding):
    batch = fuzzer.index(length, clouds, ordered=True)
    if has_padding:
        batch[fuzzer.rng.random(length) < 0.3] = -1
    return batch


def arguments(fuzzer, may_pad=True):
    has_padding = may_pad and fuzzer.flag()
    kind, dims, dtype = fuzzer.pick("pair", "graph", "nearest"), fuzzer.shape(0, 1), fuzzer.pick(*FLOATS)
    x, y = (points(fuzzer, (fuzzer.length(), *dims), dtype) for _ in range(2))
    batches = fuzzer.pick((None, None), tuple(batch_of(fuzzer, len(rows), 3, has_padding) for rows in (x, y)))
    is_nearest, is_graph = kind == "nearest", kind == "graph"
    r_bits = None if is_nearest else fuzzer.pick(None, bits_of(fuzzer.pick(0, 1, 1.5, np.inf)))
    return {
        "x": x,
        "y": None if is_graph else y,
        "batch_x": batches[0],
        "batch_y": None if is_graph else batches[1],
        "k": 1 if is_nearest else fuzzer.pick(0, 1, 3, 40, 2 if r_bits is None else None),
        "r_bits": r_bits,
        "loop": fuzzer.flag(),
        "cosine": r_bits is None and fuzzer.flag(),
        "flip": fuzzer.flag(),
        "is_nearest": is_nearest,
        "size": None if is_nearest else fuzzer.pick(None, None, 9, 99),
        "ignore_negative": has_padding,
    }


def check_cloud(rows, batch, ignore_negative):
    need.tensor(rows, FLOATS, [1, 2])
    need.that(np.isfinite(rows.astype(float)[need.batch(batch, rows, ignore_negative)]).all())


def radius_of(r_bits):
    need.that(isinstance(r_bits, int))
    r = float(np.int64(r_bits).view(np.float64))
    need.that(r >= 0)
    return r


def verdict(x, y, batch_x, batch_y, k, r_bits, loop, cosine, flip, is_nearest, size, ignore_negative):
    check_cloud(x, batch_x, ignore_negative)
    need.that((batch_y is not None) == (y is not None and batch_x is not None))
    if y is not None:
        check_cloud(y, batch_y, ignore_negative)
        need.that(y.dtype == x.dtype and np.prod(x.shape[1:]) == np.prod(y.shape[1:]))
    need.that(k is None or (isinstance(k, int) and k >= 0))
    r = None if r_bits is None else radius_of(r_bits)
    need.that(k is not None if r is None else not cosine)
    queries, clouds = (x, batch_x) if y is None else (y, batch_y)
    count = search(x, queries, k, r, batch_x, clouds, None, loop=loop or y is not None).shape[1]
    if is_nearest:
        need.that(y is not None and k == 1 and r is None and size is None)
        need.that(count == (clouds_of(batch_y, y) >= 0).sum())
        return (len(y),)
    return (2, need.room(count, size))
