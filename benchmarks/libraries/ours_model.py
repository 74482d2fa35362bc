"""The models on ms_ops_gnn.nn. Both layers take one Graph."""

import mindspore as ms

from benchmarks.libraries import Forms, Run, ours, select_lanes
from benchmarks.libraries._mindspore_model import mlp, modes, trainer
from benchmarks.models import Task, make_task
from benchmarks.problem import Problem
from ms_ops_gnn import nn

describe, to_numpy = ours.describe, select_lanes


def _runner(task: Task, jit: bool) -> Run:
    loops, normalize = task.has_loops, task.case.op == "gcn"

    def prepare(edge_index: ms.Tensor, nodes: int) -> nn.Graph:
        return nn.Graph(edge_index, nodes, add_self_loops=loops, normalize=normalize)

    return trainer(task, task.layers(nn, mlp), prepare, jit)


def forms(problem: Problem) -> Forms:
    return modes("ms_ops_gnn", make_task(problem), _runner)
