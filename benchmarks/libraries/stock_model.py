"""The models on MindSpore's own operators, with self-loops and GCN's weights made once."""

from functools import partial

import mindspore as ms
import numpy as np
from mindspore import nn, ops

from benchmarks.libraries import Forms, Run, select_lanes, stock
from benchmarks.libraries._mindspore_model import trainer
from benchmarks.models import Layer, Task, make_task
from benchmarks.problem import NEGATIVE_SLOPE, Problem

describe, to_numpy = stock.describe, select_lanes
_Edges = tuple[ms.Tensor, ms.Tensor, ms.Tensor]


class _Gcn(nn.Cell):
    def __init__(self, layer: Layer) -> None:
        super().__init__()
        self.weight = ms.Parameter(ms.Tensor(layer.weight))
        self.bias = ms.Parameter(ops.zeros(len(layer.weight)))
        self.linear = ops.MatMul(transpose_b=True)

    def construct(self, x: ms.Tensor, edges: _Edges) -> ms.Tensor:
        source, target, norm = edges
        messages = ops.mul(ops.gather(self.linear(x, self.weight), source, 0), norm)
        return ops.bias_add(ops.unsorted_segment_sum(messages, target, x.shape[0]), self.bias)


class _Gat(_Gcn):
    def __init__(self, layer: Layer) -> None:
        super().__init__(layer)
        self.att_src, self.att_dst = ms.Parameter(ms.Tensor(layer.att_src)), ms.Parameter(ms.Tensor(layer.att_dst))

    def construct(self, x: ms.Tensor, edges: _Edges) -> ms.Tensor:
        source, target, _ = edges
        nodes = x.shape[0]
        x = self.linear(x, self.weight).reshape(nodes, self.att_src.shape[1], -1)
        score_src, score_dst = ops.mul(x, self.att_src).sum(-1), ops.mul(x, self.att_dst).sum(-1)
        score = ops.add(ops.gather(score_src, source, 0), ops.gather(score_dst, target, 0))
        score = ops.leaky_relu(score, NEGATIVE_SLOPE)
        top = ops.unsorted_segment_max(ops.stop_gradient(score), target, nodes)
        weight = ops.exp(ops.sub(score, ops.gather(top, target, 0)))
        weight = ops.div(weight, ops.gather(ops.unsorted_segment_sum(weight, target, nodes), target, 0))
        out = ops.unsorted_segment_sum(ops.mul(ops.gather(x, source, 0), weight.expand_dims(-1)), target, nodes)
        return ops.bias_add(out.reshape(nodes, -1), self.bias)


def _runner(task: Task, jit: bool) -> Run:
    source, target = np.hstack([task.edge_index, np.tile(np.arange(len(task.x), dtype=np.int32), (2, 1))])
    scale = np.bincount(target).astype(np.float32) ** -0.5
    edges = ms.Tensor(source), ms.Tensor(target), ms.Tensor((scale[source] * scale[target])[:, None])
    return trainer(task, [(_Gat if task.attention else _Gcn)(layer) for layer in task.layers], edges, jit)


def forms(problem: Problem) -> Forms:
    run = partial(_runner, make_task(problem))
    return {"MindSpore": partial(run, False), "MindSpore jit": partial(run, True)}
