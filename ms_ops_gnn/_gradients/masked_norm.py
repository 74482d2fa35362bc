"""The gradient of masked_norm, which is one kernel, and of that kernel, which is made of the two."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor

from .._generated import primitives
from .._tensors._stock import ones_like, zeros_like
from .rule import Grads, Needs, gradient

# (x, mask, mean, variance, eps, is_training, caller)
Batch = tuple[Tensor, Any, Tensor, Tensor, float, bool, str]


def _forward(weight: Tensor, bias: Tensor, batch: Batch) -> Tensor:
    x, mask, mean, variance, eps, is_training, caller = batch
    return primitives.masked_norm(x, mask, weight, bias, mean, variance, eps, 0.0, is_training, caller)[0]


def _backward(grad: Tensor, weight: Tensor, batch: Batch) -> Any:
    x, mask, mean, variance, eps, is_training, caller = batch
    return primitives.masked_norm_grad(grad, x, mask, weight, mean, variance, eps, is_training, caller)


# The running statistics are written in place before the backward pass, so it reads the results.
@gradient("masked_norm", unread=("bias", "running_mean", "running_var", "out"))
def masked_norm(
    needs: Needs,
    x: Tensor,
    mask: Tensor | None,
    weight: Tensor,
    bias: Any,
    running_mean: Any,
    running_var: Any,
    eps: float,
    momentum: float,
    is_training: bool,
    caller: str,
    out: Any,
    dout: Any,
) -> Grads:
    grads = _backward(dout[0], weight, (x, mask, out[1], out[2], eps, is_training, caller))
    return grads[0], None, grads[1], grads[2], None, None


@gradient("masked_norm_grad", unread=("x_grad", "bias_grad"))
def masked_norm_grad(
    needs: Needs,
    grad: Tensor,
    x: Tensor,
    mask: Tensor | None,
    weight: Tensor,
    mean: Tensor,
    variance: Tensor,
    eps: float,
    is_training: bool,
    caller: str,
    out: Any,
    dout: Any,
) -> Grads:
    """x_grad is weight * P(grad), where P is linear and symmetric. In training, P depends on x."""
    batch, slope = (x, mask, mean, variance, eps, is_training, caller), out[3]
    by_x, by_weight, by_bias, by_slope = dout
    projected, along, _, _ = _backward(by_x, ones_like(weight), batch)
    weight_grad = _backward(projected * grad, weight, batch)[2]
    grad_grad = _backward(by_x, weight, batch)[0] + _forward(by_weight, by_bias, batch)
    if not is_training:
        return grad_grad, _backward(grad, by_weight, batch)[0], None, weight_grad, None, None
    scale = weight * slope
    x_grad = (
        _backward(grad, by_weight - scale * along, batch)[0]
        - _backward(by_x, scale * out[1], batch)[0]
        - _forward(scale * weight_grad + by_slope * slope * slope, zeros_like(weight), batch)
    )
    return grad_grad, x_grad, None, weight_grad, None, None
