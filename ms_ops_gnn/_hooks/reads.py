"""Makes a read on Ascend raise the pending index error, by the hook in kernel/pyboost/ascend/device.cc."""

from __future__ import annotations

import functools
from collections.abc import Callable
from types import ModuleType

from mindspore import Tensor


def install(kernels: ModuleType) -> bool:
    """Returns whether this build of MindSpore allows it."""

    def after_waiting(conversion: Callable[[Tensor], object]) -> Callable[[Tensor], object]:
        """These conversions would put their own text in the error's place."""

        @functools.wraps(conversion)
        def convert(tensor: Tensor) -> object:
            kernels.synchronize()
            return conversion(tensor)

        return convert

    for name in ("__float__", "__int__", "__index__"):
        setattr(Tensor, name, after_waiting(getattr(Tensor, name)))
    return bool(kernels.raise_on_reads())
