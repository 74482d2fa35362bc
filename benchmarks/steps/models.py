"""The two-layer models whose training step is timed: forward, loss, backward and Adam, with no dropout."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from benchmarks.operators.cases import Case
from benchmarks.operators.problem import Problem

FEATURES, CLASSES, LEARNING_RATE = 128, 8, 0.01
EDGE_FEATURES, RELATIONS = 16, 8
# As many as PubMed's own, of which a tenth are not zero.
_SPARSE_FEATURES = 500


@dataclass
class Task:
    case: Case
    x: np.ndarray
    y: np.ndarray
    # What each layer takes after x: edge_index, with no self-loops, and then GINE's edge_attr or RGCN's edge_type.
    graph: tuple[np.ndarray, ...]

    @property
    def attention(self) -> bool:
        return self.case.op in ("gat", "gatv2", "transformer")

    @property
    def has_loops(self) -> bool:
        """Whether the layers want self-loops. Every library adds them once, for both layers."""
        return self.case.op in ("gcn", "gat", "gatv2")

    def initial_value(self, name: str, shape: tuple[int, ...]) -> np.ndarray:
        """Two sums over a hub's neighbours give logits so far apart that MindSpore's loss would be infinite."""
        is_last_after_sums = self.case.op in ("gin", "gine") and name == "second.nn.2.weight"
        return initial_value(name, shape) * np.float32(1e-5 if is_last_after_sums else 1)

    def layers(self, nn: Any, mlp: Callable[[int, int, int], Any], **options: Any) -> list[Any]:
        """`nn` has the layers, with PyG's names and arguments. `mlp(inputs, hidden, outputs)` makes two linear maps.

        `options` go to the layers that want self-loops.
        """
        width = self.case.width

        def layer(inputs: int, outputs: int, heads: int) -> Any:
            makers = {
                "gcn": lambda: nn.GCNConv(inputs, outputs, **options),
                "sage": lambda: nn.SAGEConv(inputs, outputs),
                "gat": lambda: nn.GATConv(inputs, outputs // heads, heads, **options),
                "gin": lambda: nn.GINConv(mlp(inputs, width, outputs)),
                "gine": lambda: nn.GINEConv(mlp(inputs, width, outputs), edge_dim=EDGE_FEATURES),
                "gatv2": lambda: nn.GATv2Conv(inputs, outputs // heads, heads, **options),
                "transformer": lambda: nn.TransformerConv(inputs, outputs // heads, heads),
                "edgeconv": lambda: nn.EdgeConv(mlp(2 * inputs, width, outputs)),
                "rgcn": lambda: nn.RGCNConv(inputs, outputs, RELATIONS),
            }
            return makers[self.case.op]()

        return [layer(self.x.shape[1], width, self.case.heads), layer(width, CLASSES, 1)]


def initial_value(name: str, shape: tuple[int, ...]) -> np.ndarray:
    """A parameter's entry in the state_dict that every library starts from."""
    values = np.random.default_rng(zlib.crc32(name.encode())).standard_normal(shape, np.float32)
    return values / np.float32(np.sqrt(max(shape[-2:])))


def edge_index(problem: Problem) -> np.ndarray:
    """Sorted by source, as PyG's data sets are. A graph that is prepared once is sorted by target."""
    case, graph = problem.case, problem.graph
    ends = [graph.col, graph.row] if case.step == "ready" else [graph.row, graph.col]
    return np.ascontiguousarray(np.stack(ends)[:, graph.col != graph.row], case.index)


def make_task(problem: Problem) -> Task:
    case, nodes, rng = problem.case, problem.graph.nodes, np.random.default_rng(0)
    x, y = rng.standard_normal((nodes, FEATURES), np.float32), rng.integers(CLASSES, size=nodes, dtype=np.int32)
    if case.graph.endswith(":tenth"):
        shape = nodes, _SPARSE_FEATURES
        x = rng.random(shape, np.float32) * (rng.random(shape, np.float32) < 0.1)
    x, edges = x if problem.graph.x is None else problem.graph.x, edge_index(problem)
    if case.op == "gine":
        return Task(case, x, y, (edges, rng.standard_normal((edges.shape[1], EDGE_FEATURES), np.float32)))
    if case.op == "rgcn":
        return Task(case, x, y, (edges, rng.integers(RELATIONS, size=edges.shape[1]).astype(case.index)))
    return Task(case, x, y, (edges,))
