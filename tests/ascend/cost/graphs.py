"""The graphs and the model that are priced: those of benchmarks/steps/models.py, in float32 with int32 indices."""

from __future__ import annotations

import numpy as np

LAYERS = ["GCN", "GraphSAGE", "GAT"]
WIDTHS, HEADS = [128, 64, 8], [8, 1]


def synthetic(nodes: int) -> tuple[np.ndarray, int]:
    """Undirected, with a mean degree near 15 and hubs, and sorted by source."""
    ends = (nodes * np.random.default_rng(0).random((2, 8 * nodes)) ** 2.5).astype(np.int64)
    ends = np.random.default_rng(1).permutation(nodes)[ends]
    return np.unique(np.hstack([ends, ends[::-1]]), axis=1), nodes


def load(source: str) -> tuple[np.ndarray, int]:
    """(edge_index without loops, nodes), of an .npz file or of a synthetic graph with that many nodes."""
    if source.isdigit():
        edges, nodes = synthetic(int(source))
    else:
        with np.load(source, allow_pickle=False) as file:
            edges = file["edge_index"]
            nodes = int(file["num_nodes"] if "num_nodes" in file else edges.max(initial=-1) + 1)
    if edges.ndim != 2 or len(edges) != 2 or edges.dtype.kind not in "iu":
        raise ValueError(f"{source}: edge_index must be integers of shape [2, E], not {edges.dtype} {edges.shape}")
    edges = edges[:, edges[0] != edges[1]]
    if edges.size == 0 or edges.min() < 0 or edges.max() >= nodes:
        raise ValueError(f"{source}: edge_index must have an edge that is no loop, and ends from 0 to {nodes - 1}")
    return np.ascontiguousarray(edges, np.int32), nodes
