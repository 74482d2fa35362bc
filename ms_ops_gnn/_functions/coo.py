"""Segments given by a sorted index: row e belongs to segment index[e]."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor

from .._enums import COO, MAX, MEAN, MIN, MUL, SUM
from .._generated import routes
from .arguments import Size, to_enum
from .indexed import reduce_by_index


def segment_coo(
    src: Tensor, index: Tensor, optional_out: Tensor | None = None, dim_size: Size = None, reduce: str = "sum"
) -> Tensor:
    """Reduces the rows that share an index, along axis `index.ndim - 1`.

    Args:
        src: The rows. Axes after the reduced one are features.
        index: Segment numbers, int32 or int64, sorted along the last axis. Leading axes equal those of `src`, or are 1.
        optional_out: The starting value, with the result's shape and dtype. It is not modified.
        dim_size: The number of segments when there is no `optional_out`; by default the largest index + 1.
        reduce: "sum" (or "add"), "mean", "mul", "min" or "max".
    """
    kind = to_enum("segment_coo", "reduce", reduce)
    return reduce_by_index("segment_coo", COO, src, index, 0, optional_out, dim_size, kind, False)


def segment_sum_coo(src: Tensor, index: Tensor, optional_out: Tensor | None = None, dim_size: Size = None) -> Tensor:
    """Sums each segment; an empty segment gives 0. Arguments as for :func:`segment_coo`."""
    return reduce_by_index("segment_sum_coo", COO, src, index, 0, optional_out, dim_size, SUM, False)


def segment_add_coo(src: Tensor, index: Tensor, optional_out: Tensor | None = None, dim_size: Size = None) -> Tensor:
    """Another name for :func:`segment_sum_coo`."""
    return reduce_by_index("segment_add_coo", COO, src, index, 0, optional_out, dim_size, SUM, False)


def segment_mean_coo(src: Tensor, index: Tensor, optional_out: Tensor | None = None, dim_size: Size = None) -> Tensor:
    """Averages each segment; an empty segment gives 0. Integers round down. Arguments as for :func:`segment_coo`."""
    return reduce_by_index("segment_mean_coo", COO, src, index, 0, optional_out, dim_size, MEAN, False)


def segment_mul_coo(src: Tensor, index: Tensor, optional_out: Tensor | None = None, dim_size: Size = None) -> Tensor:
    """Multiplies each segment; an empty segment gives 1. Arguments as for :func:`segment_coo`."""
    return reduce_by_index("segment_mul_coo", COO, src, index, 0, optional_out, dim_size, MUL, False)


def segment_min_coo(
    src: Tensor, index: Tensor, optional_out: Tensor | None = None, dim_size: Size = None, return_arg: bool = False
) -> Any:
    """Takes the minimum of each segment; an empty segment gives 0. Arguments as for :func:`segment_coo`.

    With `return_arg` it returns `(values, arg)`: the first winning position, or the axis length where none won.
    """
    return reduce_by_index("segment_min_coo", COO, src, index, 0, optional_out, dim_size, MIN, return_arg)


def segment_max_coo(
    src: Tensor, index: Tensor, optional_out: Tensor | None = None, dim_size: Size = None, return_arg: bool = False
) -> Any:
    """Takes the maximum of each segment; an empty segment gives 0. Arguments as for :func:`segment_coo`.

    With `return_arg` it returns `(values, arg)`: the first winning position, or the axis length where none won.
    """
    return reduce_by_index("segment_max_coo", COO, src, index, 0, optional_out, dim_size, MAX, return_arg)


def gather_coo(src: Tensor, index: Tensor) -> Tensor:
    """Takes row index[e] of `src` for each e, along axis `index.ndim - 1`. `index` must be sorted."""
    return routes.segment_gather("gather_coo", src, index, layout=COO)
