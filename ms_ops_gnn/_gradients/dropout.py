from typing import Any

from mindspore import Tensor

from .._generated import primitives
from .rule import Grads, Needs, gradient


@gradient("dropout", unread=("x", "out"))
def dropout(needs: Needs, x: Any, seed: Tensor, p: float, caller: str, out: Any, dout: Tensor) -> Grads:
    return primitives.dropout(dout, seed, p, caller), None
