"""PyTorch's built-in operators, torch_scatter and pyg-lib."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch

from benchmarks.operators.libraries import Forms, Run
from benchmarks.operators.libraries._torch_composed import all_blocks
from benchmarks.operators.libraries._torch_fused import all_calls
from benchmarks.operators.problem import Problem

warnings.filterwarnings("ignore", "Sparse (CSR tensor support|invariant checks)")


def to_numpy(result: Any, lanes: list[int] | None) -> np.ndarray:
    dense = result.values() if result.is_sparse_csr else result
    return (dense if lanes is None else dense[:, lanes]).detach().float().numpy()


def _runner(function: Callable[..., Any], leaves: list[Any], cotangent: Any) -> Run:
    if cotangent is None:
        return lambda: [function(*leaves)]
    with torch.no_grad():
        out = function(*leaves)
    if out.is_sparse_csr:
        cotangent = torch.sparse_csr_tensor(out.crow_indices(), out.col_indices(), cotangent, out.shape)
    return lambda: torch.autograd.grad(function(*leaves), leaves, cotangent)


def forms(problem: Problem) -> Forms:
    case, dtype = problem.case, getattr(torch, problem.case.dtype)
    floats = [torch.tensor(array, dtype=dtype, requires_grad=case.backward) for array in problem.floats()]
    cotangent = torch.tensor(problem.cotangent(), dtype=dtype) if case.backward else None
    calls = all_calls(problem, floats)
    calls.update({name: (blocks.compose(case), floats) for name, blocks in all_blocks(problem).items()})
    return {name: partial(_runner, function, leaves, cotangent) for name, (function, leaves) in calls.items()}
