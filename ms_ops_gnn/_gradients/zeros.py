"""What a graph's backward pass returns for an argument with no gradient."""

from typing import Any

from mindspore.ops.composite.multitype_ops.zeros_like_impl import zeros_like as zeros

from .._tensors._shapes import is_empty

__all__ = ["or_zeros", "zeros"]


def or_zeros(grad: Any, argument: Any) -> Any:
    # Stock ops can give the incoming gradient of an empty tensor a wrong shape, when one of its lengths is open.
    return zeros(argument) if grad is None or is_empty(argument.shape) else grad
