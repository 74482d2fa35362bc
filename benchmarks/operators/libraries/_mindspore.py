"""What ms_ops_gnn and stock MindSpore share."""

import os
from collections.abc import Callable

import mindspore as ms
import numpy as np

from benchmarks.operators.libraries import Run
from benchmarks.operators.problem import Problem

ms.set_device("CPU")
ms.device_context.cpu.op_tuning.threads_num(int(os.environ["OMP_NUM_THREADS"]))


def _tensor(array: np.ndarray, dtype: str) -> ms.Tensor:
    return ms.Tensor(array, dtype=getattr(ms, dtype))


def runner(problem: Problem, function: Callable[..., ms.Tensor]) -> Run:
    """Calls `function` eagerly. On CPU, asnumpy waits for the result and shares its memory."""
    case = problem.case
    floats = [_tensor(array, case.dtype) for array in problem.floats()]
    if not case.backward:
        return lambda: [function(*floats).asnumpy()]
    gradient = ms.ops.GradOperation(get_all=True, sens_param=True)(function)
    cotangent = _tensor(problem.cotangent(), case.dtype)
    return lambda: [result.asnumpy() for result in gradient(*floats, cotangent)]


def compiled_gather(problem: Problem, gather: Callable[[ms.Tensor, ms.Tensor], ms.Tensor], index: np.ndarray) -> Run:
    """Calls `gather(src, index)` compiled. A backward case returns its output too, or the compiler would drop it."""
    case, gradient = problem.case, ms.ops.GradOperation(sens_param=True)(gather)
    inputs = [_tensor(problem.floats()[0], case.dtype), ms.Tensor(index)]

    def forward(src: ms.Tensor, index: ms.Tensor) -> tuple[ms.Tensor, ...]:
        return (gather(src, index),)

    def both(src: ms.Tensor, index: ms.Tensor, cotangent: ms.Tensor) -> tuple[ms.Tensor, ...]:
        return gradient(src, index, cotangent), gather(src, index)

    inputs += [_tensor(problem.cotangent(), case.dtype)] if case.backward else []
    compiled = ms.jit(both if case.backward else forward)
    compiled(*inputs)  # Compiles it.
    return lambda: [result.asnumpy() for result in compiled(*inputs)][:1]
