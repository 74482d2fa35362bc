"""Counts the graph work of benchmarks/steps/stock_layers.py, in the model's terms. None of it runs.

The stand-in does not have the vendor's kernels, so these follow their published source: a copy for each gathered row,
and for a sum an atomic store for each distinct row of a batch. They are charged no sort and no check.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from .prices import Chip, Work, scaled

Launch = dict[str, Any]
_LARGE_COPY, _SUM_BATCH, _FLOAT = 32 * 1024, 4064, 4


def _streamed(bytes_in: float, bytes_out: float) -> Work:
    work: Work = {"vector": {}}
    for way, size in (("in", bytes_in), ("out", bytes_out)):
        work |= {f"bytes_{way}": size, f"block_bytes_{way}": size}
        work |= {f"copies_{way}": size / _LARGE_COPY, f"rows_{way}": size / _LARGE_COPY}
    return work


def _with_rows(work: Work, way: str, rows: float, width: int) -> Work:
    each = {"copies": 1, "rows": 1, "bytes": width * _FLOAT, "block_bytes": -(-width // 8) * 32}
    return work | {f"{name}_{way}": work[f"{name}_{way}"] + rows * count for name, count in each.items()}


def _launch(chip: Chip, name: str, work: Work) -> Launch:
    return {"kernel": name, "cores": [scaled(work, 1 / chip.cores)] * chip.cores}


def element_wise(chip: Chip, name: str, bytes_in: float, bytes_out: float) -> Launch:
    calls = {"Mul": [bytes_out / _LARGE_COPY, bytes_out / _FLOAT]}
    return _launch(chip, name, _streamed(bytes_in, bytes_out) | {"vector": calls})


class Step:
    """The launches of a step on one edge list."""

    def __init__(self, chip: Chip, edge_index: np.ndarray, nodes: int) -> None:
        self.chip, self.nodes, self.edges = chip, nodes, edge_index.shape[1]
        batches = range(0, self.edges, _SUM_BATCH)
        source, target = (sum(len(np.unique(end[at : at + _SUM_BATCH])) for at in batches) for end in edge_index)
        self._distinct = {"source": source, "target": target}
        self.launches: list[Launch] = []

    def gather(self, width: int) -> None:
        work = _with_rows(_streamed(self.edges * 4, self.edges * width * _FLOAT), "in", self.edges, width)
        self.launches.append(_launch(self.chip, "Gather", work | {"ub_reads": self.edges}))

    def reduce(self, width: int, by: str) -> None:
        stores, streamed = self._distinct[by], _streamed(self.edges * (width + 1) * _FLOAT, self.nodes * width * _FLOAT)
        adds = {"Add": [self.edges - stores, (self.edges - stores) * -(-width // 64) * 64]}
        work = _with_rows(streamed, "out", stores, width) | {"ub_reads": 2 * self.edges, "vector": adds}
        self.launches.append(_launch(self.chip, "Sum", work))

    def map(self, read: int, written: int, times: int = 1) -> None:
        """An element-wise operator, by the floats that it reads and writes for each edge."""
        row = self.edges * _FLOAT
        self.launches += [element_wise(self.chip, "Map", read * row, written * row)] * times

    def gcn(self, widths: list[int]) -> None:
        self.reduce(1, "target"), self.gather(1), self.gather(1), self.map(2, 1)
        for width in widths[1:]:
            for by in ("target", "source"):
                self.gather(width), self.map(width + 1, width), self.reduce(width, by)

    def sage(self, widths: list[int]) -> None:
        """It sums before its linear map, and the first layer's input needs no gradient."""
        self.reduce(1, "target")
        for width, by in ((widths[0], "target"), (widths[1], "target"), (widths[1], "source")):
            self.gather(width), self.reduce(width, by)

    def gat(self, widths: list[int], heads: list[int]) -> None:
        for width, count in zip(widths[1:], heads):
            for size in (count,) * 5 + (width,) * 2:
                self.gather(size)
            for size, by in [(count, "target")] * 4 + [(count, "source"), (width, "target"), (width, "source")]:
                self.reduce(size, by)
            # The messages, their gradient, and the weights' gradient as one fused product and sum.
            self.map(width + count, width, 2), self.map(2 * width, count)
            # Forward: add, sub and div; leaky_relu and exp. Backward: two for div, a sum, exp and leaky_relu.
            self.map(2 * count, count, 3 + 5), self.map(count, count, 2)

    def product(self, paths: tuple[tuple[int, ...], ...], with_gradients: bool) -> None:
        """For each edge, weighted x times a matrix made of y. All paths share a launch, priced by its bytes."""
        a, i, b, j, o, k, u = np.array(paths).T
        x, y, sent, matrices, out = max(a + u * i), max(b + j), sum(u * i), sum(i * k), sum(u * k)
        self.gather(x), self.map(x + sum(u), sent), self.map(y, matrices), self.map(sent + matrices, out)
        self.reduce(out, "target")
        if with_gradients:
            self.gather(out), self.map(out + matrices, sent), self.map(sent + out, matrices), self.map(matrices, y)
            # The weights' gradient and x's, each as one fused product and sum.
            self.map(sent + x, sum(u)), self.map(sent + sum(u), x), self.reduce(x, "source")
