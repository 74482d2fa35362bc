"""Trains the graph autoencoder of Kipf and Welling (2016) to find the links that were held out of a graph."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops
from scipy.stats import mannwhitneyu
from tqdm import trange

import ms_ops_gnn as gnn
from examples import dataset
from ms_ops_gnn.data import LinkNeighborLoader, random_link_split
from ms_ops_gnn.nn import GCNConv, Graph

# What a step takes.
COLUMNS = ["x", "edge_index", "edge_label_index", "edge_label", "label_mask"]
# Gives the batches of an epoch.
Epoch = Callable[[], Iterable[Any]]


class Autoencoder(nn.Cell):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.first, self.second = GCNConv(inputs, 32, bias=False), GCNConv(32, 16, bias=False)

    def construct(self, x: Tensor, edge_index: Tensor, links: Tensor) -> Tensor:
        graph = Graph(edge_index, x.shape[0], add_self_loops=True, normalize=True, ignore_negative=True)
        z = self.second(ops.relu(self.first(x, graph)), graph)
        return gnn.sddmm_coo(z, z, links[0], links[1], ignore_negative=True)


class Step(nn.Cell):
    def __init__(self, model: Autoencoder) -> None:
        super().__init__()
        self.model, self.cross_entropy = model, ops.SigmoidCrossEntropyWithLogits()
        self.optimizer = nn.Adam(model.trainable_params(), 0.01)

    def loss(self, x: Tensor, edge_index: Tensor, links: Tensor, labels: Tensor, label_mask: Tensor) -> Tensor:
        is_real = label_mask.astype(ms.float32)
        return (self.cross_entropy(self.model(x, edge_index, links), labels) * is_real).sum() / is_real.sum().clip(1)

    @ms.jit
    def construct(self, *batch: Tensor) -> Tensor:
        loss, gradients = ms.value_and_grad(self.loss, None, self.optimizer.parameters)(*batch)
        self.optimizer(gradients)
        return loss


def whole_graph(x: np.ndarray, part: dict[str, np.ndarray], is_training: bool) -> Epoch:
    """One batch. Training draws new negatives for each, and knows only the training edges when it does."""
    features, edges, links, labels = map(Tensor, (x, *(part[name] for name in COLUMNS[1:4])))

    def epoch() -> Iterable[Any]:
        pairs, truth = links, labels
        if is_training:
            drawn = gnn.negative_sampling(edges, len(x), len(labels))
            pairs, truth = ops.cat([links, drawn], 1), ops.cat([labels, ops.zeros(drawn.shape[1], ms.float32)])
        yield features, edges, pairs, truth, Tensor(np.ones(len(truth), bool))

    return epoch


def sampled(batch_size: int, x: np.ndarray, part: dict[str, Any], is_training: bool) -> Epoch:
    """Subgraphs around some of the links, which are not among their edges."""
    options: dict[str, Any] = {"neg_ratio": 1, "shuffle": True, "buckets": 1} if is_training else {}
    loader = LinkNeighborLoader(
        num_nodes=len(x), num_neighbors=[10, 5], batch_size=batch_size, node={"x": x}, **part | options
    )
    return partial(loader.dataset().project(COLUMNS).create_tuple_iterator, num_epochs=1)


def auc(model: Autoencoder, epoch: Epoch) -> float:
    """The chance that a link scores higher than a negative."""
    results = [(model(*batch[:3]).asnumpy(), batch[3].asnumpy()) for batch in epoch()]
    scores, labels = map(np.concatenate, zip(*results))
    links, negatives = scores[labels == 1], scores[labels == 0]
    return float(mannwhitneyu(links, negatives, method="asymptotic").statistic) / len(links) / len(negatives)


def train(data: dataset.Dataset, seed: int, epochs: int = 200, batch_size: int | None = None) -> float:
    """The test links' AUC. They are scored once, by the weights that the validation links chose."""
    ms.set_seed(seed)
    x = np.random.default_rng(seed).random((data.num_nodes, 64), np.float32) - 0.5 if data.x is None else data.x
    parts = random_link_split(data.edge_index, data.num_nodes, 0.05, 0.1, True, seed, add_negative_train_samples=False)
    if len(np.unique(parts[1]["edge_label"])) < 2:
        sys.exit(f"error: {data.name}: it needs at least 20 links, and as many pairs of nodes that are none")
    parts[2]["edge_index"] = parts[0]["edge_index"]  # As in the paper, testing does not see the validation links.
    batches = whole_graph if batch_size is None else partial(sampled, batch_size)
    training, validation, testing = (batches(x, part, part is parts[0]) for part in parts)

    model, best = Autoencoder(x.shape[1]), -1.0
    step = Step(model)
    for _ in (progress := trange(epochs, desc=f"seed {seed}", unit="epoch", leave=False, disable=None)):
        for batch in training():
            step(*batch)
        if (score := auc(model, validation)) > best:
            best, chosen = score, [weight.asnumpy().copy() for weight in model.trainable_params()]
            progress.set_postfix_str(f"validation AUC {best:.1%}", refresh=False)
    for weight, values in zip(model.trainable_params(), chosen):
        weight.set_data(Tensor(values))
    return auc(model, testing)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m examples.link_prediction", description=__doc__)
    dataset.add_arguments(parser, labelled=False)
    parser.add_argument(
        "--batch-size", type=int, help="sample around this many links a step (default: the whole graph)"
    )
    parser.add_argument("--epochs", type=int, help="default: 200, or 10 with --batch-size")
    parser.add_argument("--seeds", type=int, default=1, help="how many runs to average, each with its own split")
    options = parser.parse_args()
    if any(value is not None and value < 1 for value in (options.batch_size, options.epochs, options.seeds)):
        parser.error("--batch-size, --epochs and --seeds must be at least 1")
    data, scores = dataset.from_arguments(options), []
    print(data)
    for seed in range(1, options.seeds + 1):
        scores.append(train(data, seed, options.epochs or (10 if options.batch_size else 200), options.batch_size))
        print(f"seed {seed}: test AUC {scores[-1]:.1%}", flush=True)
    if len(scores) > 1:
        print(f"mean of {len(scores)}: {np.mean(scores):.2%}, standard deviation {np.std(scores, ddof=1):.2%}")


if __name__ == "__main__":
    main()
