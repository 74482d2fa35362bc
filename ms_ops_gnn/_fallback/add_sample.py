from mindspore import Tensor

from .devices import narrow, widen


def add_sample(src1: Tensor, src2: Tensor, caller: str) -> Tensor:
    return narrow(widen(src1) + widen(src2), src1.dtype)
