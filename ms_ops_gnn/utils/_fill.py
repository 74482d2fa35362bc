"""Rows that hold a `fill_value`."""

from __future__ import annotations

from typing import Any

import mindspore as ms
import numpy as np
from mindspore import Tensor, ops

from .._functions.arguments import FLOAT_DTYPES
from .._hooks.floats import exact_constexpr
from .._tensors import _stock
from .._tensors._dtypes import to_dtype, working, working_dtype
from .._tensors._shapes import differ
from ._arguments import check_data
from ._steps import take


@exact_constexpr
def _number_to_tensor(caller: str, number: Any, dtype: Any, rank: int) -> Tensor:
    value = np.asarray(number)
    if value.ndim or value.dtype.kind not in "biuf":
        raise TypeError(
            f"{caller}: fill_value must be a Tensor, or a number that is constant in a graph; got {number!r}"
        )
    if dtype == ms.bfloat16:
        return Tensor(value.astype(np.float32).reshape((1,) * rank), dtype)
    with np.errstate(over="ignore", invalid="ignore"):
        held = value.astype(Tensor(0, dtype).asnumpy().dtype)
    if dtype not in (*FLOAT_DTYPES, ms.bool_) and held != np.trunc(value):
        raise ValueError(f"{caller}: fill_value = {number} does not fit {held.dtype}")
    return Tensor(held.reshape((1,) * rank))


def filled_rows(caller: str, fill_value: Any, count: int, like: Tensor) -> Tensor:
    """`count` rows like those of `like`, broadcast by gathers: the stock gradient fails on empty and half tensors."""
    shape = (count,) + like.shape[1:]
    if isinstance(fill_value, Tensor):
        check_data(caller, "fill_value", fill_value)
        if fill_value.ndim > like.ndim:
            raise ValueError(f"{caller}: fill_value of shape {fill_value.shape} does not broadcast to {shape}")
        rows = to_dtype(working(fill_value), working_dtype(like.dtype))
        if rows.ndim < like.ndim:
            rows = ops.reshape(rows, (1,) * (like.ndim - rows.ndim) + rows.shape)
        rows = to_dtype(rows, like.dtype)
    else:
        rows = _number_to_tensor(caller, fill_value, like.dtype, like.ndim)
    for axis in range(like.ndim - 1, -1, -1):
        if ops.isconstant(rows.shape[axis]) and rows.shape[axis] == 1:
            rows = take(rows, _stock.zeros_like(_stock.arange(0, shape[axis])), caller, axis)
        elif differ(rows.shape[axis], shape[axis]):
            raise ValueError(f"{caller}: fill_value of shape {fill_value.shape} does not broadcast to {shape}")
    return rows
