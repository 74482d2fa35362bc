"""Small random graphs of four families. All have twice as many links as nodes, so only their structure differs."""

from __future__ import annotations

from typing import Any

import numpy as np

FAMILIES = ("uniform", "hubs", "ring", "plane")
DEGREES = 8


def _costs(rng: np.random.Generator, family: str, nodes: int, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A cost for each pair of nodes. The cheapest pairs are linked."""
    chance = rng.exponential(size=len(first))
    if family == "hubs":
        return chance * (first + 1) * (second + 1)
    if family == "ring":
        return np.minimum(second - first, nodes - second + first) + chance
    if family == "plane":
        points = rng.random((nodes, 2))
        return np.linalg.norm(points[first] - points[second], axis=1)
    return chance


def make_graph(rng: np.random.Generator) -> dict[str, Any]:
    """One of 10 to 40 nodes. `x` is each node's degree, one-hot, and `y` the family."""
    label, nodes = rng.integers(len(FAMILIES)), int(rng.integers(10, 41))
    pairs = np.array(np.triu_indices(nodes, 1), np.int32)
    links = pairs[:, np.argsort(_costs(rng, FAMILIES[label], nodes, *pairs))[: 2 * nodes]]
    degree = np.minimum(np.bincount(links.ravel(), minlength=nodes), DEGREES - 1)
    x = np.eye(DEGREES, dtype=np.float32)[degree]
    return {"x": x, "edge_index": np.concatenate([links, links[::-1]], 1), "y": np.int32(label)}
