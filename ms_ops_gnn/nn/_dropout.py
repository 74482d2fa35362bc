"""The layers' dropout.

MindSpore's own will not do on CPU: once seeded, it gives every call of a compiled step one mask, and an eager
recomputation differentiates it with another mask than it applied.
"""

from __future__ import annotations

import numbers
from typing import Any

from mindspore import Tensor, ops

from ms_ops_gnn._generated import primitives
from ms_ops_gnn._tensors import _stock
from ms_ops_gnn._tensors._dtypes import to_dtype
from ms_ops_gnn._tensors._seeds import draws, seed_in_any_mode
from ms_ops_gnn.nn._dense import on_cpu


def to_chance(caller: str, p: Any) -> float:
    if not isinstance(p, numbers.Real) or not 0 <= float(p) < 1:
        raise ValueError(f"{caller}: dropout must be at least 0 and below 1, not {p!r}")
    if p:
        draws()  # A graph from the compile cache runs without being compiled, and cannot read the global seeds itself.
    return float(p)


def dropout_scale(caller: str, shape: tuple[int, ...], dtype: Any, p: float) -> Tensor:
    """What dropout makes of ones."""
    if on_cpu():
        return dropout(caller, ops.ones(shape, dtype), p)
    return to_dtype(_stock.dropout_scale(shape, p), dtype)


def dropout(caller: str, x: Tensor, p: float) -> Tensor:
    if on_cpu():
        return primitives.dropout(x, seed_in_any_mode(caller), p, caller)
    return x * dropout_scale(caller, x.shape, x.dtype, p)
