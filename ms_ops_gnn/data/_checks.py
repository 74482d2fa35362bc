"""Checks of the arguments that are plain Python values."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np


def to_count(caller: str, name: str, value: Any, least: int = 0) -> int:
    """A plain int, of at least `least`."""
    is_integer = isinstance(value, (int, np.integer)) or (isinstance(value, np.ndarray) and value.dtype.kind in "iu")
    if isinstance(value, bool) or not is_integer or np.ndim(value) != 0:
        raise TypeError(f"{caller}: {name} must be an int, not {value!r}")
    if value < least:
        raise ValueError(f"{caller}: {name} must be at least {least}, not {value}")
    return operator.index(value)


def to_flag(caller: str, name: str, value: Any) -> bool:
    if not isinstance(value, (bool, np.bool_)):
        raise TypeError(f"{caller}: {name} must be a bool, not {value!r}")
    return bool(value)


def to_ratio(caller: str, name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, (int, float, np.integer, np.floating)):
        raise TypeError(f"{caller}: {name} must be a number, not {value!r}")
    if not 0 <= value < np.inf:
        raise ValueError(f"{caller}: {name} must be finite and not negative, not {value}")
    return float(value)
