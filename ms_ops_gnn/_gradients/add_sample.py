from typing import Any

from mindspore import Tensor

from .rule import Grads, Needs, gradient


@gradient("add_sample", unread=("src1", "src2", "out"))
def add_sample(needs: Needs, src1: Any, src2: Any, caller: str, out: Any, dout: Tensor) -> Grads:
    return dout, dout
