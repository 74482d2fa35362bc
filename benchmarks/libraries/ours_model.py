"""The models on ms_ops_gnn.nn, with the graph prepared once."""

from functools import partial

import mindspore as ms

from benchmarks.libraries import Forms, Run, ours, select_lanes
from benchmarks.libraries._mindspore_model import trainer
from benchmarks.models import Layer, Task, make_task
from benchmarks.problem import Problem
from ms_ops_gnn import nn

describe, to_numpy = ours.describe, select_lanes


def _convolution(layer: Layer, attention: bool) -> ms.nn.Cell:
    (_, heads, channels), inputs = layer.att_src.shape, layer.weight.shape[1]
    convolution: ms.nn.Cell = nn.GATConv(inputs, channels, heads) if attention else nn.GCNConv(inputs, channels)
    convolution.lin.weight.set_data(ms.Tensor(layer.weight))
    if attention:
        convolution.att_src.set_data(ms.Tensor(layer.att_src))
        convolution.att_dst.set_data(ms.Tensor(layer.att_dst))
    return convolution


def _runner(task: Task, jit: bool) -> Run:
    graph = nn.Graph(ms.Tensor(task.edge_index), len(task.x), add_self_loops=True, normalize=not task.attention)
    return trainer(task, [_convolution(layer, task.attention) for layer in task.layers], graph, jit)


def forms(problem: Problem) -> Forms:
    run = partial(_runner, make_task(problem))
    return {"ms_ops_gnn": partial(run, False), "ms_ops_gnn jit": partial(run, True)}
