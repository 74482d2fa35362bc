"""Noisy points on the surfaces of simple shapes."""

from __future__ import annotations

import numpy as np


def _around_axis(rng: np.random.Generator, radius: np.ndarray, height: np.ndarray) -> np.ndarray:
    angle = rng.uniform(0, 2 * np.pi, len(height))
    return np.stack([radius * np.cos(angle), radius * np.sin(angle), height], 1)


def _sphere(rng: np.random.Generator, count: int) -> np.ndarray:
    height = rng.uniform(-1, 1, count)
    return _around_axis(rng, np.sqrt(1 - height**2), height)


def _cube(rng: np.random.Generator, count: int) -> np.ndarray:
    points = rng.uniform(-1, 1, (count, 3))
    return points / abs(points).max(1, keepdims=True)


def _torus(rng: np.random.Generator, count: int) -> np.ndarray:
    angle = rng.uniform(0, 2 * np.pi, count)
    return _around_axis(rng, 1 + 0.4 * np.cos(angle), 0.4 * np.sin(angle))


def _cone(rng: np.random.Generator, count: int) -> np.ndarray:
    radius = np.sqrt(rng.random(count))
    return _around_axis(rng, radius, 1 - 2 * radius)


def _tube(rng: np.random.Generator, count: int) -> np.ndarray:
    return _around_axis(rng, np.ones(count), rng.uniform(-1, 1, count))


SHAPES = {"sphere": _sphere, "cube": _cube, "torus": _torus, "cone": _cone, "tube": _tube}


def make_clouds(rng: np.random.Generator, clouds: int, points: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(positions, each one's cloud, each cloud's shape). Clouds vary in count and proportions, and stand upright."""
    labels, counts = rng.integers(0, len(SHAPES), clouds), rng.integers(3 * points // 4, 5 * points // 4 + 1, clouds)
    parts = []
    for label, count in zip(labels, counts):
        cloud = list(SHAPES.values())[label](rng, count) * rng.uniform(0.8, 1.2, 3) + rng.normal(0, 0.02, (count, 3))
        turned = (cloud[:, 0] + 1j * cloud[:, 1]) * np.exp(2j * np.pi * rng.random())
        cloud = np.stack([turned.real, turned.imag, cloud[:, 2]], 1)
        parts.append(cloud / np.linalg.norm(cloud, axis=1).max())
    return np.concatenate(parts).astype(np.float32), np.repeat(np.arange(clouds), counts), labels.astype(np.int32)
