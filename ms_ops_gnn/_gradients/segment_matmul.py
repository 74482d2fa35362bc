from typing import Any

from mindspore import Tensor

from .._generated import primitives
from .rule import Grads, Needs, gradient


@gradient("segment_matmul", unread=("out",))
def segment_matmul(
    needs: Needs,
    x: Tensor,
    indptr: Tensor,
    weight: Tensor,
    transpose_x: bool,
    transpose_weight: bool,
    caller: str,
    out: Any,
    dout: Tensor,
) -> Grads:
    x_grad, weight_grad = None, None
    if transpose_x:
        if needs[0]:
            x_grad = primitives.segment_matmul(weight, indptr, dout, False, True, caller)
        if needs[2]:
            weight_grad = primitives.segment_matmul(x, indptr, dout, False, False, caller)
        return x_grad, None, weight_grad
    if needs[0]:
        x_grad = primitives.segment_matmul(dout, indptr, weight, False, not transpose_weight, caller)
    if needs[2]:
        left, right = (dout, x) if transpose_weight else (x, dout)
        weight_grad = primitives.segment_matmul(left, indptr, right, True, False, caller)
    return x_grad, None, weight_grad
