"""The graphs and the model that are priced: those of benchmarks/steps/models.py, in float32 with int32 indices."""

from __future__ import annotations

import itertools

import numpy as np

LAYERS = ["GCN", "GraphSAGE", "GAT"]
WIDTHS, HEADS = [128, 64, 8], [8, 1]
# Tensor products have a crystal of their own. By name: an atom's shells of neighbours, and whether gradients count.
PRODUCTS = {
    "product/42": (3, False),
    "product+grad/42": (3, True),
    "product/12": (1, False),
    "product+grad/12": (1, True),
}


def nequip_paths(channels: int = 64) -> tuple[tuple[int, ...], ...]:
    """The 30 paths between degrees 0 to 2, with both parities."""
    paths, out = [], 0
    for parity, l1, l2, l3 in itertools.product(range(2), range(3), range(3), range(3)):
        if abs(l1 - l2) <= l3 <= l1 + l2:
            paths.append(((9 * parity + l1**2) * channels, 2 * l1 + 1, l2**2, 2 * l2 + 1, out, 2 * l3 + 1, channels))
            out += channels * (2 * l3 + 1)
    return tuple(paths)


def crystal(shells: int, side: int = 4) -> tuple[np.ndarray, int]:
    """(edge_index, nodes) of side**3 periodic face-centred cubes, sorted by target."""
    grid = np.indices((2 * side,) * 3).reshape(3, -1).T
    atoms, steps = grid[grid.sum(1) % 2 == 0], np.indices((5, 5, 5)).reshape(3, -1).T - 2
    steps = steps[np.isin((steps**2).sum(1), 2 * np.arange(1, shells + 1))]
    sources = np.ravel_multi_index((atoms[:, None] + steps).reshape(-1, 3).T, (2 * side,) * 3, "wrap") // 2
    return np.stack([sources, np.arange(len(atoms)).repeat(len(steps))]).astype(np.int32), len(atoms)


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
