from mindspore import Tensor

from .tensors import widen


def add_sample(src1: Tensor, src2: Tensor, caller: str) -> Tensor:
    return (widen(src1) + widen(src2)).astype(src1.dtype)
