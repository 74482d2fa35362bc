"""Searches a long sorted array for many values."""

from typing import Literal

import numpy as np


def search(ascending: np.ndarray, values: np.ndarray, side: Literal["left", "right"]) -> np.ndarray:
    """`np.searchsorted`, which for values in no order would miss the cache at most steps."""
    order, places = np.argsort(values), np.empty(len(values), np.int64)
    places[order] = np.searchsorted(ascending, values[order], side)
    return places
