"""Trains GraphSAGE on sampled neighbourhoods, in one process or, under msrun, in several that share the batches."""

from __future__ import annotations

import argparse
import itertools
import os
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import mindspore as ms
import numpy as np
from mindspore import Tensor, communication, nn, ops
from tqdm import tqdm

import ms_ops_gnn as gnn
from examples import dataset
from ms_ops_gnn.data import NeighborLoader
from ms_ops_gnn.nn import Graph, SAGEConv

HIDDEN, MADE_FEATURES = 32, 64
# What a step takes.
COLUMNS = ["x", "edge_index", "y", "seed_mask"]


class Sage(nn.Cell):
    def __init__(self, inputs: int, classes: int) -> None:
        super().__init__()
        self.first, self.second, self.dropout = SAGEConv(inputs, HIDDEN), SAGEConv(HIDDEN, classes), nn.Dropout(p=0.5)

    def construct(self, x: Tensor, edge_index: Tensor) -> Tensor:
        graph = Graph(edge_index, x.shape[0], ignore_negative=True)
        return self.second(self.dropout(ops.relu(self.first(x, graph))), graph)


class Step(nn.Cell):
    """One update from the seeds' loss. With several processes, from the mean of their gradients."""

    def __init__(self, model: Sage, processes: int) -> None:
        super().__init__()
        self.model, self.processes = model, processes
        self.optimizer = nn.Adam(model.trainable_params(), 0.01, weight_decay=5e-4)
        self.cross_entropy = nn.SoftmaxCrossEntropyWithLogits(sparse=True)
        self.all_reduce = ops.AllReduce() if processes > 1 else None

    def loss(self, x: Tensor, edge_index: Tensor, y: Tensor, seed_mask: Tensor) -> Tensor:
        counted = seed_mask.astype(ms.float32)
        return (self.cross_entropy(self.model(x, edge_index), y) * counted).sum() / counted.sum().clip(1)

    @ms.jit
    def construct(self, x: Tensor, edge_index: Tensor, y: Tensor, seed_mask: Tensor) -> Tensor:
        loss, gradients = ms.value_and_grad(self.loss, None, self.optimizer.parameters)(x, edge_index, y, seed_mask)
        if self.all_reduce is not None:
            gradients = tuple([self.all_reduce(gradient) / self.processes for gradient in gradients])
        self.optimizer(gradients)
        return loss


def features(data: dataset.Dataset) -> np.ndarray:
    """Each node's, scaled to length 1. A graph with none gets random ones, smoothed so that near nodes are alike."""
    x = data.x
    if x is None:
        indptr, indices = gnn.edge_index_to_csr(Tensor(data.edge_index), data.num_nodes, add_self_loops=True)[:2]
        made = Tensor(np.random.default_rng(0).normal(size=(data.num_nodes, MADE_FEATURES)), ms.float32)
        for _ in range(3):
            made = gnn.spmm_csr(made, indptr, indices, reduce="mean")
        x = made.asnumpy()
    return (x / np.linalg.norm(x, axis=1, keepdims=True).clip(1e-12)).astype(np.float32)


def accuracy(model: Sage, loader: NeighborLoader) -> float:
    model.set_train(False)
    right = []
    for batch in loader:
        x, edge_index, y, seed_mask = (batch[loader.column_names.index(name)] for name in COLUMNS)
        right.append((model(Tensor(x), Tensor(edge_index)).asnumpy().argmax(1) == y)[seed_mask])
    return float(np.concatenate(right).mean())


def train(data: dataset.Dataset, options: argparse.Namespace, rank: int = 0, processes: int = 1) -> tuple[Sage, float]:
    """The trained model, and its accuracy on the test nodes with all their neighbours."""
    assert data.y is not None
    x, y, (train_nodes, _, test_nodes) = features(data), data.y.clip(0), data.split()
    indptr, indices = gnn.edge_index_to_csr(Tensor(data.edge_index), data.num_nodes)[:2]
    sample = partial(NeighborLoader, indptr, indices, node={"x": x, "y": y}, seed=options.seed)
    loader = sample(options.neighbors, options.batch_size, train_nodes, shuffle=True, buckets=1)
    steps = options.epochs * -(-len(loader) // processes)
    batches: Iterable[Any]
    if options.full_batch:
        whole = x, data.edge_index, y, np.isin(np.arange(data.num_nodes), train_nodes)
        batches = itertools.repeat([Tensor(array) for array in whole], steps)
    else:
        batches = loader.dataset(options.loaders, processes, rank).project(COLUMNS).repeat(options.epochs)

    ms.set_seed(options.seed)  # Every process starts from the same weights.
    model = Sage(x.shape[1], int(y.max()) + 1)
    step: Callable[..., Tensor] = Step(model, processes).set_train()
    with tqdm(batches, total=steps, unit="step", disable=rank != 0) as progress:
        for batch in progress:
            progress.set_postfix_str(f"loss {float(step(*batch)):.3f}", refresh=False)
    return model, accuracy(model, sample([-1, -1], 1024, test_nodes))


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m examples.sampled_sage", description=__doc__)
    dataset.add_arguments(parser, labelled=True)
    parser.add_argument("--epochs", type=int, default=20)
    parser.add_argument("--batch-size", type=int, default=35, help="seed nodes to a step, in each process")
    parser.add_argument("--neighbors", type=int, nargs=2, default=[10, 5], help="drawn at each hop; -1 takes all")
    parser.add_argument("--loaders", type=int, default=1, help="above 1, that many processes draw the batches")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--full-batch", action="store_true", help="take as many steps, each on the whole graph")
    return parser


def main() -> None:
    parser = make_parser()
    options = parser.parse_args()
    if min(options.epochs, options.batch_size, options.loaders, options.seed) < 1 or min(options.neighbors) < -1:
        parser.error("--epochs, --batch-size, --loaders and --seed must be at least 1, and --neighbors at least -1")
    if options.full_batch and "MS_ROLE" in os.environ:
        parser.error("--full-batch has no batches to share between msrun's processes")
    data, rank, processes = dataset.from_arguments(options), 0, 1
    if "MS_ROLE" in os.environ:
        ms.set_device("CPU")
        communication.init("mccl")
        rank, processes = communication.get_rank(), communication.get_group_size()
    model, score = train(data, options, rank, processes)
    norm = np.sqrt(sum(np.square(weight.asnumpy()).sum() for weight in model.trainable_params()))
    print(f"{data}; process {rank + 1} of {processes}; norm of the weights {norm:.6f}; test accuracy {score:.1%}")


if __name__ == "__main__":
    main()
