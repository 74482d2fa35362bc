"""The edge-MLP block on ms_ops_gnn."""

from benchmarks.libraries import Forms, ours, select_lanes
from benchmarks.libraries._mindspore_block import block_runner
from benchmarks.problem import Problem
from examples.edge_blocks import FusedBlock, SplitBlock

describe, to_numpy = ours.describe, select_lanes


def forms(problem: Problem) -> Forms:
    return {
        "ms_ops_gnn jit": lambda: block_runner(problem, FusedBlock),
        "ms_ops_gnn jit, first layer only": lambda: block_runner(problem, SplitBlock),
    }
