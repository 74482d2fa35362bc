"""On Ascend a read raises a pending index error, but a conversion to a number would put its own text in its place."""

from __future__ import annotations

import functools
from collections.abc import Callable

from mindspore import Tensor, ops


def install(wait: Callable[[], None]) -> None:
    # A process's first built-in eager op registers MindSpore's own callback for reads, so it must come before ours.
    ops.reshape(Tensor([0]), (1, 1))

    def after_waiting(conversion: Callable[[Tensor], object]) -> Callable[[Tensor], object]:
        @functools.wraps(conversion)
        def convert(tensor: Tensor) -> object:
            wait()
            return conversion(tensor)

        return convert

    for name in ("__float__", "__int__", "__index__"):
        setattr(Tensor, name, after_waiting(getattr(Tensor, name)))
