"""The edge-MLP block on MindSpore's own operators."""

from benchmarks.libraries import Forms, select_lanes, stock
from benchmarks.libraries._mindspore_block import block_runner
from benchmarks.problem import Problem
from examples.edge_blocks import StockBlock

describe, to_numpy = stock.describe, select_lanes


def forms(problem: Problem) -> Forms:
    return {"MindSpore jit": lambda: block_runner(problem, StockBlock)}
