"""Pairs of nodes as single integers, which can be sorted and searched."""

from __future__ import annotations

from typing import Any

import numpy as np

from ms_ops_gnn.data._checks import to_count
from ms_ops_gnn.data._search import order_of, search

# Its square fits in an int64.
_MOST_NODES = 2**31


def to_num_nodes(caller: str, num_nodes: Any) -> int:
    count = to_count(caller, "num_nodes", num_nodes)
    if count > _MOST_NODES:
        raise ValueError(f"{caller}: num_nodes must be at most {_MOST_NODES}, not {count}")
    return count


def directed_keys(edges: np.ndarray, num_nodes: int) -> np.ndarray:
    return edges[0].astype(np.int64) * num_nodes + edges[1]


def _low_and_high(edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.minimum(*edges, dtype=np.int64), np.maximum(*edges, dtype=np.int64)


def undirected_keys(edges: np.ndarray, num_nodes: int) -> np.ndarray:
    """The same for an edge and its reverse."""
    low, high = _low_and_high(edges)
    return low * num_nodes + high


class FreePairs:
    """The pairs of two nodes that no edge joins either way, by rank. A draw of ranks is never rejected, however few."""

    def __init__(self, edges: np.ndarray, num_nodes: int) -> None:
        low, high = _low_and_high(edges)
        # Pairs are numbered along the rows of a triangle.
        taken = np.unique((high * (high - 1) // 2 + low)[low != high])
        self.count, self._free_below = num_nodes * (num_nodes - 1) // 2 - len(taken), taken - np.arange(len(taken))

    def __getitem__(self, ranks: np.ndarray) -> np.ndarray:
        """A row of the lower nodes, and one of the higher."""
        numbers = ranks + search(self._free_below, ranks, "right")
        # The root is rounded, so this may be the row before.
        high = np.sqrt(2.0 * numbers).astype(np.int64)
        high += high * (high + 1) // 2 <= numbers
        return np.stack([numbers - high * (high - 1) // 2, high])


def either_way(pairs: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return np.where(rng.random(pairs.shape[1]) < 0.5, pairs, pairs[::-1])


class EdgeFinder:
    """Finds the edges that join two nodes, in either direction."""

    def __init__(self, edges: np.ndarray, num_nodes: int) -> None:
        keys = undirected_keys(edges, num_nodes)
        self._order = order_of(keys)
        self._keys, self._num_nodes = keys[self._order], num_nodes

    def between(self, pairs: np.ndarray) -> np.ndarray:
        """Their places among the edges, ascending and distinct."""
        keys = np.unique(undirected_keys(pairs, self._num_nodes))
        starts, ends = np.searchsorted(self._keys, keys, "left"), np.searchsorted(self._keys, keys, "right")
        counts = ends - starts
        return np.sort(self._order[np.arange(counts.sum()) + np.repeat(ends - np.cumsum(counts), counts)])
