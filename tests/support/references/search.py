"""Every distance, in float64."""

import itertools

import numpy as np

__all__ = ["knn", "knn_graph", "nearest", "radius", "radius_graph", "radius_graph_pbc"]


def _rows(points):
    return (points[:, None] if points.ndim == 1 else points).astype(np.float64)


def _numbers(batch, points):
    return np.zeros(len(points), np.int64) if batch is None else batch


def _angles(x, query):
    """A vector of zeros is at right angles to any other, and parallel to its like."""
    lengths, length = np.linalg.norm(x, axis=1), np.linalg.norm(query)
    if length == 0:
        return (lengths > 0).astype(float)
    return 1 - np.round(x @ query / (np.where(lengths > 0, lengths, 1) * length), 13)


def _chosen(squares, allowed, k, r):
    (found,) = np.nonzero(allowed if r is None else allowed & (np.sqrt(squares) < r))
    found = found[np.argsort(squares[found], kind="stable")][:k]
    return found if r is None else np.sort(found)


def _padded(rows, size, value):
    return rows if size is None else np.r_[rows, np.full((size - len(rows), rows.shape[1]), value, rows.dtype)]


def search(x, y, k, r, batch_x, batch_y, size, cosine=False, loop=True):
    x, y, edges = _rows(x), _rows(y), [np.zeros((0, 2), int)]
    for query, cloud in enumerate(_numbers(batch_y, y)):
        allowed = (_numbers(batch_x, x) == cloud) & (loop | (np.arange(len(x)) != query))
        found = _chosen(_angles(x, y[query]) if cosine else ((x - y[query]) ** 2).sum(1), allowed, k, r)
        edges.append(np.stack([np.full_like(found, query), found], 1))
    return _padded(np.concatenate(edges), size, -1).T.astype(_numbers(batch_x, x).dtype)


def knn(x, y, k, batch_x=None, batch_y=None, cosine=False, size=None):
    return search(x, y, k, None, batch_x, batch_y, size, cosine)


def knn_graph(x, k, batch=None, loop=False, flow="source_to_target", cosine=False, size=None):
    return search(x, x, k, None, batch, batch, size, cosine, loop)[:: -1 if flow == "source_to_target" else 1]


def radius(x, y, r, batch_x=None, batch_y=None, max_num_neighbors=32, size=None):
    return search(x, y, max_num_neighbors, r, batch_x, batch_y, size)


def radius_graph(x, r, batch=None, loop=False, max_num_neighbors=32, flow="source_to_target", size=None):
    edges = search(x, x, max_num_neighbors, r, batch, batch, size, loop=loop)
    return edges[:: -1 if flow == "source_to_target" else 1]


def nearest(x, y, batch_x=None, batch_y=None):
    return knn(y, x, 1, batch_y, batch_x)[1].astype(_numbers(batch_x, x).dtype)


def radius_graph_pbc(pos, r, cell, pbc=(True, True, True), batch=None, max_num_neighbors=None, size=None):
    pos, numbers, edges = _rows(pos), _numbers(batch, pos), [np.zeros((0, 5), int)]
    for target, cloud in enumerate(numbers):
        lattice = (cell if cell.ndim == 2 else cell[cloud]).astype(np.float64) * np.array(pbc)[:, None]
        inverse = np.linalg.pinv(lattice) * np.array(pbc)
        steps = np.ceil(r * np.linalg.norm(inverse, axis=0) + 0.6 * np.array(pbc)).astype(int)
        around = np.array(list(itertools.product(*(range(-step, step + 1) for step in steps))))
        (atoms,) = np.nonzero(numbers == cloud)
        shifts = (np.round((pos[target] - pos[atoms]) @ inverse).astype(int)[:, None] + around).reshape(-1, 3)
        sources = np.repeat(atoms, len(around))
        squares = ((pos[sources] - pos[target] + shifts @ lattice) ** 2).sum(1)
        found = _chosen(squares, (sources != target) | shifts.any(1), max_num_neighbors, r)
        edges.append(np.c_[sources[found], np.full_like(found, target), shifts[found]])
    edges = np.concatenate(edges).astype(numbers.dtype)
    return _padded(edges[:, :2], size, -1).T, _padded(edges[:, 2:], size, 0)
