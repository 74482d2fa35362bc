"""Sorts and searches long arrays without missing the cache at most steps, as NumPy's indirect ways would."""

from __future__ import annotations

from typing import Literal

import numpy as np


def order_of(values: np.ndarray, kind: Literal["stable"] | None = None) -> np.ndarray:
    """`np.argsort`. Integers that leave enough bits carry their places along in a plain sort."""
    bits = len(values).bit_length()
    if values.dtype.kind != "i" or bits == 0 or int(values.max()) - int(least := values.min()) >= 2 ** (63 - bits):
        return np.argsort(values, kind=kind)
    packed = np.subtract(values, least, dtype=np.int64)
    packed <<= bits
    packed |= np.arange(len(values))
    packed.sort()
    packed &= 2**bits - 1
    return packed


def search(ascending: np.ndarray, values: np.ndarray, side: Literal["left", "right"]) -> np.ndarray:
    """`np.searchsorted`, for values in no order."""
    order, places = order_of(values), np.empty(len(values), np.int64)
    places[order] = np.searchsorted(ascending, values[order], side)
    return places
