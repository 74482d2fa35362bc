"""Small tensor operations, in forms that are exact, safe to differentiate and the same on every device."""

from __future__ import annotations

import mindspore as ms
from mindspore import Tensor, ops
from mindspore.ops.operations._sequence_ops import TupleToTensor

from .._tensors._shapes import shape_of

HIGHEST = 2**63 - 1
LOWEST = -HIGHEST - 1
WORD = 2**32

_from_tuple = TupleToTensor()


def as_scalar(number: int) -> Tensor:
    return Tensor(number, ms.int64) if ops.isconstant(number) else ops.scalar_to_tensor(number, ms.int64)


def as_vector(numbers: tuple[int, ...]) -> Tensor:
    return Tensor(numbers, ms.int64) if ops.isconstant(numbers) else _from_tuple(numbers, ms.int64)


def filled(shape: tuple[int, ...], value: float, dtype: ms.Type) -> Tensor:
    if dtype == ms.int16:  # CANN does not broadcast it
        return filled(shape, value, ms.int32).astype(dtype)
    return ops.broadcast_to(Tensor(value, dtype), shape)


def replace(mask: Tensor, value: float, data: Tensor) -> Tensor:
    """`data` with `value` where `mask` holds. Unlike a product with the mask, it stops a NaN in both directions."""
    return ops.select(ops.broadcast_to(mask, data.shape), filled(shape_of(data), value, data.dtype), data)


def replace_by_size(mask: Tensor, size: int, data: Tensor) -> Tensor:
    """`replace` for int64 `data` and a value that a graph may leave open."""
    return ops.select(ops.broadcast_to(mask, data.shape), ops.broadcast_to(as_scalar(size), data.shape), data)


def append(vector: Tensor, value: int) -> Tensor:
    return ops.concat((vector, filled((1,), value, vector.dtype)))


def remainder(positions: Tensor, step: int) -> Tensor:
    """In a graph on Ascend, % is a legacy kernel."""
    return positions - ops.floor_div(positions, as_scalar(step)) * as_scalar(step)


def floor_divide(dividend: Tensor, divisor: Tensor) -> Tensor:
    """FloorDiv may round int64 through float64, so its remainder is divided again."""
    estimate = ops.floor_div(dividend, divisor)
    return estimate + ops.floor_div(dividend - estimate * divisor, divisor)


def words(value: Tensor) -> tuple[Tensor, Tensor]:
    """An int64's signed high word and unsigned low word."""
    high = floor_divide(value, as_scalar(WORD))
    return high, value - high * as_scalar(WORD)
