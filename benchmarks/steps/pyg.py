"""The models on PyG: on an edge list, and on each kind of sparse matrix that the layer takes, made beforehand."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
import torch_geometric
from torch_geometric import nn, utils
from torch_geometric.nn.conv.gcn_conv import gcn_norm
from torch_geometric.typing import WITH_TORCH_SPARSE, SparseTensor

from benchmarks.operators.libraries import Forms, Run, with_torch
from benchmarks.operators.problem import Problem
from benchmarks.steps.models import LEARNING_RATE, Task, make_task

warnings.filterwarnings("ignore", module="torch_geometric")
# With it, RGCNConv takes one mean over all relations, which is another function.
torch_geometric.backend.use_segment_matmul = False
to_numpy = with_torch.to_numpy
# From the edges, their values (or None) and the number of nodes to what a layer takes after x.
_Layout = Callable[[Any, Any, int], tuple[Any, ...]]


def _edge_list(edges: Any, values: Any, nodes: int) -> tuple[Any, ...]:
    return (edges,) if values is None else (edges, values)


def _torch_csr(edges: Any, values: Any, nodes: int) -> tuple[Any, ...]:
    return (utils.to_torch_csr_tensor(edges.flip(0), values, nodes),)


def _sparse_tensor(edges: Any, values: Any, nodes: int) -> tuple[Any, ...]:
    return (SparseTensor(row=edges[1], col=edges[0], value=values, sparse_sizes=(nodes, nodes), trust_data=True),)


def _mlp(inputs: int, hidden: int, outputs: int) -> Any:
    return torch.nn.Sequential(torch.nn.Linear(inputs, hidden), torch.nn.ReLU(), torch.nn.Linear(hidden, outputs))


def _runner(task: Task, layout: _Layout, has_sparse_x: bool = False) -> Run:
    x, y, op = torch.tensor(task.x), torch.tensor(task.y).long(), task.case.op
    edges, *values = (torch.tensor(array if array.dtype.kind == "f" else array.astype(int)) for array in task.graph)

    def prepare() -> tuple[Any, ...]:
        if op == "gcn":
            looped, weight = gcn_norm(edges, num_nodes=len(x))
            return layout(looped, weight, len(x))
        looped = utils.add_self_loops(edges, num_nodes=len(x))[0] if task.has_loops else edges
        return layout(looped, values[0] if values else None, len(x))

    graph, x = prepare(), x.to_sparse_csr() if has_sparse_x else x
    first, second = task.layers(nn, _mlp, **{"normalize" if op == "gcn" else "add_self_loops": False})
    named = dict(torch.nn.ModuleDict({"first": first, "second": second}).named_parameters())
    for name, parameter in named.items():
        parameter.data = torch.tensor(task.initial_value(name, tuple(parameter.shape)))
    parameters = [named[name] for name in sorted(named)]
    activation = torch.nn.functional.elu if task.attention else torch.relu
    optimizer = torch.optim.Adam(parameters, LEARNING_RATE)

    def step() -> list[Any]:
        optimizer.zero_grad()
        loss = torch.nn.functional.cross_entropy(second(activation(first(x, *graph)), *graph), y)
        loss.backward()
        optimizer.step()
        return [loss, *(parameter.grad for parameter in parameters)]

    return step


def forms(problem: Problem) -> Forms:
    task, op = make_task(problem), problem.case.op
    layouts: dict[str, _Layout] = {"PyG": _edge_list}
    if op in ("gcn", "sage", "gin"):  # The others turn it into an edge list again.
        layouts["PyG torch.sparse"] = _torch_csr
    if WITH_TORCH_SPARSE:
        layouts["PyG torch_sparse"] = _sparse_tensor
    found: Forms = {name: partial(_runner, task, layout) for name, layout in layouts.items()}
    if op == "gcn" and ":" in problem.case.graph:  # The others aggregate first, which needs dense features.
        found |= {f"{name}, sparse x": partial(_runner, task, layout, True) for name, layout in layouts.items()}
    return found
