"""sum(grad * (A @ B)) is linear in each of A, B and grad, so its three derivatives are each other's gradients."""

from typing import Any

from mindspore import Tensor

from .._generated import routes
from .dtypes import is_float
from .rule import Grads, Needs, gradient


@gradient("spspmm", unread=("out_values",))
def spspmm(
    needs: Needs,
    indptr_a: Tensor,
    indices_a: Tensor,
    values_a: Tensor,
    indptr_b: Tensor,
    indices_b: Tensor,
    values_b: Tensor,
    num_cols: int,
    size: Any,
    caller: str,
    out: Any,
    dout: Any,
) -> Grads:
    a_grad, b_grad = None, None
    if needs[2] and is_float(values_a):
        a_grad = routes.spspmm_grad(
            caller, indptr_a, indices_a, indptr_b, indices_b, values_b, out[0], out[1], dout[2], num_cols
        )
    if needs[5] and is_float(values_a):
        b_grad = routes.spspmm_grad(
            caller, indptr_a, indices_a, indptr_b, indices_b, values_a, out[0], out[1], dout[2], num_cols, of_b=True
        )
    return None, None, a_grad, None, None, b_grad


@gradient("spspmm_grad", unread=("out",))
def spspmm_grad(
    needs: Needs,
    indptr_a: Tensor,
    indices_a: Tensor,
    indptr_b: Tensor,
    indices_b: Tensor,
    other: Tensor,
    indptr_c: Tensor,
    indices_c: Tensor,
    grad: Tensor,
    num_cols: int,
    of_b: bool,
    caller: str,
    out: Any,
    dout: Tensor,
) -> Grads:
    other_grad, grad_grad = None, None
    if needs[4]:
        other_grad = routes.spspmm_grad(
            caller, indptr_a, indices_a, indptr_b, indices_b, dout, indptr_c, indices_c, grad, num_cols, of_b=not of_b
        )
    if needs[7]:
        a, b = (other, dout) if of_b else (dout, other)
        grad_grad = routes.spspmm(caller, indptr_a, indices_a, a, indptr_b, indices_b, b, num_cols, grad.shape[0])[2]
    return None, None, None, None, other_grad, None, None, grad_grad
