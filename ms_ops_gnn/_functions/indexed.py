"""What the sorted COO and scatter families share: a reduction by segment numbers."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor

from .._enums import PADDED_SCATTER, SCATTER
from .._generated import routes
from .arguments import Size, size_or_implied, to_flag


def scatter_layout(caller: str, ignore_negative: bool) -> int:
    is_padded = False if ignore_negative is False else to_flag(caller, "ignore_negative", ignore_negative)
    return PADDED_SCATTER if is_padded else SCATTER


def reduce_by_index(
    caller: str,
    layout: int,
    src: Tensor,
    index: Tensor,
    dim: int,
    optional_out: Tensor | None,
    dim_size: Size,
    reduce: int,
    return_arg: bool,
) -> Any:
    with_arg = False if return_arg is False else to_flag(caller, "return_arg", return_arg)
    size = dim_size
    if optional_out is None or dim_size is not None:
        size = size_or_implied(caller, "dim_size", dim_size, index, layout)
    result = routes.segment_reduce(
        caller, src, index, optional_out, dim, size, layout=layout, reduce=reduce, with_arg=with_arg
    )
    return result if with_arg else result[0]
