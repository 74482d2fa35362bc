"""The GCN of the compiled steps, on GCNConv and on a user's own layer."""

from __future__ import annotations

from functools import partial
from typing import Any

import mindspore as ms

from benchmarks.figures import OURS
from benchmarks.operators.libraries import Forms, Run
from benchmarks.operators.problem import Problem
from benchmarks.steps.models import CLASSES, Task, make_task
from benchmarks.steps.training import trainer
from examples.paper_layers import GCN
from ms_ops_gnn import nn


def _runner(task: Task, kind: Any) -> Run:
    def prepare(edge_index: ms.Tensor, nodes: int) -> Any:
        return nn.Graph(edge_index, nodes, add_self_loops=True, normalize=True) if takes_graph else edge_index

    width, takes_graph = task.case.width, task.case.op == "gcn_on_graph"
    return trainer(task, [kind(task.x.shape[1], width), kind(width, CLASSES)], prepare, True)


def forms(problem: Problem) -> Forms:
    task = make_task(problem)
    return {f"{OURS} GCNConv": partial(_runner, task, nn.GCNConv), f"{OURS} own": partial(_runner, task, GCN)}
