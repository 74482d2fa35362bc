"""Random walks from every node, and negative samples. Each library is given the graph in the form that it works on."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from benchmarks.graphs import Graph, GraphSource
from benchmarks.probe import Form
from benchmarks.versus import Versus

_STEPS, _CHECKED_STEPS = 40, 2000


class _Walks(NamedTuple):
    graph: Graph
    p: float
    q: float


def _undirected(name: str, source: GraphSource) -> Graph:
    """With sorted rows and no repeats. On a directed graph, torch_cluster looks for a neighbour the other way round."""
    graph = source.load(name)
    row, col = graph.row.astype(np.int64), graph.col.astype(np.int64)
    row, col = np.divmod(np.unique([row * graph.nodes + col, col * graph.nodes + row]), graph.nodes)
    return Graph(np.bincount(row, minlength=graph.nodes), col.astype(np.int32))


def _walks(name: str, p: float, q: float, source: GraphSource) -> _Walks:
    return _Walks(_undirected(name, source), p, q)


def _walk_arrays(graph: Graph) -> list[np.ndarray]:
    return [part.astype(np.int64) for part in (graph.indptr, graph.col, np.arange(graph.nodes))]


def _our_walks(walks: _Walks) -> Form:
    import mindspore as ms

    import ms_ops_gnn as gnn

    indptr, indices, start = map(ms.Tensor, _walk_arrays(walks.graph))
    return Form(lambda: gnn.random_walk(indptr, indices, start, _STEPS, walks.p, walks.q).asnumpy())


def _torch_cluster_walks(walks: _Walks) -> Form:
    """Its kernel alone: the public function would first build the offsets."""
    import torch
    import torch_cluster  # noqa: F401

    tensors = [torch.from_numpy(part) for part in _walk_arrays(walks.graph)]
    return Form(lambda: torch.ops.torch_cluster.random_walk(*tensors, _STEPS, walks.p, walks.q)[0])


def _are_edges(graph: Graph, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    return np.isin(sources * graph.nodes + targets, graph.row.astype(np.int64) * graph.nodes + graph.col)


def _are_right_walks(walks: _Walks, result: np.ndarray) -> bool:
    """Every step is an edge. In a sample of them, each kind is as common as node2vec says, within five deviations."""
    graph = walks.graph
    if result.shape != (graph.nodes, _STEPS + 1) or (result[:, 0] != np.arange(graph.nodes)).any():
        return False
    here, there = result[:, :-1], result[:, 1:]
    if not np.where(graph.degree[here] == 0, here == there, _are_edges(graph, here, there)).all():
        return False
    moving, excess = result[graph.degree > 0], np.zeros(3)
    for before, node, after in moving[:: max(len(moving) // _CHECKED_STEPS, 1), -3:]:
        behind, ahead = (graph.col[graph.indptr[at] : graph.indptr[at + 1]] for at in (before, node))
        kinds = np.where(ahead == before, 0, np.where(np.isin(ahead, behind), 1, 2))
        weights = np.bincount(kinds, minlength=3) / [walks.p, 1, walks.q]
        excess += np.eye(3)[kinds[ahead == after][0]] - weights / weights.sum()
    return bool(np.abs(excess).max() < 5 * np.sqrt(min(len(moving), 2 * _CHECKED_STEPS) / 4))


def _edge_index(graph: Graph) -> np.ndarray:
    return np.stack([graph.row, graph.col]).astype(np.int64)


def _our_negatives(graph: Graph) -> Form:
    import mindspore as ms

    import ms_ops_gnn as gnn

    edge_index = ms.Tensor(_edge_index(graph))
    return Form(lambda: gnn.negative_sampling(edge_index, graph.nodes).asnumpy())


def _pyg_negatives(graph: Graph) -> Form:
    import torch
    from torch_geometric.utils import negative_sampling

    edge_index = torch.from_numpy(_edge_index(graph))
    return Form(lambda: negative_sampling(edge_index, graph.nodes))


def _are_right_negatives(graph: Graph, result: np.ndarray) -> bool:
    sources, targets = result
    is_whole = len(np.unique(sources * graph.nodes + targets)) == len(sources) == graph.edges
    return is_whole and not (_are_edges(graph, sources, targets) | (sources == targets)).any()


def _walk_case(name: str, p: float, q: float, target: float) -> Versus:
    return Versus(
        f"random_walk/{name}/p={p:g},q={q:g}",
        partial(_walks, name, p, q),
        _our_walks,
        {"torch_cluster": _torch_cluster_walks},
        _are_right_walks,
        target,
        name,
    )


CASES = [
    *(_walk_case(name, *bias) for name in ("github", "powerlaw") for bias in ((1, 1, 2), (0.5, 2, 5))),
    Versus(
        "negative_sampling/github",
        partial(_undirected, "github"),
        _our_negatives,
        {"PyG": _pyg_negatives},
        _are_right_negatives,
        graph="github",
    ),
]
