"""What ms_ops_gnn and stock MindSpore share."""

import os
from collections.abc import Callable

import mindspore as ms
import numpy as np

from benchmarks.libraries import Run
from benchmarks.problem import Problem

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
