"""A case's inputs. Every process makes the same ones, so that none has to be sent."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from benchmarks.graphs import Graph
from benchmarks.operators.cases import ITEM_SIZE, Case

Shape = tuple[int, ...]
NEGATIVE_SLOPE = 0.2
_NOISE_LENGTH = 1_000_003  # Prime, so that no width repeats a row soon.


@cache
def _noise(seed: int, dtype: str) -> np.ndarray:
    """Normal float32 values that `dtype` holds exactly."""
    values = np.random.default_rng(seed).standard_normal(_NOISE_LENGTH, dtype=np.float32)
    if dtype == "bfloat16":
        return (values.view(np.uint32) & np.uint32(0xFFFF0000)).view(np.float32)
    return values.astype(dtype).astype(np.float32)


@dataclass(frozen=True)
class Problem:
    """A case with its graph."""

    case: Case
    graph: Graph

    @property
    def index(self) -> np.ndarray:
        """The segment of each edge."""
        return self.graph.unsorted if self.case.unsorted else self.graph.row

    @property
    def neighbour(self) -> np.ndarray:
        """The other end of each edge. An unsorted list is in the order of these, as PyG's data sets are."""
        return self.graph.row if self.case.unsorted else self.graph.col

    @property
    def shapes(self) -> tuple[list[Shape], Shape]:
        """Those of the float inputs, and the output's. At width 1 a tensor is a vector, as people write it."""
        case, nodes, edges = self.case, self.graph.nodes, self.graph.edges
        features = () if case.width == 1 and case.family not in ("spmm", "sddmm") else (case.width,)
        per_node, per_edge = (nodes, *features), (edges, *features)
        if case.op.endswith("softmax"):
            return [per_edge], per_edge
        if case.family == "attention":
            x = (nodes, case.heads, case.width // case.heads)
            return [x, x[:2], x[:2]], x
        families: dict[str, tuple[list[Shape], Shape]] = {
            "segment": ([per_edge], per_node),
            "scatter": ([per_edge], per_node),
            "gather": ([per_node], per_edge),
            "spmm": ([per_node, (edges,)] if case.weighted else [per_node], per_node),
            "sddmm": ([per_node, per_node], (edges,)),
            "matmul": ([per_edge, (*per_node, case.width)], per_edge),
        }
        return families[case.family]

    def floats(self) -> list[np.ndarray]:
        return [self._fill(seed, shape) for seed, shape in enumerate(self.shapes[0], start=1)]

    def cotangent(self) -> np.ndarray:
        return self._fill(0, self.shapes[1])

    def _fill(self, seed: int, shape: Shape) -> np.ndarray:
        return np.resize(_noise(seed, self.case.dtype), shape)

    def traffic(self) -> tuple[int, int]:
        """The bytes that must be read and written: each input, and each result, once."""
        case, graph = self.case, self.graph
        inputs = sum(map(math.prod, self.shapes[0])) * ITEM_SIZE[case.dtype]
        output = math.prod(self.shapes[1]) * ITEM_SIZE[case.dtype]
        segments = graph.edges if case.unsorted else graph.nodes + 1
        neighbours = graph.edges if case.family in ("spmm", "sddmm", "attention") else 0
        structure = (segments + neighbours) * np.dtype(case.index).itemsize
        return (inputs + structure + output, output + inputs) if case.backward else (inputs + structure, output)

    @property
    def checked_lanes(self) -> list[int] | None:
        """The features (or the head) whose every row is checked; None for all. A whole check would outlast the run."""
        case = self.case
        if case.family == "attention":
            return [case.heads - 1]
        if case.family in ("sddmm", "matmul", "block") or case.step or case.weighted or case.width == 1:
            return None
        return sorted({0, case.width // 2, case.width - 1})
