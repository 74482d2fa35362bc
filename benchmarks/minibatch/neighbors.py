"""Neighbour sampling beside pyg-lib, and an epoch of sampled GraphSAGE beside PyG."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from benchmarks.graphs import Graph, GraphSource
from benchmarks.probe import Form
from benchmarks.versus import Growth, Versus

_WIDTH, _CLASSES, _LEARNING_RATE = 64, 8, 0.01
_TRAINING_FANOUTS, _BATCH_SIZE = [15, 10], 1024


class Request(NamedTuple):
    graph: Graph
    seeds: np.ndarray
    fanouts: list[int]

    def arrays(self) -> list[np.ndarray]:
        return [array.astype(np.int64) for array in (self.graph.indptr, self.graph.col, self.seeds)]


def _request(name: str, seeds: int, fanouts: list[int], source: GraphSource) -> Request:
    graph = source.load(name)
    return Request(graph, np.random.default_rng(0).permutation(graph.nodes)[:seeds], fanouts)


def _ours(request: Request) -> Form:
    import mindspore as ms

    import ms_ops_gnn as gnn

    indptr, indices, seeds = map(ms.Tensor, request.arrays())
    # With no seed, each call reads other rows, as pyg-lib's does.
    return Form(
        lambda: gnn.neighbor_sample(indptr, indices, seeds, request.fanouts),
        lambda sample: [part.asnumpy() for part in sample],
    )


def _pyg_lib(request: Request) -> Form:
    import pyg_lib
    import torch

    tensors = [torch.from_numpy(array) for array in request.arrays()]
    return Form(lambda: pyg_lib.sampler.neighbor_sample(*tensors, request.fanouts), lambda s: list(map(np.asarray, s)))


def _is_sample(request: Request, sample: list[np.ndarray]) -> bool:
    """Each node of a hop has as many distinct edges of its own as it should, and each node one number."""
    graph, (row, col, node_id, edge_id, nodes_per_hop, edges_per_hop) = request.graph, sample
    wanted = np.minimum(np.repeat([*request.fanouts, 0], nodes_per_hop), graph.degree[node_id])
    return (
        np.array_equal(node_id[: nodes_per_hop[0]], request.seeds)
        and np.array_equal(np.sort(node_id), np.union1d(request.seeds, graph.col[edge_id]))
        and np.array_equal(node_id[row], graph.row[edge_id])
        and np.array_equal(node_id[col], graph.col[edge_id])
        and np.array_equal(np.bincount(row, minlength=len(node_id)), wanted)
        and len(np.unique(edge_id)) == len(edge_id) == edges_per_hop.sum()
    )


class Task(NamedTuple):
    """A node's class shows in its neighbours' features, and not in its own."""

    graph: Graph
    x: np.ndarray
    y: np.ndarray


def _task(source: GraphSource) -> Task:
    graph = source.load("github")
    x = np.random.default_rng(0).standard_normal((graph.nodes, _WIDTH), np.float32)
    sums = [np.bincount(graph.row, x[graph.col, feature], graph.nodes) for feature in range(_CLASSES)]
    return Task(graph, x, np.argmax(sums, 0).astype(np.int32))


def _our_epoch(layered: bool, task: Task) -> Form:
    import mindspore as ms
    from mindspore import nn, ops

    from ms_ops_gnn.data import NeighborLoader
    from ms_ops_gnn.nn import Graph as Edges
    from ms_ops_gnn.nn import SAGEConv

    def bipartite(x: Any, edge_index: Any, targets: int) -> Any:
        return (x, x[:targets]), Edges(edge_index, (x.shape[0], targets), ignore_negative=True)

    class Loss(nn.Cell):
        def __init__(self) -> None:
            super().__init__()
            self.first, self.second = SAGEConv(_WIDTH, _WIDTH), SAGEConv(_WIDTH, _CLASSES)
            self.cross_entropy = nn.SoftmaxCrossEntropyWithLogits(sparse=True)

        def construct(self, x: Any, y: Any, seed_mask: Any, *graph: Any) -> Any:
            if layered:
                hidden = ops.relu(self.first(*bipartite(x, graph[0], graph[1].shape[0])))
                logits = self.second(*bipartite(hidden, graph[2], _BATCH_SIZE))
            else:
                edges = Edges(graph[0], x.shape[0], ignore_negative=True)
                logits = self.second(ops.relu(self.first(x, edges)), edges)[:_BATCH_SIZE]
            counted = seed_mask[:_BATCH_SIZE].astype(ms.float32)
            return (self.cross_entropy(logits, y[:_BATCH_SIZE]) * counted).sum() / counted.sum()

    ms.set_seed(1)
    network, graph = Loss(), task.graph
    options: dict[str, Any] = {"node": {"x": task.x, "y": task.y}, "shuffle": True, "buckets": 2, "layered": layered}
    loader = NeighborLoader(graph.indptr, graph.col, _TRAINING_FANOUTS, _BATCH_SIZE, **options)
    edge_columns = ["edge_index_0", "target_mask_0", "edge_index_1"] if layered else ["edge_index"]
    batches = loader.dataset().project(["x", "y", "seed_mask", *edge_columns])
    optimizer = nn.Adam(network.trainable_params(), _LEARNING_RATE)
    gradient = ms.value_and_grad(network, None, optimizer.parameters)

    @ms.jit
    def step(*batch: Any) -> Any:
        loss, gradients = gradient(*batch)
        optimizer(gradients)
        return loss

    def epoch() -> list[float]:
        return [float(step(*batch)) for batch in batches.create_tuple_iterator(num_epochs=1, do_copy=False)]

    return Form(epoch)


def _pyg_epoch(layered: bool, task: Task) -> Form:
    import torch
    from torch_geometric.data import Data
    from torch_geometric.loader import NeighborLoader
    from torch_geometric.nn import SAGEConv

    torch.manual_seed(1)
    edge_index = torch.tensor(np.stack([task.graph.col, task.graph.row])).long()
    data = Data(torch.tensor(task.x), edge_index, y=torch.tensor(task.y).long())
    loader = NeighborLoader(data, _TRAINING_FANOUTS, batch_size=_BATCH_SIZE, shuffle=True)
    first, second = SAGEConv(_WIDTH, _WIDTH), SAGEConv(_WIDTH, _CLASSES)
    optimizer = torch.optim.Adam([*first.parameters(), *second.parameters()], _LEARNING_RATE)

    def step(batch: Any) -> float:
        optimizer.zero_grad()
        x, edges = batch.x, batch.edge_index
        if layered:
            hidden = first((x, x[: sum(batch.num_sampled_nodes[:2])]), edges).relu()
            logits = second((hidden, hidden[: batch.batch_size]), edges[:, : batch.num_sampled_edges[0]])
        else:
            logits = second(first(x, edges).relu(), edges)
        loss = torch.nn.functional.cross_entropy(logits[: batch.batch_size], batch.y[: batch.batch_size])
        loss.backward()
        optimizer.step()
        return loss.item()

    return Form(lambda: [step(batch) for batch in loader])


def _has_learnt(task: Task, losses: np.ndarray) -> bool:
    """The two draw other samples, so their losses cannot be compared."""
    return len(losses) == -(-task.graph.nodes // _BATCH_SIZE) and losses[-1] < np.log(_CLASSES) / 2


def _sampling(name: str, seeds: int, fanouts: list[int]) -> Versus:
    label = f"neighbor_sample/{name}/{seeds}x{'x'.join(map(str, fanouts))}"
    make: Callable[[GraphSource], Request] = partial(_request, name, seeds, fanouts)
    return Versus(label, make, _ours, {"pyg-lib": _pyg_lib}, _is_sample, 2, name)


def _growth(name: str, edges: int) -> Growth:
    small, large = (partial(_request, f"{name}@{count}", 1024, [15, 10, 5]) for count in (edges, 10 * edges))
    return Growth(f"neighbor_sample/{name}", small, large, _ours, _is_sample, lambda _, s: len(s[3]))


def _epoch(name: str, layered: bool) -> Versus:
    """In both libraries a layer computes a row for each node of the sample or, if `layered`, only those it needs."""
    ours, peer = partial(_our_epoch, layered), partial(_pyg_epoch, layered)
    return Versus(f"sampled_sage/github/{name}", _task, ours, {"PyG": peer}, _has_learnt, 2.5, "github", seconds=3)


CASES = [
    _sampling("github", 1024, [15, 10, 5]),
    _sampling("github", 128, [25, 10]),
    _sampling("dense", 1024, [25, 10]),
    _epoch("whole", layered=False),
    _epoch("layered", layered=True),
]
GROWTH = [_growth("even", 600_000), _growth("powerlaw", 600_000)]
