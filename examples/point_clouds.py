"""Learns to tell shapes apart from points on their surfaces, with knn_graph, fps and EdgeConv."""

from __future__ import annotations

import argparse

import mindspore as ms
import numpy as np
from mindspore import Tensor, nn

import ms_ops_gnn as gnn
from examples.shapes import SHAPES, make_clouds
from ms_ops_gnn.nn import EdgeConv, global_max_pool

NEIGHBORS, RATIO, CLOUDS = 12, 0.25, 20


def mlp(*widths: int) -> nn.SequentialCell:
    return nn.SequentialCell([nn.Dense(before, after, activation="relu") for before, after in zip(widths, widths[1:])])


class Classifier(nn.Cell):
    """Describes a small patch around each of a quarter of the points, then larger patches of those."""

    def __init__(self) -> None:
        super().__init__()
        self.fine, self.coarse = EdgeConv(mlp(2 * 3, 32, 32)), EdgeConv(mlp(2 * 32, 64))
        self.head = nn.SequentialCell([mlp(64, 64), nn.Dense(64, len(SHAPES))])

    def construct(self, pos: Tensor, batch: Tensor) -> Tensor:
        features = self.fine(pos, gnn.knn_graph(pos, NEIGHBORS, batch))
        kept = gnn.fps(pos, batch, RATIO)
        pos, features, batch = gnn.gather_rows(pos, kept), gnn.gather_rows(features, kept), gnn.gather_rows(batch, kept)
        features = self.coarse(features, gnn.knn_graph(pos, NEIGHBORS, batch))
        return self.head(global_max_pool(features, batch, CLOUDS))


def draw(rng: np.random.Generator, points: int) -> tuple[Tensor, Tensor, Tensor]:
    pos, batch, labels = make_clouds(rng, CLOUDS, points)
    return Tensor(pos), Tensor(batch), Tensor(labels)


def accuracy(model: Classifier, points: int) -> float:
    """On 200 clouds that training never sees."""
    rng = np.random.default_rng(0)
    batches = (draw(rng, points) for _ in range(200 // CLOUDS))
    return float(np.mean([model(pos, batch).asnumpy().argmax(1) == labels.asnumpy() for pos, batch, labels in batches]))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m examples.point_clouds", description=__doc__)
    parser.add_argument("--steps", type=int, default=200, help=f"each on {CLOUDS} new clouds (default: 200)")
    parser.add_argument("--points", type=int, default=256, help="about how many a cloud has (default: 256)")
    arguments = parser.parse_args()
    if arguments.steps < 1 or arguments.points < 8:
        parser.error("--steps must be at least 1, and --points at least 8")

    ms.set_seed(1)
    model, rng = Classifier(), np.random.default_rng(1)
    cross_entropy = nn.SoftmaxCrossEntropyWithLogits(sparse=True, reduction="mean")
    optimizer = nn.Adam(model.trainable_params(), 0.005)

    def loss(pos: Tensor, batch: Tensor, labels: Tensor) -> Tensor:
        return cross_entropy(model(pos, batch), labels)

    differentiate = ms.value_and_grad(loss, None, optimizer.parameters)
    print(f"Shapes: {', '.join(SHAPES)}")
    for step in range(1, arguments.steps + 1):
        value, gradients = differentiate(*draw(rng, arguments.points))
        optimizer(gradients)
        if step % 25 == 0:
            print(f"step {step}: loss {float(value):.3f}", flush=True)
    print(f"test accuracy {accuracy(model, arguments.points):.1%}; guessing gives {1 / len(SHAPES):.0%}")


if __name__ == "__main__":
    main()
