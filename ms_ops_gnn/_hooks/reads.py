"""Keeps a read on Ascend raising the pending index error, by the callback in kernel/pyboost/ascend/device.cc."""

from __future__ import annotations

import functools
from collections.abc import Callable

from mindspore import Tensor, ops

from .._mindspore import pynative_executor


def _start_executor() -> None:
    """Its first op, and its first after an error, puts MindSpore's callback back. That must precede our next launch."""
    ops.reshape(Tensor([0]), (1, 1))


def install(wait: Callable[[], None]) -> None:
    clear = pynative_executor.clear_res

    def clear_and_start() -> None:
        clear()
        _start_executor()

    def after_waiting(conversion: Callable[[Tensor], object]) -> Callable[[Tensor], object]:
        """These conversions would put their own text in the error's place."""

        @functools.wraps(conversion)
        def convert(tensor: Tensor) -> object:
            wait()
            return conversion(tensor)

        return convert

    _start_executor()
    pynative_executor.clear_res = clear_and_start
    for name in ("__float__", "__int__", "__index__"):
        setattr(Tensor, name, after_waiting(getattr(Tensor, name)))
