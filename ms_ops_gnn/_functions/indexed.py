"""What the sorted COO and scatter families share: a reduction by segment numbers."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor

from .arguments import Size, size_or_implied, to_flag


def reduce_by_index(
    route: Any,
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
    result = route(src, index, optional_out, layout, dim, size, reduce, with_arg)
    return result if with_arg else result[0]
