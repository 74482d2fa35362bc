"""The training steps that `make ascend-cost GRAPH=<nodes>` prices, to be timed. Here they have their dense layers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import mindspore as ms
import numpy as np
from cost.graphs import HEADS, LAYERS, WIDTHS, load
from mindspore import mint, ops

from benchmarks.steps import stock_layers
from benchmarks.steps.models import initial_value
from ms_ops_gnn import nn

Step = Callable[[], tuple[ms.Tensor, ...]]


def graph(nodes: int) -> tuple[np.ndarray, int]:
    return load(str(nodes))


def _stock_edges(name: str, edge_index: ms.Tensor, nodes: int) -> tuple[ms.Tensor, ...]:
    source, target = edge_index[0], edge_index[1]
    if name == "GraphSAGE":
        return source, target, mint.maximum(stock_layers.degree(target, nodes), mint.ones((nodes, 1)))
    loops = mint.arange(nodes, dtype=edge_index.dtype)
    source, target = ops.cat((source, loops)), ops.cat((target, loops))
    if name == "GAT":
        return source, target
    scale = ops.rsqrt(stock_layers.degree(target, nodes))
    return source, target, ops.gather(scale, source, 0) * ops.gather(scale, target, 0)


def _step(library: Any, name: str, x: ms.Tensor, prepare: Callable[[], Any]) -> Step:
    sizes = zip(WIDTHS, WIDTHS[1:], HEADS)
    if name == "GAT":
        layers = [library.GATConv(inputs, outputs // heads, heads) for inputs, outputs, heads in sizes]
    else:
        layers = [getattr(library, "GCNConv" if name == "GCN" else "SAGEConv")(*size[:2]) for size in sizes]
    parameters = []
    for number, layer in enumerate(layers):
        for key, parameter in layer.parameters_and_names():
            parameter.set_data(ms.Tensor(initial_value(f"{number}.{key}", parameter.shape)))
            parameter.name = f"{number}.{key}"
            parameters.append(parameter)

    def loss(x: ms.Tensor) -> ms.Tensor:
        edges = prepare()
        return mint.mean(mint.square(layers[1](mint.nn.functional.relu(layers[0](x, edges)), edges)))

    return lambda: ms.value_and_grad(loss, None, parameters)(x)


def forms(edge_index: np.ndarray, nodes: int) -> dict[str, list[Step]]:
    """{name: [our step, the stock step]}. Each returns its loss first."""
    edges = ms.Tensor(edge_index)
    x = ms.Tensor(np.random.default_rng(0).standard_normal((nodes, WIDTHS[0]), np.float32))

    def of_layer(name: str) -> dict[str, list[Step]]:
        def prepare() -> nn.Graph:
            return nn.Graph(edges, nodes, add_self_loops=name != "GraphSAGE", normalize=name == "GCN")

        ready, stock = prepare(), _step(stock_layers, name, x, lambda: _stock_edges(name, edges, nodes))
        return {
            f"{name} from `edge_index`": [_step(nn, name, x, prepare), stock],
            f"{name} from a `Graph`": [_step(nn, name, x, lambda: ready), stock],
        }

    return {title: steps for name in LAYERS for title, steps in of_layer(name).items()}
