"""What GCN's normalisation does with degrees."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import Tensor, ops

from . import _stock


def weight_dtype(dtype: Any) -> Any:
    """A hub's degree does not fit a half type."""
    return dtype if dtype == ms.float64 else ms.float32


def inverse_root(caller: str, degree: Tensor, may_be_negative: bool) -> Tensor:
    """A node of degree 0 sends nothing."""
    ones = ops.ones(degree.shape, degree.dtype)
    if may_be_negative:
        # As an index into a table of one 1, a negative degree is -1.
        sign = -ops.cast(ops.less(degree, ops.zeros(degree.shape, degree.dtype)), ms.int32)
        ones = _stock.take(ops.ones((1,), degree.dtype), sign, caller + ": the weighted degree of node {}")
    has_edges = degree != 0
    return _stock.rsqrt(ops.select(has_edges, degree, ones)) * ops.cast(has_edges, degree.dtype)
