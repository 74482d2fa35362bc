"""Spherical harmonics by SciPy, and the matrices by which a rotation or a reflection acts on irreps."""

import math
import re

import numpy as np
from scipy.linalg import block_diag
from scipy.special import lpmv


def of_degree(vectors, degree):
    """Of norm 1, about the pole y, with the azimuth from z towards x and no sign for odd orders: e3nn's convention."""
    x, y, z = np.moveaxis(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), -1, 0)
    azimuth, columns = np.arctan2(x, z), []
    for order in range(-degree, degree + 1):
        m = abs(order)
        scale = (-1) ** m * math.sqrt((2 if m else 1) * math.factorial(degree - m) / math.factorial(degree + m))
        columns.append(scale * lpmv(m, degree, y) * (np.sin if order < 0 else np.cos)(m * azimuth))
    return np.stack(columns, -1)


def harmonics(vectors, lmax, normalize=True, normalization="component"):
    vectors, parts = vectors.astype(np.float64), []
    for degree in range(lmax + 1):
        square = {"norm": 1, "component": 2 * degree + 1, "integral": (2 * degree + 1) / (4 * np.pi)}[normalization]
        growth = 1 if normalize else np.linalg.norm(vectors, axis=-1, keepdims=True) ** degree
        parts.append(of_degree(vectors, degree) * math.sqrt(square) * growth)
    return np.concatenate(parts, -1)


def random_orthogonal(rng, determinant):
    matrix = np.linalg.qr(rng.standard_normal((3, 3)))[0]
    return matrix * np.sign(np.linalg.det(matrix)) * determinant


def action(irreps, matrix):
    """Where vectors become `vectors @ matrix`, features of these irreps become `features @ action(irreps, matrix)`."""
    sign, points, blocks = np.sign(np.linalg.det(matrix)), np.random.default_rng(0).standard_normal((60, 3)), []
    for channels, degree, parity in re.findall(r"(?:(\d+)x)?(\d+)([eo])", irreps):
        before, after = (of_degree(p, int(degree)) for p in (points, points @ matrix * sign))
        blocks += [np.linalg.lstsq(before, after, None)[0] * (sign if parity == "o" else 1)] * int(channels or 1)
    return block_diag(*blocks)
