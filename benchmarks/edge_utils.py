"""The edge functions of `utils`, eagerly, beside PyG's. The edges come shuffled, with some loops and repeats."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from benchmarks.graphs import GraphSource
from benchmarks.probe import Form
from benchmarks.versus import Versus


class _Edges(NamedTuple):
    index: Any
    subset: Any
    nodes: int


def _make(name: str, source: GraphSource) -> _Edges:
    graph, rng = source.load(name), np.random.default_rng(0)
    index = np.stack([graph.row, graph.col]).astype(np.int64)
    index = np.hstack([index, index[:, ::50], index[[0, 0], ::100]])
    return _Edges(np.ascontiguousarray(rng.permutation(index, axis=1)), np.arange(0, graph.nodes, 2), graph.nodes)


def _no_loops(edges: _Edges) -> np.ndarray:
    return edges.index[:, edges.index[0] != edges.index[1]]


def _with_loops(index: np.ndarray, nodes: int) -> np.ndarray:
    return np.hstack([index, np.tile(np.arange(nodes), (2, 1))])


def _distinct(index: np.ndarray, nodes: int) -> np.ndarray:
    return np.stack(np.divmod(np.unique(index[0] * nodes + index[1]), nodes))


def _among(nodes: np.ndarray, edges: _Edges) -> np.ndarray:
    return edges.index[:, np.isin(edges.index, nodes).all(0)]


def _within_two_hops(edges: _Edges) -> np.ndarray:
    nodes = edges.subset[:8]
    for _ in range(2):
        nodes = np.union1d(nodes, edges.index[0, np.isin(edges.index[1], nodes)])
    return _among(nodes, edges)


# The call of a library's `utils`, and its result in NumPy.
_FUNCTIONS: dict[str, tuple[Callable[[Any, _Edges], Any], Callable[[_Edges], np.ndarray]]] = {
    "add_self_loops": (
        lambda utils, e: utils.add_self_loops(e.index, num_nodes=e.nodes)[0],
        lambda e: _with_loops(e.index, e.nodes),
    ),
    "remove_self_loops": (lambda utils, e: utils.remove_self_loops(e.index)[0], _no_loops),
    "add_remaining_self_loops": (
        lambda utils, e: utils.add_remaining_self_loops(e.index, num_nodes=e.nodes)[0],
        lambda e: _with_loops(_no_loops(e), e.nodes),
    ),
    "sort_edge_index": (
        lambda utils, e: utils.sort_edge_index(e.index, num_nodes=e.nodes),
        lambda e: e.index[:, np.lexsort(e.index[::-1])],
    ),
    "coalesce": (lambda utils, e: utils.coalesce(e.index, num_nodes=e.nodes), lambda e: _distinct(e.index, e.nodes)),
    "to_undirected": (
        lambda utils, e: utils.to_undirected(e.index, num_nodes=e.nodes),
        lambda e: _distinct(np.hstack([e.index, e.index[::-1]]), e.nodes),
    ),
    "subgraph": (
        lambda utils, e: utils.subgraph(e.subset, e.index, num_nodes=e.nodes)[0],
        lambda e: _among(e.subset, e),
    ),
    "k_hop_subgraph": (
        lambda utils, e: utils.k_hop_subgraph(list(range(0, 16, 2)), 2, e.index, num_nodes=e.nodes)[1],
        _within_two_hops,
    ),
}


def _ours(function: str, edges: _Edges) -> Form:
    import mindspore as ms

    from ms_ops_gnn import utils

    given = _Edges(ms.Tensor(edges.index), ms.Tensor(edges.subset), edges.nodes)
    return Form(lambda: _FUNCTIONS[function][0](utils, given).asnumpy())


def _pyg(function: str, edges: _Edges) -> Form:
    import torch
    from torch_geometric import utils

    given = _Edges(torch.tensor(edges.index), torch.tensor(edges.subset), edges.nodes)
    return Form(lambda: _FUNCTIONS[function][0](utils, given))


def _is_right(function: str, edges: _Edges, result: np.ndarray) -> bool:
    return np.array_equal(result, _FUNCTIONS[function][1](edges))


def _case(function: str, graph: str) -> Versus:
    ours, peer, check = partial(_ours, function), partial(_pyg, function), partial(_is_right, function)
    return Versus(f"{function}/{graph}", partial(_make, graph), ours, {"PyG": peer}, check, 1, graph, seconds=0.3)


CASES = [_case(function, graph) for graph in ("cora", "github") for function in _FUNCTIONS]
