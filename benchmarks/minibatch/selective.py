"""Sampling by type and by time, beside pyg-lib."""

from __future__ import annotations

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from benchmarks.graphs import GraphSource
from benchmarks.probe import Form
from benchmarks.versus import Growth, Versus

_SEEDS, _LATEST = 1024, 1_000_000
# Even and odd nodes are the two types of node, and an edge's type is that of its two ends.
_RELATIONS = [(f"n{kind // 2}", f"r{kind}", f"n{kind % 2}") for kind in range(4)]


class Request(NamedTuple):
    """`options` are arrays, by their keyword in `neighbor_sample`."""

    indptr: np.ndarray
    row: np.ndarray
    col: np.ndarray
    seeds: np.ndarray
    fanouts: list[int]
    options: dict[str, np.ndarray]
    strategy: str

    @property
    def is_timed(self) -> bool:
        return "seed_time" in self.options

    def keys(self) -> tuple[np.ndarray, np.ndarray]:
        """Each edge's type and time."""
        zeros, options = np.zeros_like(self.col), self.options
        times = options["node_time"][self.col] if "node_time" in options else options.get("edge_time", zeros)
        return options.get("edge_type", zeros), times


def _request(name: str, kind: str, fanouts: list[int], source: GraphSource) -> Request:
    graph, rng, options = source.load(name), np.random.default_rng(0), {}
    indptr, row, col = (array.astype(np.int64) for array in (graph.indptr, graph.row, graph.col))
    seeds = rng.permutation(np.arange(0, graph.nodes, 2))[:_SEEDS]
    if "edge_type" in kind:
        options["edge_type"] = row % 2 * 2 + col % 2
    for time, count in (("edge_time", graph.edges), ("node_time", graph.nodes)):
        if time in kind:
            options[time] = rng.integers(0, _LATEST, count)
            options["seed_time"] = rng.integers(_LATEST // 2, _LATEST, len(seeds))
    request = Request(indptr, row, col, seeds, fanouts, options, "last" if "last" in kind else "uniform")
    types, times = request.keys()
    order = np.argsort((row * len(_RELATIONS) + types) * _LATEST + times)
    ordered = {key: values[order] if key.startswith("edge") else values for key, values in options.items()}
    return request._replace(col=col[order], options=ordered)


def _ours(request: Request) -> Form:
    import mindspore as ms

    import ms_ops_gnn as gnn

    indptr, indices, seeds = map(ms.Tensor, (request.indptr, request.col, request.seeds))
    options: dict[str, Any] = {key: ms.Tensor(values) for key, values in request.options.items()}
    options.update(disjoint=request.is_timed, temporal_strategy=request.strategy)
    return Form(
        lambda: gnn.neighbor_sample(indptr, indices, seeds, request.fanouts, **options),
        lambda sample: [part.asnumpy() for part in sample[:5]],
    )


def _pyg_lib(request: Request) -> Form:
    import pyg_lib
    import torch

    tensors = [torch.from_numpy(array) for array in (request.indptr, request.col, request.seeds)]
    options: dict[str, Any] = {key: torch.from_numpy(values) for key, values in request.options.items()}
    options.update(disjoint=True, temporal_strategy=request.strategy)
    return Form(
        lambda: pyg_lib.sampler.neighbor_sample(*tensors, request.fanouts, **options),
        lambda sample: list(map(np.asarray, sample[:5])),
    )


def _pyg_lib_by_type(request: Request) -> Form:
    """It has a graph for each type of edge, and numbers each type of node from 0."""
    import pyg_lib
    import torch

    edges = {name: np.flatnonzero(request.options["edge_type"] == kind) for kind, name in enumerate(_RELATIONS)}
    rows = np.arange(len(request.indptr) // 2 + 1)
    rowptr = {name: torch.from_numpy(np.searchsorted(request.row[own] // 2, rows)) for name, own in edges.items()}
    col = {name: torch.from_numpy(request.col[own] // 2) for name, own in edges.items()}
    seeds, fanouts = {"n0": torch.from_numpy(request.seeds // 2)}, dict.fromkeys(edges, request.fanouts)
    options: dict[str, Any] = {"disjoint": request.is_timed}
    if request.is_timed:
        options["edge_time_dict"] = {name: torch.from_numpy(request.keys()[1][own]) for name, own in edges.items()}
        options["seed_time_dict"] = {"n0": torch.from_numpy(request.options["seed_time"])}

    def joined(sample: Any) -> list[np.ndarray]:
        even, odd = (sample[2][kind].numpy().copy() for kind in ("n0", "n1"))
        for parity, nodes in enumerate((even, odd)):
            own = nodes[:, 1] if request.is_timed else nodes
            own[:] = 2 * own + parity
        hop = np.concatenate([np.repeat(np.arange(len(each)), each) for each in (sample[4]["n0"], sample[4]["n1"])])
        order, first = np.argsort(hop, kind="stable"), {"n0": 0, "n1": len(even)}
        ends = [np.concatenate([sample[i][name].numpy() + first[name[2 * i]] for name in edges]) for i in (0, 1)]
        edge_id = np.concatenate([own[sample[3][name].numpy()] for name, own in edges.items()])
        return [*np.argsort(order)[np.stack(ends)], np.concatenate([even, odd])[order], edge_id, np.bincount(hop)]

    return Form(lambda: pyg_lib.sampler.hetero_neighbor_sample(rowptr, col, seeds, fanouts, **options), joined)


def _is_sample(request: Request, sample: list[np.ndarray]) -> bool:
    """Of each type, each node has as many distinct edges as it should, and they are early enough or the latest."""
    (row, col, node_id, edge_id, nodes_per_hop), (types, times) = sample, request.keys()
    subgraph, node = node_id.T if request.is_timed else (np.zeros_like(node_id), node_id)
    limit = request.options["seed_time"][subgraph] if request.is_timed else subgraph
    keys = (request.row * len(_RELATIONS) + types) * _LATEST + times
    runs = (node[:, None] * len(_RELATIONS) + np.arange(len(_RELATIONS))) * _LATEST
    first, end = np.searchsorted(keys, runs), np.searchsorted(keys, runs + limit[:, None], "right")
    wanted = np.minimum(np.repeat([*request.fanouts, 0][: len(nodes_per_hop)], nodes_per_hop)[:, None], end - first)
    first = end - wanted if request.strategy == "last" else first
    run = row, types[edge_id]
    return (
        np.array_equal(node[: nodes_per_hop[0]], request.seeds)
        and np.array_equal(node[col], request.col[edge_id])
        and np.array_equal(subgraph[row], subgraph[col])
        and len(np.unique(subgraph * len(request.indptr) + node)) == len(node)
        and bool(((first[run] <= edge_id) & (edge_id < end[run])).all())
        and np.array_equal(np.bincount(np.ravel_multi_index(run, end.shape), minlength=end.size), wanted.ravel())
        and len(np.unique(row * len(request.col) + edge_id)) == len(edge_id)
    )


def _sampling(name: str, kind: str, fanouts: list[int]) -> Versus:
    peer = _pyg_lib_by_type if "edge_type" in kind else _pyg_lib
    label, make = f"neighbor_sample/{name}/{kind}", partial(_request, name, kind, fanouts)
    return Versus(label, make, _ours, {"pyg-lib": peer}, _is_sample, 2, name)


def _growth(name: str, kind: str, fanouts: list[int]) -> Growth:
    small, large = (partial(_request, f"{name}@{edges}", kind, fanouts) for edges in (600_000, 6_000_000))
    return Growth(f"neighbor_sample/{name}/{kind}", small, large, _ours, _is_sample, lambda _, s: len(s[3]))


CASES = [
    _sampling("github", "edge_type", [10, 5]),
    _sampling("github", "edge_time", [15, 10]),
    _sampling("github", "edge_time, last", [15, 10]),
    _sampling("github", "node_time", [15, 10]),
    _sampling("github", "edge_type, edge_time", [10, 5]),
]
GROWTH = [_growth("even", "edge_type", [5, 5]), _growth("powerlaw", "edge_time", [15, 10])]
