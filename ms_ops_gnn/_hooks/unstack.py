"""Mends the eager second derivative of `ops.unstack` and `unbind`.

Their backward pass is a Stack, whose own takes one of its inputs for the gradient. Those of a split are right.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from mindspore import Tensor, ops


@functools.cache
def install(is_nested: Callable[[], bool]) -> None:
    stock = ops.Unstack.__call__

    def call(self: ops.Unstack, *args: Any) -> Any:
        if not is_nested() or len(args) != 1 or not isinstance(args[0], Tensor) or not args[0].size:
            return stock(self, *args)
        return tuple(ops.squeeze(part, self.axis) for part in ops.split(args[0], 1, self.axis))

    ops.Unstack.__call__ = call
