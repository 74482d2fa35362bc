"""The few sizes that batches are padded to. A choice depends on the batch alone, so all workers make the same."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ms_ops_gnn.data._checks import to_count

# A drawn sample seldom holds the largest batch of a long run.
_HEADROOM = 1.05
# A smaller size has to save this share of the work to be worth its compilation.
_LEAST_SAVING = 0.1


def _to_size(position: int, size: Any) -> tuple[int, ...]:
    if not isinstance(size, (Sequence, np.ndarray)) or len(size) == 0:
        raise TypeError(f"Buckets: sizes[{position}] must be a tuple such as (nodes, edges), not {size!r}")
    return tuple(to_count("Buckets", f"sizes[{position}][{axis}]", length, 1) for axis, length in enumerate(size))


def _holds(size: Sequence[int], lengths: Sequence[int]) -> bool:
    return all(room >= length for room, length in zip(size, lengths))


class Buckets:
    """A few sizes to pad to, each a tuple of lengths such as `(nodes, edges)`. Each size that is used compiles once.

    The lengths of a size are chosen together: rounding each by itself would compile every combination of them.

    Args:
        sizes: From the smallest to the largest, each holding the one before it.
    """

    def __init__(self, sizes: Sequence[Sequence[int]]) -> None:
        if not np.iterable(sizes):
            raise TypeError(f"Buckets: sizes must be a list of tuples such as (nodes, edges), not {sizes!r}")
        self.sizes = tuple(_to_size(position, size) for position, size in enumerate(sizes))
        if not self.sizes:
            raise ValueError("Buckets: sizes is empty")
        for position, (before, size) in enumerate(zip(self.sizes, self.sizes[1:]), 1):
            if len(size) != len(before) or not _holds(size, before):
                raise ValueError(f"Buckets: sizes[{position}] = {size} must hold the size before it, {before}")

    def __repr__(self) -> str:
        return f"Buckets({list(self.sizes)})"

    @staticmethod
    def from_samples(samples: Any, count: int = 3) -> Buckets:
        """At most `count` sizes for batches like `samples`, which has a row of lengths for each. All of those fit."""
        caller, lengths = "Buckets.from_samples", np.asarray(samples)
        count = to_count(caller, "count", count, 1)
        if lengths.ndim != 2 or lengths.size == 0:
            raise ValueError(f"{caller}: samples must have a row of lengths for each batch, not shape {lengths.shape}")
        if lengths.dtype.kind not in "iu":
            raise TypeError(f"{caller}: samples must hold integers, not {lengths.dtype}")
        if lengths.min() < 0:
            row, axis = np.argwhere(lengths < 0)[0]
            raise ValueError(f"{caller}: samples[{row}, {axis}] = {lengths[row, axis]} is negative")
        lengths = np.maximum(lengths.astype(np.int64), 1)
        relative = lengths / lengths.mean(0)
        # Candidate i is the least size that holds the i + 1 smallest samples.
        candidates = np.maximum.accumulate(lengths[np.argsort(relative.max(1), kind="stable")])
        candidates[-1] = np.ceil(candidates[-1] * _HEADROOM)
        work = (candidates / lengths.mean(0)).sum(1)
        chosen, positions = [len(work) - 1], np.arange(len(work))
        while len(chosen) < count:
            above = np.searchsorted(chosen, positions)
            next_work, served = work[chosen][above], positions - np.array([-1, *chosen])[above]
            saving = np.where(work <= (1 - _LEAST_SAVING) * next_work, served * (next_work - work), 0)
            if saving.max() < _LEAST_SAVING / 2 * len(work) * lengths.shape[1]:
                break
            chosen = sorted([*chosen, int(saving.argmax())])
        return Buckets(candidates[chosen].tolist())

    def fit(self, *lengths: int) -> tuple[int, ...]:
        """The first size that holds `lengths`. If none does, the last is doubled until it does."""
        if len(lengths) != len(self.sizes[0]):
            raise ValueError(f"Buckets.fit: got {len(lengths)} lengths, but a size has {len(self.sizes[0])}")
        lengths = tuple(to_count("Buckets.fit", f"lengths[{axis}]", length) for axis, length in enumerate(lengths))
        size = next((size for size in self.sizes if _holds(size, lengths)), self.sizes[-1])
        while not _holds(size, lengths):
            size = tuple(2 * room for room in size)
        return size


def pad(values: np.ndarray, length: int, fill: int = 0, axis: int = 0) -> np.ndarray:
    """`values`, with `fill` after them along `axis` up to `length`."""
    shape = list(values.shape)
    shape[axis] = length - shape[axis]
    return values if shape[axis] == 0 else np.concatenate([values, np.full(shape, fill, values.dtype)], axis)


def mask(count: int, length: int) -> np.ndarray:
    """True for the first `count` of `length`."""
    return np.arange(length) < count
