"""The edge-MLP block of examples/edge_blocks.py, as one in the middle of a model: its inputs have gradients too."""

from typing import Any

import mindspore as ms
import numpy as np

from benchmarks.operators.libraries import Run
from benchmarks.operators.problem import Problem
from benchmarks.steps.models import edge_index, initial_value
from benchmarks.steps.training import initialised


def block_runner(problem: Problem, kind: type[ms.nn.Cell]) -> Run:
    """Compiled. Returns the new nodes and edges, then the gradients of the old ones and of the parameters."""
    width, edges, rng = problem.case.width, edge_index(problem), np.random.default_rng(0)
    block = kind(width)
    parameters = initialised(block, initial_value)
    weights = ms.ParameterTuple(parameters)

    @ms.jit
    def step(x: ms.Tensor, e: ms.Tensor, edges: ms.Tensor, x_grad: ms.Tensor, e_grad: ms.Tensor) -> Any:
        out, pull_back = ms.vjp(block, x, e, edges, weights=weights)
        for_inputs, for_parameters = pull_back(x_grad, e_grad)
        return out + for_inputs[:2] + for_parameters

    counts = [problem.graph.nodes, edges.shape[1]] * 2
    x, e, x_grad, e_grad = (ms.Tensor(rng.standard_normal((count, width), np.float32)) for count in counts)
    inputs = x, e, ms.Tensor(edges), x_grad, e_grad
    return lambda: [result.asnumpy() for result in step(*inputs)]
