"""Runs training steps and single operators on the stand-in, and gives the launches of their graph work.

on_backend.py --chip 2201 -m cost.steps GRAPH.npz OUT.json [NAME ...]
"""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import mindspore as ms
import numpy as np
from backend_plugin import Model
from mindspore import mint

import ms_ops_gnn as gnn
from ms_ops_gnn import nn

from .graphs import HEADS, LAYERS, PRODUCTS, WIDTHS, crystal, load, nequip_paths

Log = list[dict[str, Any]]


def _layers(name: str) -> list[ms.nn.Cell]:
    sizes = zip(WIDTHS, WIDTHS[1:], HEADS)
    if name == "GAT":
        return [nn.GATConv(inputs, outputs // heads, heads) for inputs, outputs, heads in sizes]
    return [(nn.GCNConv if name == "GCN" else nn.SAGEConv)(inputs, outputs) for inputs, outputs, _ in sizes]


def step(model: Model, name: str, edge_index: np.ndarray, nodes: int) -> dict[str, Log]:
    """As in benchmarks/steps/ours.py, a step from `edge_index` makes one Graph for both layers."""
    first, second = _layers(name)
    x, edges = ms.Tensor(np.ones((nodes, WIDTHS[0]), np.float32)), ms.Tensor(edge_index)
    with model.logging() as making:
        graph = nn.Graph(edges, nodes, add_self_loops=name != "GraphSAGE", normalize=name == "GCN")

    def loss(x: ms.Tensor) -> ms.Tensor:
        return mint.sum(second(mint.nn.functional.relu(first(x, graph)), graph))

    with model.logging() as using:
        ms.grad(loss, None, first.trainable_params() + second.trainable_params())(x)
    # The rest is the dense layers' work, which both sides have.
    count = graph.indices.shape[0]
    using = [call for call in using if any(count in shape for shape in call["shapes"])]
    return {"edge_index": making + using, "Graph": using}


def product(model: Model, edge_index: np.ndarray, nodes: int, with_gradients: bool) -> Log:
    """The gradients are those of x, y and the weights."""
    paths, edges = nequip_paths(), edge_index.shape[1]
    a, i, b, j, o, k, u = np.array(paths).T
    shapes = (nodes, max(a + u * i)), (edges, max(b + j)), (edges, sum(u)), (nodes, max(o + u * k)), (sum(i * j * k),)
    x, y, weight, grad, coefficients = (ms.Tensor(np.ones(shape, np.float32)) for shape in shapes)
    col, row = map(ms.Tensor, edge_index)

    def forward(x: ms.Tensor, y: ms.Tensor, weight: ms.Tensor) -> ms.Tensor:
        return gnn.tensor_product_coo(x, y, weight, row, col, paths, coefficients, nodes)

    with model.logging() as log:
        if with_gradients:
            ms.ops.GradOperation(get_all=True, sens_param=True)(forward)(x, y, weight, grad)
        else:
            forward(x, y, weight)
    return log


def operators(edge_index: np.ndarray, nodes: int) -> dict[str, Callable[[], Any]]:
    target = edge_index[1]
    index, indptr = ms.Tensor(target), ms.Tensor(np.searchsorted(np.sort(target), np.arange(nodes + 1)), ms.int32)
    random, relations = np.random.default_rng(0), ms.Tensor(np.linspace(0, nodes, 9), ms.int32)

    def normal(*shape: int) -> ms.Tensor:
        return ms.Tensor(random.standard_normal(shape, np.float32))

    return {
        "segment_max_csr": lambda: gnn.segment_max_csr(normal(len(target), 64), indptr),
        "scatter_sum": lambda: gnn.scatter_sum(normal(len(target), 64), index, dim_size=nodes),
        "scatter_max": lambda: gnn.scatter_max(normal(len(target), 64), index, dim_size=nodes),
        "scatter_softmax": lambda: gnn.scatter_softmax(normal(len(target), 8), index, dim_size=nodes),
        "segment_topk_csr": lambda: gnn.segment_topk_csr(normal(len(target)), indptr, 4),
        "segment_matmul": lambda: gnn.segment_matmul(normal(nodes, 64), relations, normal(8, 64, 64)),
    }


def logs(model: Model, edge_index: np.ndarray, nodes: int, names: list[str]) -> Iterator[tuple[str, str, Log]]:
    """(name, form, log) for each of these layers and operators, or for all. An operator's form is ""."""
    calls = operators(edge_index, nodes)
    model.control.skips_floats = True
    try:
        for name in names or [*LAYERS, *calls, *PRODUCTS]:
            if name in LAYERS:
                yield from ((name, form, log) for form, log in step(model, name, edge_index, nodes).items())
            elif name in PRODUCTS:
                shells, with_gradients = PRODUCTS[name]
                yield name, "", product(model, *crystal(shells), with_gradients)
            else:
                with model.logging() as log:
                    calls[name]()
                yield name, "", log
    finally:
        model.control.skips_floats = False


if __name__ == "__main__":
    ms.set_device("Ascend")
    Path(sys.argv[2]).write_text(json.dumps(list(logs(Model(), *load(sys.argv[1]), sys.argv[3:]))))
