"""The dtype in which stock ops work on a tensor, and the primitives' name for one."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import CSRTensor, Tensor, ops

from .. import _C, _enums


@ops.constexpr(reuse_result=False)
def working_dtype(dtype: Any) -> Any:
    """On CPU, stock ops lack bfloat16 and are slow in float16."""
    return ms.float32 if dtype in (ms.float16, ms.bfloat16) and _C.device() == "CPU" else dtype


def float_type(tensor: Tensor) -> int:
    """The FloatType of a float tensor."""
    if tensor.dtype == ms.float32:
        return _enums.FLOAT32
    if tensor.dtype == ms.float64:
        return _enums.FLOAT64
    return _enums.FLOAT16 if tensor.dtype == ms.float16 else _enums.BFLOAT16


def to_dtype(tensor: Tensor, dtype: Any) -> Tensor:
    return tensor if tensor.dtype == dtype else ops.cast(tensor, dtype)


def working(x: Any) -> Any:
    return x if isinstance(x, CSRTensor) else to_dtype(x, working_dtype(x.dtype))


def restored(out: Tensor, dtype: Any) -> Tensor:
    """Undoes `working`, and leaves alone a dtype that ms.amp chose."""
    return out if working_dtype(dtype) == dtype else to_dtype(out, dtype)
