"""The loss of examples/graph_batches.py and its gradients, in float64 NumPy. Parameters go by their names there."""

from __future__ import annotations

from typing import Any

import numpy as np

Arrays = dict[str, np.ndarray]


def shapes(inputs: int, width: int, depth: int, classes: int, has_norm: bool) -> dict[str, tuple[int, ...]]:
    found: dict[str, tuple[int, ...]] = {"head.weight": (classes, width), "head.bias": (classes,)}
    for layer in range(depth):
        for part, weight in (("conv.nn.0", (width if layer else inputs,)), ("conv.nn.2", (width,)), ("norm", ())):
            found |= {f"blocks.{layer}.{part}.weight": (width, *weight), f"blocks.{layer}.{part}.bias": (width,)}
    return {name: shape for name, shape in found.items() if has_norm or "norm" not in name}


def _with_neighbours(rows: np.ndarray, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    return rows + np.stack([np.bincount(target, column[source], len(rows)) for column in rows.T], 1)


def evaluate(p: Arrays, graphs: list[dict[str, Any]]) -> tuple[float, Arrays, list[np.ndarray]]:
    """The loss, its gradients, and what each batch norm was given."""
    nodes, y = [len(graph["x"]) for graph in graphs], np.array([graph["y"] for graph in graphs])
    source, target = np.concatenate([g["edge_index"] + sum(nodes[:i]) for i, g in enumerate(graphs)], 1)
    x, pool = np.concatenate([g["x"] for g in graphs]).astype(float), np.repeat(np.eye(len(graphs)), nodes, 1)
    gradients: Arrays = {}

    def dense(name: str, rows: np.ndarray) -> np.ndarray:
        return rows @ p[f"{name}.weight"].T + p[f"{name}.bias"]

    def back(name: str, rows: np.ndarray, slope: np.ndarray) -> np.ndarray:
        gradients[f"{name}.weight"], gradients[f"{name}.bias"] = slope.T @ rows, slope.sum(0)
        return slope @ p[f"{name}.weight"]

    saved, has_norm = [], "blocks.0.norm.bias" in p
    for block in (f"blocks.{layer}" for layer in range(sum(name.endswith("nn.0.bias") for name in p))):
        summed = _with_neighbours(x, source, target)
        hidden = np.maximum(dense(f"{block}.conv.nn.0", summed), 0)
        raw = dense(f"{block}.conv.nn.2", hidden)
        spread = np.sqrt(raw.var(0) + 1e-5)
        unit = (raw - raw.mean(0)) / spread
        x = np.maximum(unit * p[f"{block}.norm.weight"] + p[f"{block}.norm.bias"] if has_norm else raw, 0)
        saved.append((block, summed, hidden, spread, unit, x, raw))
    logits, wanted = dense("head", pool @ x), np.eye(len(p["head.bias"]))[y]
    logs = logits - np.logaddexp.reduce(logits, 1, keepdims=True)

    slope = pool.T @ back("head", pool @ x, (np.exp(logs) - wanted) / len(y))
    for block, summed, hidden, spread, unit, x, _ in reversed(saved):
        slope = slope * (x > 0)
        if has_norm:
            gradients[f"{block}.norm.weight"], gradients[f"{block}.norm.bias"] = (slope * unit).sum(0), slope.sum(0)
            slope = (slope - slope.mean(0) - unit * (slope * unit).mean(0)) * p[f"{block}.norm.weight"] / spread
        slope = back(f"{block}.conv.nn.2", hidden, slope) * (hidden > 0)
        slope = _with_neighbours(back(f"{block}.conv.nn.0", summed, slope), target, source)
    return -(logs * wanted).sum() / len(y), gradients, [layer[-1] for layer in saved]
