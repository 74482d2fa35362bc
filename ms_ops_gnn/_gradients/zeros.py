"""What a graph's backward pass returns for an argument with no gradient."""

from typing import Any

from mindspore.ops.composite.multitype_ops.zeros_like_impl import zeros_like as zeros

__all__ = ["or_zeros", "zeros"]


def or_zeros(grad: Any, argument: Any) -> Any:
    return zeros(argument) if grad is None else grad
