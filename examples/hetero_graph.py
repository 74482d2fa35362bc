"""Trains GraphSAGE on a generated graph of papers, authors and institutes, to find each paper's field."""

from __future__ import annotations

import argparse
from functools import partial

import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops
from tqdm import tqdm

from ms_ops_gnn.data import HeteroNeighborLoader
from ms_ops_gnn.nn import Graph, HeteroConv, SAGEConv

FIELDS, HIDDEN = 4, 32
COUNTS, WIDTHS = {"paper": 6000, "author": 3000, "institute": 200}, {"paper": 16, "author": 4, "institute": 8}
CITES, WRITES, EMPLOYS = ("paper", "cites", "paper"), ("author", "writes", "paper"), ("institute", "employs", "author")
RELATIONS = (CITES, WRITES, EMPLOYS)
# What a step takes.
COLUMNS = ["paper.y", "paper.seed_mask", *(f"{kind}.x" for kind in COUNTS)]
COLUMNS += [f"{'__'.join(relation)}.edge_index" for relation in RELATIONS]


def make_loaders(batch_size: int, neighbors: list[int]) -> tuple[HeteroNeighborLoader, HeteroNeighborLoader]:
    """For training and testing. Most edges stay in a field, which shows only in the features of institutes."""
    rng = np.random.default_rng(0)
    fields = {kind: np.arange(count) % FIELDS for kind, count in COUNTS.items()}
    node = {kind: {"x": rng.standard_normal((COUNTS[kind], WIDTHS[kind]), np.float32)} for kind in COUNTS}
    node["institute"]["x"][:, :FIELDS] += 3 * np.eye(FIELDS)[fields["institute"]]
    node["paper"]["y"] = fields["paper"].astype(np.int32)
    edges = {}
    for relation, each in zip(RELATIONS, (5, 4, 2)):
        targets = np.arange(COUNTS[relation[2]]).repeat(each)
        sources = rng.integers(COUNTS[relation[0]], size=len(targets))
        alike = sources - sources % FIELDS + targets % FIELDS
        edges[relation] = np.stack([np.where(rng.random(len(targets)) < 0.8, alike, sources), targets])
    papers, load = rng.permutation(COUNTS["paper"]), partial(HeteroNeighborLoader, edges, COUNTS, node=node)
    training = load(neighbors, batch_size, ("paper", papers[1000:]), shuffle=True, buckets=1)
    return training, load([-1, -1], 500, ("paper", papers[:1000]))


class Classifier(nn.Cell):
    def __init__(self) -> None:
        super().__init__()
        self.first = HeteroConv({key: SAGEConv((WIDTHS[key[0]], WIDTHS[key[2]]), HIDDEN) for key in RELATIONS})
        self.second = HeteroConv({key: SAGEConv((HIDDEN, HIDDEN), FIELDS) for key in (CITES, WRITES)})

    def construct(
        self, paper: Tensor, author: Tensor, institute: Tensor, cites: Tensor, writes: Tensor, employs: Tensor
    ) -> Tensor:
        graphs = {
            CITES: Graph(cites, paper.shape[0], ignore_negative=True),
            WRITES: Graph(writes, (author.shape[0], paper.shape[0]), ignore_negative=True),
            EMPLOYS: Graph(employs, (institute.shape[0], author.shape[0]), ignore_negative=True),
        }
        x = self.first({"paper": paper, "author": author, "institute": institute}, graphs)
        return self.second({"paper": ops.relu(x["paper"]), "author": ops.relu(x["author"])}, graphs)["paper"]


class Step(nn.Cell):
    def __init__(self, model: Classifier) -> None:
        super().__init__()
        self.model, self.cross_entropy = model, nn.SoftmaxCrossEntropyWithLogits(sparse=True)
        self.optimizer = nn.Adam(model.trainable_params(), 0.01)

    def loss(self, y: Tensor, seed_mask: Tensor, inputs: tuple[Tensor, ...]) -> Tensor:
        counted = seed_mask.astype(ms.float32)
        return (self.cross_entropy(self.model(*inputs), y) * counted).sum() / counted.sum().clip(1)

    @ms.jit
    def construct(self, y: Tensor, seed_mask: Tensor, *inputs: Tensor) -> Tensor:
        loss, gradients = ms.value_and_grad(self.loss, None, self.optimizer.parameters)(y, seed_mask, inputs)
        self.optimizer(gradients)
        return loss


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m examples.hetero_graph", description=__doc__)
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--batch-size", type=int, default=128, help="papers to a step")
    parser.add_argument("--neighbors", type=int, nargs=2, default=[4, 2], help="of each type at each hop; -1 takes all")
    options = parser.parse_args()
    if min(options.epochs, options.batch_size) < 1 or min(options.neighbors) < -1:
        parser.error("--epochs and --batch-size must be at least 1, and --neighbors at least -1")
    ms.set_seed(1)
    model, (training, testing) = Classifier(), make_loaders(options.batch_size, options.neighbors)
    step = Step(model)
    batches = training.dataset().project(COLUMNS).repeat(options.epochs)
    for batch in (progress := tqdm(batches, total=options.epochs * len(training), unit="step", leave=False)):
        progress.set_postfix_str(f"loss {float(step(*batch)):.3f}", refresh=False)
    right = [
        (model(*inputs).asnumpy().argmax(1) == y.asnumpy())[seed_mask.asnumpy()]
        for y, seed_mask, *inputs in testing.dataset().project(COLUMNS)
    ]
    print(f"test accuracy {np.concatenate(right).mean():.1%}; guessing gives {1 / FIELDS:.0%}")


if __name__ == "__main__":
    main()
