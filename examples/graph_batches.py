"""Trains GIN to tell families of small graphs apart, on padded mini-batches."""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable
from typing import Any

import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops
from tqdm import tqdm

from examples.small_graphs import DEGREES, FAMILIES, make_graph
from ms_ops_gnn.data import GraphLoader
from ms_ops_gnn.nn import GINConv, Graph, MaskedBatchNorm, global_add_pool

COLUMNS = ["x", "edge_index", "batch", "node_mask", "y", "graph_mask"]


class Block(nn.Cell):
    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.conv = GINConv(nn.SequentialCell(nn.Dense(inputs, width), nn.ReLU(), nn.Dense(width, width)))
        self.norm = MaskedBatchNorm(width)

    def construct(self, x: Tensor, graph: Graph) -> Tensor:
        return ops.relu(self.norm(self.conv(x, graph), graph.node_mask))


class Classifier(nn.Cell):
    def __init__(self, width: int = 64, depth: int = 3) -> None:
        super().__init__()
        self.blocks = nn.CellList([Block(width if layer else DEGREES, width) for layer in range(depth)])
        self.head = nn.Dense(width, len(FAMILIES))

    def construct(self, x: Tensor, edge_index: Tensor, batch: Tensor, node_mask: Tensor, graphs: int) -> Tensor:
        graph = Graph(edge_index, x.shape[0], ignore_negative=True, node_mask=node_mask)
        for block in self.blocks:
            x = block(x, graph)
        return self.head(global_add_pool(x, batch, graphs, ignore_negative=True))


class Loss(nn.Cell):
    """The mean cross-entropy of the real graphs."""

    def __init__(self, model: Classifier) -> None:
        super().__init__()
        self.model, self.cross_entropy = model, nn.SoftmaxCrossEntropyWithLogits(sparse=True)

    def construct(
        self, x: Tensor, edge_index: Tensor, batch: Tensor, node_mask: Tensor, y: Tensor, graph_mask: Tensor
    ) -> Tensor:
        losses = self.cross_entropy(self.model(x, edge_index, batch, node_mask, y.shape[0]), y)
        is_real = graph_mask.astype(losses.dtype)
        return (losses * is_real).sum() / is_real.sum().clip(1)


def make_step(model: Classifier, optimizer: nn.Optimizer) -> Callable[..., Any]:
    differentiate = ms.value_and_grad(Loss(model).set_train(), None, optimizer.parameters)

    def step(*batch: Tensor) -> tuple[Tensor, tuple[Tensor, ...]]:
        loss, gradients = differentiate(*batch)
        optimizer(gradients)
        return loss, gradients

    return step


def accuracy(model: Classifier, graphs: list[dict[str, Any]]) -> float:
    """Eagerly, which needs no padding."""
    model.set_train(False)
    right = 0
    for x, edge_index, y, batch, _, node_mask, _, _ in GraphLoader(graphs, 500, node=["x"], graph=["y"]):
        logits = model(Tensor(x), Tensor(edge_index), Tensor(batch), Tensor(node_mask), len(y))
        right += (logits.asnumpy().argmax(1) == y).sum()
    return right / len(graphs)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m examples.graph_batches", description=__doc__)
    parser.add_argument("--graphs", type=int, default=4000, help="how many to train on (default: 4000)")
    parser.add_argument("--batch-size", type=int, default=128, help="graphs to a step (default: 128)")
    parser.add_argument("--epochs", type=int, default=10, help="default: 10")
    parser.add_argument("--workers", type=int, default=1, help="that collate; from 2 on, processes (default: 1)")
    arguments = parser.parse_args()
    if min(vars(arguments).values()) < 1:
        parser.error("every option must be at least 1")

    ms.set_seed(1)
    rng, model = np.random.default_rng(1), Classifier()
    unseen, graphs = ([make_graph(rng) for _ in range(count)] for count in (1000, arguments.graphs))
    loader = GraphLoader(graphs, arguments.batch_size, node=["x"], graph=["y"], shuffle=True, buckets=3)
    dataset, steps = loader.dataset(arguments.workers).project(COLUMNS), arguments.epochs * len(loader)
    print(f"Families: {', '.join(FAMILIES)}. Nodes and edges are padded to {loader.buckets}", flush=True)

    optimizer = nn.Adam(model.trainable_params(), nn.cosine_decay_lr(0.0, 0.005, steps, 1, steps))
    step, start = ms.jit(make_step(model, optimizer)), time.perf_counter()
    with tqdm(dataset.repeat(arguments.epochs), total=steps, unit="step", leave=False) as bar:
        for batch in bar:
            bar.set_postfix_str(f"loss {float(step(*batch)[0]):.3f}", refresh=False)
    print(f"{steps} steps in {time.perf_counter() - start:.1f} s, compilation included")
    print(f"test accuracy {accuracy(model, unseen):.1%}; guessing gives {1 / len(FAMILIES):.0%}")


if __name__ == "__main__":
    main()
