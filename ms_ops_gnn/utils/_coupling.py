"""Clebsch-Gordan coefficients in the real basis that e3nn and MindScience use."""

from __future__ import annotations

from fractions import Fraction
from functools import cache
from math import comb, copysign, sqrt

import numpy as np


def _complex_coefficient(l1: int, m1: int, l2: int, m2: int, l3: int) -> float:
    """<l1 m1, l2 m2 | l3 m1+m2> with Condon and Shortley's phase, by Racah's sum in binomials, which is exact."""
    a, b, c, total = l1 + l2 - l3, l1 - l2 + l3, l2 + l3 - l1, l1 + l2 + l3
    steps = range(min(a, l1 - m1, l2 + m2) + 1)
    series = sum((-1) ** z * comb(a, z) * comb(b, l1 - m1 - z) * comb(c, l2 + m2 - z) for z in steps)
    orders = comb(2 * l1, l1 - m1) * comb(2 * l2, l2 - m2) * comb(2 * l3, l3 - m1 - m2)
    return copysign(sqrt(Fraction(series**2 * comb(2 * l1, a) * comb(2 * l2, a), comb(total + 1, a) * orders)), series)


def _real_basis(degree: int) -> np.ndarray:
    """Column m is a real harmonic in complex ones: sines for m < 0, then cosines. The phase makes couplings real."""
    basis = np.zeros((2 * degree + 1, 2 * degree + 1), complex)
    basis[degree, degree] = 1
    for m in range(1, degree + 1):
        pair = [degree - m, degree + m]
        basis[np.ix_(pair, pair)] = np.array([[-1j, 1], [1j * (-1) ** m, (-1) ** m]]) / sqrt(2)
    return basis * (-1j) ** degree


@cache
def coupling(l1: int, l2: int, l3: int) -> np.ndarray:
    """The `[2 l1 + 1, 2 l2 + 1, 2 l3 + 1]` array of norm 1 that no rotation changes: e3nn's `wigner_3j`. Read-only."""
    table = np.zeros((2 * l1 + 1, 2 * l2 + 1, 2 * l3 + 1))
    for m1 in range(-l1, l1 + 1):
        for m2 in range(max(-l2, -l3 - m1), min(l2, l3 - m1) + 1):
            table[l1 + m1, l2 + m2, l3 + m1 + m2] = _complex_coefficient(l1, m1, l2, m2, l3)
    for basis in (_real_basis(l1), _real_basis(l2), _real_basis(l3).conj()):
        table = np.tensordot(table, basis, (0, 0))
    # Kernels skip zeros, so what cancelled must be exactly that.
    table = np.where(np.abs(table.real) < 1e-14, 0.0, table.real) / sqrt(2 * l3 + 1)
    table.flags.writeable = False
    return table
