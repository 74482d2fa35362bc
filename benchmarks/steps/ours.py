"""The models on ms_ops_gnn.nn. Both layers take one Graph."""

import mindspore as ms

from benchmarks.operators.libraries import Forms, Run
from benchmarks.operators.problem import Problem
from benchmarks.steps.block import block_runner
from benchmarks.steps.models import Task, make_task
from benchmarks.steps.training import mlp, modes, trainer
from examples.edge_blocks import FusedBlock, SplitBlock
from ms_ops_gnn import nn


def _runner(task: Task, jit: bool) -> Run:
    loops, normalize = task.has_loops, task.case.op == "gcn"

    def prepare(edge_index: ms.Tensor, nodes: int) -> nn.Graph:
        return nn.Graph(edge_index, nodes, add_self_loops=loops, normalize=normalize)

    return trainer(task, task.layers(nn, mlp), prepare, jit)


def forms(problem: Problem) -> Forms:
    if problem.case.op == "block":
        return {
            "ms_ops_gnn jit": lambda: block_runner(problem, FusedBlock),
            "ms_ops_gnn jit, first layer only": lambda: block_runner(problem, SplitBlock),
        }
    return modes("ms_ops_gnn", make_task(problem), _runner)
