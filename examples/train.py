"""Trains a two-layer GCN, GAT or GraphSAGE to classify nodes. GCN and GAT have their papers' settings for Cora."""

import argparse
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Union

import mindspore as ms
import numpy as np
from mindspore import nn, ops
from tqdm import tqdm

from examples import dataset
from examples.features import node_features
from ms_ops_gnn.nn import GATConv, GCNConv, Graph, SAGEConv

Features = Union[ms.Tensor, ms.CSRTensor]


@dataclass(frozen=True)
class Recipe:
    layers: Callable[[int, int], tuple[nn.Cell, nn.Cell]]
    activation: Callable[[ms.Tensor], ms.Tensor] = ops.relu
    dropout: float = 0.5
    learning_rate: float = 0.01
    weight_decay: tuple[float, float] = (5e-4, 5e-4)  # Of each layer.
    epochs: int = 200
    patience: int = 10  # Training stops after this many epochs with no better validation loss,
    watch_accuracy: bool = False  # or accuracy.
    self_loops: bool = True
    normalize: bool = False


RECIPES = {
    "gcn": Recipe(
        lambda inputs, classes: (GCNConv(inputs, 16, bias=False), GCNConv(16, classes, bias=False)),
        weight_decay=(5e-4, 0.0),
        normalize=True,
    ),
    "gat": Recipe(
        lambda inputs, classes: (GATConv(inputs, 8, heads=8, dropout=0.6), GATConv(64, classes, dropout=0.6)),
        activation=ops.elu,
        dropout=0.6,
        learning_rate=0.005,
        epochs=2000,
        patience=100,
        watch_accuracy=True,
    ),
    "sage": Recipe(
        lambda inputs, classes: (SAGEConv(inputs, 16), SAGEConv(16, classes)), patience=50, self_loops=False
    ),
}


class Model(nn.Cell):
    def __init__(self, recipe: Recipe, inputs: int, classes: int) -> None:
        super().__init__()
        self.first, self.second = recipe.layers(inputs, classes)
        self.activation = recipe.activation
        self.drop_input, self.drop_hidden = nn.Dropout(p=recipe.dropout), nn.Dropout(p=recipe.dropout)

    def construct(self, x: Features, graph: Graph) -> ms.Tensor:
        if isinstance(x, ms.CSRTensor):  # Dropping a zero changes nothing, so this is the same dropout.
            x = ms.CSRTensor(x.indptr, x.indices, self.drop_input(x.values), x.shape)
        else:
            x = self.drop_input(x)
        return self.second(self.drop_hidden(self.activation(self.first(x, graph))), graph)


class Loss(nn.Cell):
    def __init__(self, model: Model, graph: Graph) -> None:
        super().__init__()
        self.model, self.graph = model, graph
        self.cross_entropy = nn.SoftmaxCrossEntropyWithLogits(sparse=True, reduction="mean")

    def construct(self, x: Features, nodes: ms.Tensor, labels: ms.Tensor) -> ms.Tensor:
        return self.cross_entropy(ops.gather(self.model(x, self.graph), nodes, 0), labels)


def score(logits: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    """The cross-entropy and the accuracy."""
    loss = np.logaddexp.reduce(logits, axis=1) - logits[np.arange(len(labels)), labels]
    return float(loss.mean()), float((logits.argmax(1) == labels).mean())


def train(data: dataset.Dataset, recipe: Recipe, seed: int, epochs: int) -> tuple[float, int]:
    """Returns the test accuracy at the epoch that the validation nodes chose, and the number of epochs run."""
    assert data.y is not None
    ms.set_seed(seed)
    x, (train_nodes, val_nodes, test_nodes) = node_features(data), data.split()
    edges = ms.Tensor(data.edge_index)
    graph = Graph(edges, data.num_nodes, add_self_loops=recipe.self_loops, normalize=recipe.normalize)
    model = Model(recipe, x.shape[1], int(data.y.max()) + 1)
    groups = [
        {"params": layer.trainable_params(), "weight_decay": decay}
        for layer, decay in zip((model.first, model.second), recipe.weight_decay)
    ]
    step = nn.TrainOneStepCell(Loss(model, graph), nn.Adam(groups, recipe.learning_rate))
    batch = x, ms.Tensor(train_nodes), ms.Tensor(data.y[train_nodes])

    best_loss, best_accuracy, last_gain = np.inf, 0.0, 0
    with tqdm(range(1, epochs + 1), f"seed {seed}", unit="epoch", leave=False) as progress:
        for epoch in progress:
            step.set_train()(*batch)
            logits = model.set_train(False)(x, graph).asnumpy()
            loss, accuracy = score(logits[val_nodes], data.y[val_nodes])
            if not np.isfinite(loss):
                raise FloatingPointError(
                    f"the validation loss is {loss} at epoch {epoch}; are the features very large?"
                )
            progress.set_postfix_str(f"validation loss {loss:.3f}, accuracy {accuracy:.1%}", refresh=False)
            gains = [loss <= best_loss, accuracy >= best_accuracy][: 1 + recipe.watch_accuracy]
            if all(gains):
                chosen = logits.copy()
            if any(gains):
                best_loss, best_accuracy, last_gain = min(loss, best_loss), max(accuracy, best_accuracy), epoch
            elif epoch - last_gain >= recipe.patience:
                break
    return score(chosen[test_nodes], data.y[test_nodes])[1], epoch


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m examples.train", description=__doc__)
    dataset.add_arguments(parser, labelled=True)
    parser.add_argument("--model", choices=list(RECIPES), default="gcn")
    parser.add_argument("--mode", choices=["pynative", "graph"], default="pynative")
    parser.add_argument("--seeds", type=int, default=1, help="how many runs to average")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--epochs", type=int, help="the most epochs (default: the model's own)")
    arguments = parser.parse_args()
    recipe = RECIPES[arguments.model]
    epochs = recipe.epochs if arguments.epochs is None else arguments.epochs
    if min(arguments.seeds, arguments.first_seed, epochs) < 1:
        parser.error("--seeds, --first-seed and --epochs must be at least 1")
    data = dataset.from_arguments(arguments)
    ms.set_context(mode=ms.GRAPH_MODE if arguments.mode == "graph" else ms.PYNATIVE_MODE)
    print(f"{data}; training, validation and test nodes: {', '.join(f'{len(nodes):,}' for nodes in data.split())}")

    accuracies = []
    for seed in range(arguments.first_seed, arguments.first_seed + arguments.seeds):
        start = time.perf_counter()
        accuracy, ran = train(data, recipe, seed, epochs)
        print(
            f"seed {seed}: test accuracy {accuracy:.1%} ({ran} epochs, {time.perf_counter() - start:.1f} s)", flush=True
        )
        accuracies.append(accuracy)
    if len(accuracies) > 1:
        print(
            f"mean of {len(accuracies)}: {np.mean(accuracies):.2%}, standard deviation {np.std(accuracies, ddof=1):.2%}"
        )


if __name__ == "__main__":
    main()
