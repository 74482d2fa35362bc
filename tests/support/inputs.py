"""The seeded arguments of the calls in tests/ops."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from support import array

HEADS = 2
# Arguments of Inputs that leave one of its sides empty.
EMPTY = {
    "no_edges": {"degrees": (0, 0, 0)},
    "no_rows": {"degrees": ()},
    "no_nodes": {"degrees": (), "cols": 0},
    "no_columns": {"degrees": (0, 0), "cols": 0},
    "no_features": {"width": 0},
}


def random_values(rng, shape, dtype):
    if "float" in dtype:
        return array(rng.uniform(-2, 2, shape), dtype)
    return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def random_factors(rng, shape, dtype, count):
    """Values of which `count` multiply to neither 0 nor infinity."""
    if "float" in dtype:
        return array(rng.choice([-1, 1], shape) * 2 ** (rng.uniform(-1, 1, shape) / np.sqrt(max(count, 1))), dtype)
    return random_values(rng, shape, dtype) | 1


class Inputs:
    """Seeded arguments for a graph whose rows have `degrees` edges. `col` may give the edges' columns."""

    def __init__(self, dtype="float32", index_dtype="int64", degrees=(2, 0, 4, 1, 0), width=3, cols=4, col=None):
        self.dtype, self.width, self.degrees = dtype, width, np.array(degrees, np.int64)
        self.rows, self.cols, self.edges = len(degrees), cols, int(self.degrees.sum())
        self.padded_edges, self.padded_samples = self.edges + 2, 3 * self.rows + 1
        self.nodes = np.arange(self.rows, dtype=index_dtype)[::-1].copy()
        rng = np.random.default_rng(self.edges)
        self.indptr = np.r_[0, self.degrees.cumsum()].astype(index_dtype)
        self.sorted_row = np.repeat(np.arange(self.rows), self.degrees).astype(index_dtype)
        self.row = rng.permutation(self.sorted_row)
        self.col = (rng.integers(0, cols, self.edges) if col is None else col).astype(index_dtype)

    def values(self, seed, *shape):
        return random_values(np.random.default_rng(seed), shape, self.dtype)

    @cached_property
    def padded_row(self):
        return np.where(np.arange(self.edges) % 4 == 1, -1 - self.row, self.row)

    @cached_property
    def factors(self):
        shape = (self.edges, self.width)
        return random_factors(np.random.default_rng(0), shape, self.dtype, self.degrees.max(initial=0))

    @cached_property
    def edge_chances(self):
        return array(
            np.random.default_rng(0).integers(1, 99, self.edges) / 8 * (np.arange(self.edges) % 4 != 3), self.dtype
        )

    @cached_property
    def lattice_points(self):
        """Their distances tie, and are exact on every device."""
        return array(np.random.default_rng(0).integers(-8, 9, (self.edges, self.width)) / 4, self.dtype)

    num_nodes = property(lambda self: max(self.rows, self.cols))
    edge_index = property(lambda self: np.stack([self.row, self.col.astype(self.row.dtype)]))
    neighbors = property(lambda self: self.col % max(self.rows, 1))  # each is a row, so that a walk can go on from it
    edge_features = cached_property(lambda self: self.values(1, self.edges, self.width))
    row_features = cached_property(lambda self: self.values(2, self.rows, self.width))
    col_features = cached_property(lambda self: self.values(3, self.cols, self.width))
    row_heads = cached_property(lambda self: self.values(4, self.rows, HEADS, self.width))
    col_heads = cached_property(lambda self: self.values(5, self.cols, HEADS, self.width))
    edge_weights = cached_property(lambda self: self.values(6, self.edges))
    edge_scores = cached_property(lambda self: self.values(7, self.edges, HEADS))
    row_scores = cached_property(lambda self: self.values(8, self.rows, HEADS))
    col_scores = cached_property(lambda self: self.values(9, self.cols, HEADS))
    edge_columns = cached_property(lambda self: self.values(10, self.width, self.edges))


@dataclass(frozen=True)
class Input:
    """Stands for an attribute of Inputs, or for a function of them."""

    source: object

    def of(self, inputs):
        return self.source(inputs) if callable(self.source) else getattr(inputs, self.source)


def named(**sources):
    return {key: Input(source) for key, source in sources.items()}


GRAPH = named(indptr="indptr", indices="col")
