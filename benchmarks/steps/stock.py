"""The models on MindSpore's own operators. Self-loops, degrees and GCN's weights are made once for both layers."""

import mindspore as ms
from mindspore import ops

from benchmarks.operators.libraries import Forms, Run
from benchmarks.operators.problem import Problem
from benchmarks.steps import stock_layers
from benchmarks.steps.block import block_runner
from benchmarks.steps.models import Task, make_task
from benchmarks.steps.stock_layers import Edges, degree
from benchmarks.steps.training import mlp, modes, trainer
from examples.edge_blocks import StockBlock


def _plain(edge_index: ms.Tensor, nodes: int) -> Edges:
    return edge_index[0], edge_index[1]


def _with_degrees(edge_index: ms.Tensor, nodes: int) -> Edges:
    source, target = _plain(edge_index, nodes)
    return source, target, ops.maximum(degree(target, nodes), 1.0)


def _with_loops(edge_index: ms.Tensor, nodes: int) -> Edges:
    loops = ops.arange(nodes, dtype=edge_index.dtype)
    return ops.cat((edge_index[0], loops)), ops.cat((edge_index[1], loops))


def _normalised(edge_index: ms.Tensor, nodes: int) -> Edges:
    source, target = _with_loops(edge_index, nodes)
    scale = ops.rsqrt(degree(target, nodes))
    return source, target, ops.mul(ops.gather(scale, source, 0), ops.gather(scale, target, 0))


def _runner(task: Task, jit: bool) -> Run:
    prepare = {"gcn": _normalised, "sage": _with_degrees}.get(task.case.op, _with_loops if task.has_loops else _plain)
    return trainer(task, task.layers(stock_layers, mlp), prepare, jit)


def forms(problem: Problem) -> Forms:
    if problem.case.op == "block":
        return {"MindSpore jit": lambda: block_runner(problem, StockBlock)}
    return modes("MindSpore", make_task(problem), _runner)
