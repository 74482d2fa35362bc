"""Whether a result is right, by brute force in float64 on a sample of it."""

from __future__ import annotations

import numpy as np

from benchmarks.points.cases import PointCase

_CENTRES, _STEPS = 12, 12
# Peers round distances to float32, and cdist takes them from products.
_TOLERANCE = 1e-4


def _distances(case: PointCase, cloud: np.ndarray, row: int) -> np.ndarray:
    gaps = np.subtract(cloud, cloud[row], dtype=np.float64)
    if case.op == "periodic":
        gaps -= gaps.round()
    return np.sqrt(np.einsum("ij,ij->i", gaps, gaps))


def _has_right_neighbors(case: PointCase, cloud: np.ndarray, centre: int, found: np.ndarray) -> bool:
    if len(set(found)) != len(found) or not ((found >= 0) & (found < case.points)).all():
        return False
    distances = _distances(case, cloud, centre)
    if case.op == "knn":
        limit = np.partition(distances, case.count - 1)[case.count - 1]
        return len(found) == case.count and distances[found].max() <= limit * (1 + _TOLERANCE)
    distances[centre] = np.inf
    surely = np.flatnonzero(distances < case.amount * (1 - _TOLERANCE))
    return bool(np.isin(surely, found).all() and (distances[found] < case.amount * (1 + _TOLERANCE)).all())


def _is_farthest_first(case: PointCase, cloud: np.ndarray, samples: np.ndarray) -> bool:
    if len(set(samples)) != case.count or not ((samples >= 0) & (samples < case.points)).all():
        return False
    nearest = np.full(case.points, np.inf)
    for last, following in zip(samples[:_STEPS], samples[1:]):
        nearest = np.minimum(nearest, _distances(case, cloud, last))
        if nearest[following] < nearest.max() * (1 - _TOLERANCE):
            return False
    return True


def is_right(case: PointCase, result: np.ndarray) -> bool:
    """`result` is as `Form.read` gives it. Radius graphs are symmetric, so either of their rows may be the centres."""
    if case.op == "fps":
        last = result[-case.count :] - (case.clouds - 1) * case.points
        return len(result) == case.clouds * case.count and _is_farthest_first(case, case.x[-1], last)
    # Rows 25 and 500 are the first equal point and the first outlier.
    rows = np.r_[25, 500, np.random.default_rng(0).integers(0, 2**31, _CENTRES - 2)] % (case.clouds * case.points)
    is_checked = np.zeros(case.clouds * case.points, bool)
    is_checked[rows] = True
    centres, neighbors = result[:, is_checked[result[0]]]
    for row in rows:
        cloud, centre = divmod(row, case.points)
        if not _has_right_neighbors(case, case.x[cloud], centre, neighbors[centres == row] - cloud * case.points):
            return False
    return True
