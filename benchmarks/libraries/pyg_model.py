"""The models on PyG: on an edge list and, for GCN, on a sparse matrix. GCN's weights are made once."""

import warnings
from functools import partial
from typing import Any

import torch
import torch_geometric
from torch_geometric import nn, utils

from benchmarks.libraries import Forms, Run, with_torch
from benchmarks.models import LEARNING_RATE, Layer, Task, make_task
from benchmarks.problem import Problem

warnings.filterwarnings("ignore", module="torch_geometric")
to_numpy = with_torch.to_numpy


def describe() -> dict[str, str]:
    return {"torch_geometric": torch_geometric.__version__}


def _convolution(layer: Layer, attention: bool) -> Any:
    (_, heads, channels), inputs = layer.att_src.shape, layer.weight.shape[1]
    if attention:
        convolution = nn.GATConv(inputs, channels, heads, add_self_loops=False)
        convolution.att_src.data, convolution.att_dst.data = torch.tensor(layer.att_src), torch.tensor(layer.att_dst)
    else:
        convolution = nn.GCNConv(inputs, channels, cached=True)
    convolution.lin.weight.data = torch.tensor(layer.weight)
    return convolution


def _runner(task: Task, sparse: bool) -> Run:
    x, y, edges = torch.tensor(task.x), torch.tensor(task.y).long(), torch.tensor(task.edge_index).long()
    if task.attention:
        edges = utils.add_self_loops(edges, num_nodes=len(x))[0]
    if sparse:
        edges = utils.to_torch_csr_tensor(edges.flip(0), size=len(x))
    first, second = (_convolution(layer, task.attention) for layer in task.layers)
    activation = torch.nn.functional.elu if task.attention else torch.relu
    optimizer = torch.optim.Adam([*first.parameters(), *second.parameters()], LEARNING_RATE)

    def step() -> list[Any]:
        optimizer.zero_grad()
        loss = torch.nn.functional.cross_entropy(second(activation(first(x, edges)), edges), y)
        loss.backward()
        optimizer.step()
        return [loss, first.lin.weight.grad]

    return step


def forms(problem: Problem) -> Forms:
    task = make_task(problem)
    found: Forms = {"PyG": partial(_runner, task, False)}
    if not task.attention:
        found["PyG sparse"] = partial(_runner, task, True)
    return found
