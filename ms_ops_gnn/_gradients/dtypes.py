"""Stock CPU ops lack bfloat16 and round float16 at every step, so rules do their own arithmetic in float32."""

import mindspore as ms
from mindspore import Tensor, ops

from .._functions.arguments import FLOAT_DTYPES
from .._tensors._stock import zeros_like


def is_float(tensor: Tensor) -> bool:
    return tensor.dtype in FLOAT_DTYPES


def widen(tensor: Tensor) -> Tensor:
    return ops.cast(tensor, ms.float32) if tensor.dtype in (ms.float16, ms.bfloat16) else tensor


def cast_like(tensor: Tensor, like: Tensor) -> Tensor:
    return tensor if tensor.dtype == like.dtype else ops.cast(tensor, like.dtype)


def keep_where(condition: Tensor, tensor: Tensor) -> Tensor:
    """`tensor` where `condition` holds and 0 elsewhere, even where it is NaN or infinite."""
    wide = widen(tensor)
    return cast_like(ops.select(condition, wide, zeros_like(wide)), tensor)


def reshape(tensor: Tensor, shape: tuple[int, ...]) -> Tensor:
    """In a graph on CPU, even the stock Reshape lacks bfloat16. Outside one, every tensor is a constant."""
    if tensor.dtype == ms.bfloat16 and not ops.isconstant(tensor):
        return ops.cast(ops.reshape(ops.cast(tensor, ms.float32), shape), ms.bfloat16)
    return ops.reshape(tensor, shape)
