"""Mends the eager second derivatives of stock ops, which a loss on forces passes through."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from mindspore import Tensor, ops

from .. import _C


def keep_view_history() -> None:
    if not _C.keep_view_history():
        raise RuntimeError(
            "ms_ops_gnn: with this build of MindSpore, an eager second derivative would miss the terms that pass "
            "through a view. Compile it: ms.jit(ms.grad(...))."
        )


def unstack_by_splitting(is_nested: Callable[[], bool]) -> None:
    """The backward pass of Unstack is a Stack whose own takes one of its inputs for the gradient."""
    stock = ops.Unstack.__call__

    def call(self: ops.Unstack, *args: Any) -> Any:
        if not is_nested() or len(args) != 1 or not isinstance(args[0], Tensor) or not args[0].size:
            return stock(self, *args)
        return tuple(ops.squeeze(part, self.axis) for part in ops.split(args[0], 1, self.axis))

    ops.Unstack.__call__ = call
