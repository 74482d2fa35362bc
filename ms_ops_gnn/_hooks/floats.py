"""Keeps a graph from taking two floats for one. kernel/pyboost/hooks/float_identity.h has the cause."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from mindspore import ops

from .. import _C


@cache
def _tell_floats_apart() -> None:
    if not _C.tell_floats_apart():
        raise RuntimeError(
            "ms_ops_gnn: with this build of MindSpore, a graph would take floats that agree to 7 digits for the same. "
            "Call this function outside the graph."
        )


def exact_constexpr(function: Callable[..., Any]) -> Any:
    """`ops.constexpr`, for a function that reads all 64 bits of a float."""
    stock: Any = ops.constexpr(function, get_instance=False, reuse_result=False)

    class Exact(stock):
        def __infer__(self, *args: Any) -> Any:
            _tell_floats_apart()
            return super().__infer__(*args)

    return Exact()
