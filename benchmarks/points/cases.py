"""What is measured, and the points that it is measured on."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from benchmarks.graphs import GraphSource


@dataclass(frozen=True)
class PointCase:
    """`clouds` of `points` each. `amount` is k for knn, r for radius and periodic, and a cloud's samples for fps."""

    op: str
    kind: str
    clouds: int
    points: int
    amount: float
    dims: int = 3

    @property
    def name(self) -> str:
        return f"{self.op}/{self.kind}/{self.clouds}x{self.points}x{self.dims}"

    @property
    def count(self) -> int:
        return int(self.amount)

    def resized(self, points: int) -> PointCase:
        """With as many neighbours to a point, or as many points to a sample."""
        growth = points / self.points
        if self.op == "fps":
            return replace(self, points=points, amount=max(round(self.amount * growth), 1))
        return replace(self, points=points, amount=self.amount * (1 if self.op == "knn" else growth ** (-1 / 3)))

    def shrunk(self, source: GraphSource) -> PointCase:
        if self.clouds > 1:
            return replace(self, clouds=max(self.clouds // source.shrink, 2))
        return self.resized(max(self.points // source.shrink, 200))

    @cached_property
    def x(self) -> np.ndarray:
        """float32 [clouds, points, dims]."""
        rng, shape = np.random.default_rng(0), (self.clouds, self.points, self.dims)
        x = rng.random(shape)
        if self.kind == "surface":
            x = rng.normal(size=shape)
            x /= np.linalg.norm(x, axis=-1, keepdims=True)
        elif self.kind == "clumps":  # A hundred, and one point in a thousand far from them all.
            x = x[:, rng.integers(0, 100, self.points)] + rng.normal(0, 0.01, shape)
            x[:, 500::1000] = rng.uniform(-1000, 1000, x[:, 500::1000].shape)
        elif self.kind == "equal":  # One point in fifty lies at one place.
            x[:, 25::50] = 0.5
        elif self.kind == "far":
            x = 1e6 + 1000 * x
        return x.astype(np.float32)


_UNEVEN = {"surface": 0.03, "clumps": 0.005, "equal": 0.04, "far": 40}

CASES = [
    PointCase("knn", "cube", 1, 100_000, 16),
    PointCase("knn", "cube", 32, 1024, 20),
    PointCase("knn", "cube", 32, 1024, 20, dims=64),
    *(PointCase("knn", kind, 1, 100_000, 16) for kind in _UNEVEN),
    PointCase("knn", "cube", 1, 1_000_000, 16),
    PointCase("knn", "cube", 10_000, 24, 8),
    PointCase("radius", "cube", 1, 100_000, 0.04),
    PointCase("periodic", "cube", 1, 100_000, 0.04),
    *(PointCase("radius", kind, 1, 100_000, r) for kind, r in _UNEVEN.items()),
    PointCase("radius", "cube", 1, 1_000_000, 0.0186),
    PointCase("radius", "cube", 10_000, 24, 0.45),
    PointCase("fps", "cube", 1, 50_000, 4096),
    PointCase("fps", "cube", 32, 1024, 512),
    *(PointCase("fps", kind, 1, 50_000, 4096) for kind in _UNEVEN),
    PointCase("fps", "cube", 1, 1_000_000, 16_384),
    PointCase("fps", "cube", 10_000, 24, 12),
]

# Each is also measured with ten times the points.
GROWTH = [
    PointCase("knn", "cube", 1, 100_000, 16),
    PointCase("radius", "cube", 1, 100_000, 0.04),
    PointCase("periodic", "cube", 1, 100_000, 0.04),
    PointCase("fps", "cube", 1, 100_000, 8192),
]
