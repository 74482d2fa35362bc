"""Real graphs from a folder of .npz files, and generated ones."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

# name: (edges, mean degree). `name@EDGES` asks for another size.
GENERATED = {
    "even": (600_000, 15),
    "powerlaw": (600_000, 15),
    "hub": (600_000, 15),
    "dense": (3_000_000, 30),
    "tiny": (4, 2),
    "relations": (200_000, 200_000 // 46),
}


class Graph:
    """A square CSR graph. Every array is int32, but for its real features `x`."""

    def __init__(self, degree: np.ndarray, col: np.ndarray | None = None, x: np.ndarray | None = None) -> None:
        self.degree, self.x = degree.astype(np.int32), x
        self.indptr = np.concatenate([[0], np.cumsum(degree)]).astype(np.int32)
        self.nodes, self.edges = len(degree), int(self.indptr[-1])
        self._real_col = col

    @cached_property
    def row(self) -> np.ndarray:
        return np.repeat(np.arange(self.nodes, dtype=np.int32), self.degree)

    @cached_property
    def col(self) -> np.ndarray:
        """Each edge's neighbour. Generated rows draw one from each equal slice of the nodes, so they come sorted."""
        if self._real_col is not None:
            return self._real_col
        place = np.arange(self.edges) - self.indptr[self.row] + np.random.default_rng(1).random(self.edges)
        return np.minimum(place / self.degree[self.row] * self.nodes, self.nodes - 1).astype(np.int32)

    @cached_property
    def unsorted(self) -> np.ndarray:
        """A scatter index with the graph's degrees: the columns of a real (symmetric) graph, else shuffled rows."""
        return np.random.default_rng(2).permutation(self.row) if self._real_col is None else self._real_col


def _degrees(kind: str, edges: int, nodes: int) -> np.ndarray:
    rng = np.random.default_rng(0)
    share = np.ones(nodes)
    if kind == "powerlaw":
        # The Pareto law's quantiles, not draws from it, so that every size has the same shape. Half the rows are empty.
        share = rng.permutation(((np.arange(nodes) + 0.5) / nodes) ** (-1 / 1.5) * (np.arange(nodes) % 2 == 0))
    elif kind == "relations":
        share = rng.permutation(1 / np.arange(1, nodes + 1))  # Zipf's law.
    elif kind == "hub":
        share[nodes // 3] = 9 * (nodes - 1)
    return np.diff(np.rint(np.cumsum(share) / share.sum() * edges), prepend=0)


@dataclass(frozen=True)
class GraphSource:
    """Finds graphs by name, which may end in `:real` or `:tenth`, for features. `shrink` divides generated ones."""

    folder: Path
    shrink: int = 1

    def has(self, name: str) -> bool:
        name, _, features = name.partition(":")
        if not (self.folder / f"{name}.npz").is_file():
            return name.partition("@")[0] in GENERATED
        with np.load(self.folder / f"{name}.npz") as file:
            return features != "real" or "x" in file

    def load(self, name: str) -> Graph:
        name, _, features = name.partition(":")
        kind, _, size = name.partition("@")
        if kind in GENERATED:
            edges, degree = GENERATED[kind]
            edges = max(int(size or edges) // self.shrink, 2 * degree)
            return Graph(_degrees(kind, edges, edges // degree))
        with np.load(self.folder / f"{name}.npz", allow_pickle=False) as file:
            row, col = file["edge_index"]
            order = np.lexsort((col, row))
            x = file["x"].astype(np.float32) if features == "real" else None
            nodes = int(file["num_nodes"]) if "num_nodes" in file else len(file["x"])
            return Graph(np.bincount(row, minlength=nodes), col[order].astype(np.int32), x)
