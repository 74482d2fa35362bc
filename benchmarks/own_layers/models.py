"""What each layer is built with and given, in any library. The tests share it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

LAYERS = ("APPNP", "ChebConv", "CGConv", "PointNetConv", "HGTConv", "SplineConv", "ResGatedGraphConv", "AGNNConv")
HEADS, EDGE_FEATURES, KERNEL_SIZE, LEARNING_RATE = 4, 16, 3, 0.01


def arguments(name: str, width: int, mlp: Callable[[int, int, int], Any]) -> tuple[Any, ...]:
    """`mlp(inputs, hidden, outputs)` makes two linear maps with a ReLU between them."""
    if name == "PointNetConv":
        return mlp(width + 3, width, width), mlp(width, width, width)
    by_name = {
        "APPNP": (10, 0.1),
        "ChebConv": (width, width, 3),
        "CGConv": (width, EDGE_FEATURES),
        "HGTConv": (width, HEADS),
        "SplineConv": (width, width, 2, KERNEL_SIZE),
        "AGNNConv": (),
    }
    return by_name.get(name, (width, width))


def inputs(name: str, width: int, edge_index: np.ndarray, nodes: int) -> dict[str, np.ndarray]:
    """In the order of the layer's arguments."""
    rng, edges = np.random.default_rng(0), edge_index.shape[1]
    given = {"x": rng.standard_normal((nodes, width), np.float32)}
    if name == "PointNetConv":
        given["pos"] = rng.standard_normal((nodes, 3), np.float32)
    given["edge_index"] = edge_index
    if name in ("CGConv", "SplineConv"):
        given["edge_attr"] = rng.random((edges, EDGE_FEATURES if name == "CGConv" else 2), np.float32)
    return given
