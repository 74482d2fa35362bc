"""The two-layer GCN and GAT whose training step is timed: forward, loss, backward and Adam, with no dropout."""

from dataclasses import dataclass

import numpy as np

from benchmarks.problem import Problem

FEATURES, CLASSES, LEARNING_RATE = 128, 8, 0.01


@dataclass
class Layer:
    """Starting weights. A GCN layer has one head and no use for the attention vectors."""

    weight: np.ndarray  # [heads * channels, inputs]
    att_src: np.ndarray  # [1, heads, channels]
    att_dst: np.ndarray


@dataclass
class Task:
    x: np.ndarray
    y: np.ndarray
    edge_index: np.ndarray  # Without self-loops, sorted by target.
    layers: list[Layer]
    attention: bool


def make_task(problem: Problem) -> Task:
    case, graph, rng = problem.case, problem.graph, np.random.default_rng(0)

    def normal(*shape: int) -> np.ndarray:
        return rng.standard_normal(shape, np.float32) / np.float32(np.sqrt(shape[-1]))

    def layer(inputs: int, heads: int, channels: int) -> Layer:
        return Layer(normal(heads * channels, inputs), normal(1, heads, channels), normal(1, heads, channels))

    heads = case.heads if case.op == "gat" else 1
    return Task(
        x=rng.standard_normal((graph.nodes, FEATURES), np.float32),
        y=rng.integers(CLASSES, size=graph.nodes, dtype=np.int32),
        edge_index=np.stack([graph.col, graph.row])[:, graph.col != graph.row],
        layers=[layer(FEATURES, heads, case.width // heads), layer(case.width, 1, CLASSES)],
        attention=case.op == "gat",
    )
