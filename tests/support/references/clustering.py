"""Brute force in float64 and in Python's integers."""

import math
from fractions import Fraction

import numpy as np
from support.references.sampling import WORD, _below, _key, _numbers

__all__ = ["fps", "graclus_cluster", "grid_cluster", "triplets"]


def _padded(values, size):
    if size is None:
        return values
    return np.concatenate([values, np.full((*values.shape[:-1], size - values.shape[-1]), -1, values.dtype)], -1)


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
        first = _below(_numbers(_key(seed % WORD, int(number))), length) if random_start else 0
        wanted = math.ceil(Fraction(ratio).limit_denominator(10**6) * length) if count is None else min(count, length)
        rows += [begin + row for row in _farthest(points[begin : begin + length], first, wanted)]
    return _padded(np.array(rows, batch.dtype), size)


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


def graclus_cluster(row, col, weight=None, num_nodes=None, seed=None):
    weights = [0.0] * len(row) if weight is None else weight.astype(np.float64).tolist()
    edges = [(min(pair), max(pair)) for pair in zip(row.tolist(), col.tolist())]
    ties = {(a, b): next(_numbers(_key(seed % WORD, (a << 32) + b))) for a, b in set(edges)}
    ranks = [(0, 0) if math.isnan(value) else (1, -value) for value in weights]
    labels = np.arange(max((b + 1 for _, b in edges), default=0) if num_nodes is None else num_nodes, dtype=row.dtype)
    matched = set()
    for *_, (a, b) in sorted(zip(ranks, map(ties.get, edges), edges)):
        if a != b and not matched & {a, b}:
            matched |= {a, b}
            labels[b] = a
    return labels


def triplets(edge_index, num_nodes, size=None, ignore_negative=False):
    source, target = edge_index
    is_real = (edge_index >= 0).all(0)
    arriving = {}
    for edge in np.flatnonzero(is_real):
        arriving.setdefault(target[edge], []).append(edge)
    pairs = [
        (first, second)
        for second in np.flatnonzero(is_real)
        for first in arriving.get(source[second], [])
        if source[first] != target[second]
    ]
    return _padded(np.array(pairs, edge_index.dtype).reshape(-1, 2).T, size)
