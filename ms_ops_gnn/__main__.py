"""`python -m ms_ops_gnn` describes this installation and checks it against NumPy."""

from __future__ import annotations

import platform
import sys

import mindspore as ms
import numpy as np
from mindspore import Tensor

import ms_ops_gnn

from . import _C
from ._startup import _ascend

_NODES, _WIDTH = 50, 19


def _layer(x: Tensor, row: Tensor, col: Tensor) -> tuple[Tensor, ...]:
    indptr, indices, _ = ms_ops_gnn.coo_to_csr(row, col, _NODES)
    messages = ms.ops.gather(x, indices, 0)
    return (
        ms_ops_gnn.segment_max_csr(messages, indptr),
        ms_ops_gnn.segment_softmax_csr(messages, indptr),
        ms_ops_gnn.scatter_sum(ms.ops.gather(x, col, 0), row, dim_size=_NODES),
        ms_ops_gnn.spmm_csr(x, indptr, indices),
    )


def _pooled(x: Tensor, row: Tensor, col: Tensor) -> Tensor:
    indptr, indices, _ = ms_ops_gnn.coo_to_csr(row, col, _NODES)
    return ms_ops_gnn.spmm_csr(x, indptr, indices)


def _compute(x: Tensor, row: Tensor, col: Tensor) -> tuple[Tensor, ...]:
    return _layer(x, row, col) + (ms.grad(_pooled)(x, row, col),)


def _expected(x: np.ndarray, row: np.ndarray, col: np.ndarray) -> dict[str, np.ndarray]:
    """In the order of `_compute`'s results."""
    groups = [x[col[row == node]] for node in range(_NODES)]
    sums = np.stack([group.sum(0) for group in groups])
    return {
        "segment_max_csr": np.stack([group.max(0) if len(group) else np.zeros(_WIDTH) for group in groups]),
        "segment_softmax_csr": np.concatenate([np.exp(group) / np.exp(group).sum(0) for group in groups]),
        "scatter_sum": sums,
        "spmm_csr": sums,
        "the gradient of spmm_csr": np.bincount(col, minlength=_NODES)[:, None] * np.ones(_WIDTH),
    }


def _self_check(is_compiled: bool) -> str:
    """What went wrong, or nothing."""
    rng = np.random.default_rng(0)
    x = rng.standard_normal((_NODES, _WIDTH), np.float32)
    row, col = rng.integers(0, _NODES, (2, 3 * _NODES))
    compute = ms.jit(_compute) if is_compiled else _compute
    try:
        results = [result.asnumpy() for result in compute(Tensor(x), Tensor(row), Tensor(col))]
    except Exception as error:  # whatever it is, the other mode is still worth trying
        return f"{type(error).__name__}: {error}"
    wrong = [
        name
        for (name, expected), result in zip(_expected(x, row, col).items(), results)
        if result.shape != expected.shape or not np.allclose(result, expected, 1e-4, 1e-5)
    ]
    return f"wrong results from {', '.join(wrong)}" if wrong else ""


def main() -> int:
    facts = {
        "ms_ops_gnn": ms_ops_gnn.__version__,
        "MindSpore": ms.__version__,
        "NumPy": np.__version__,
        "Python": f"{platform.python_version()} on {platform.machine()}",
        "device": _C.device(),
        "Ascend kernels": _ascend.describe(),
        "instruction set": f"{ms_ops_gnn.instruction_set()} (available: {', '.join(_C.instruction_sets())})",
        "threads": ms_ops_gnn.get_num_threads(),
    }
    for name, fact in facts.items():
        print(f"{name:<21}{fact}", flush=True)
    status = 0
    for mode in ("eager", "graph"):
        failure = _self_check(mode == "graph")
        print(f"{'self-check, ' + mode:<21}{'FAILED: ' + failure if failure else 'ok'}", flush=True)
        status |= bool(failure)
    return status


if __name__ == "__main__":
    sys.exit(main())
