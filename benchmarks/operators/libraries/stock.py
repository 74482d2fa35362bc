"""MindSpore's own operators."""

import mindspore as ms
import numpy as np
from mindspore import ops

from benchmarks.operators.libraries import Forms, Run
from benchmarks.operators.libraries._composed import Blocks
from benchmarks.operators.libraries._mindspore import compiled_gather, runner
from benchmarks.operators.problem import NEGATIVE_SLOPE, Problem


def _blocks(problem: Problem) -> Blocks:
    nodes, index, col = problem.graph.nodes, ms.Tensor(problem.index), ms.Tensor(problem.neighbour)
    count = np.bincount(problem.index, minlength=nodes).clip(1)
    scale = ms.Tensor(1 / count.reshape(-1, *[1] * (len(problem.shapes[1]) - 1)), getattr(ms, problem.case.dtype))
    # The bare primitives, which cost less a call than the functions around them.
    segment_sum, segment_max = ops.UnsortedSegmentSum(), ops.UnsortedSegmentMax()
    return Blocks(
        sum=lambda src: segment_sum(src, index, nodes),
        mean=lambda src: segment_sum(src, index, nodes) * scale,
        max=lambda src: segment_max(src, index, nodes),
        spread=lambda src: ops.gather(src, index, 0),
        neighbours=lambda x: ops.gather(x, col, 0),
        exp=ops.exp,
        leaky_relu=lambda x: ops.leaky_relu(x, NEGATIVE_SLOPE),
        detach=ops.stop_gradient,
    )


def _gather(src: ms.Tensor, index: ms.Tensor) -> ms.Tensor:
    return ops.gather(src, index, 0)


def _looped_matmul(problem: Problem) -> Run:
    sizes = problem.graph.degree.tolist()
    return runner(problem, lambda x, weight: ops.cat(list(map(ops.mm, ops.split(x, sizes), ops.unstack(weight)))))


def forms(problem: Problem) -> Forms:
    case = problem.case
    if case.dtype == "bfloat16":  # Its gather and segment operators have no such kernel on CPU.
        return {}
    if case.family == "matmul":
        return {"MindSpore loop": lambda: _looped_matmul(problem)}
    name = "MindSpore gather" if case.family == "gather" else "MindSpore unsorted_segment"
    found: Forms = {name: lambda: runner(problem, _blocks(problem).compose(case))}
    if case.family == "gather" and (case.unsorted or not case.backward):  # Fast enough for dispatch to matter.
        found["MindSpore gather, jit"] = lambda: compiled_gather(problem, _gather, problem.index)
    return found
