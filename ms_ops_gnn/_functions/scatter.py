"""Segments given by an index in any order. On ms.ops and Tensor these names start with gnn_."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor

from .._enums import MAX, MEAN, MIN, MUL, SUM
from .arguments import Size, to_enum
from .indexed import reduce_by_index, scatter_layout


def scatter(
    src: Tensor,
    index: Tensor,
    dim: int = 0,
    optional_out: Tensor | None = None,
    dim_size: Size = None,
    reduce: str = "sum",
    ignore_negative: bool = False,
) -> Tensor:
    """Reduces the elements that share an index, along `dim`.

    Args:
        src: The values.
        index: Segment numbers, int32 or int64: 1-D along `dim`, or broadcastable to `src` once trailing axes are added.
        dim: The reduced axis.
        optional_out: The starting value, with the result's shape and dtype. It is not modified.
        dim_size: The number of segments when there is no `optional_out`; by default the largest index + 1.
        reduce: "sum" (or "add"), "mean", "mul", "min" or "max".
        ignore_negative: Whether a negative index is padding, which is left out, and not an error.
    """
    kind = to_enum("scatter", "reduce", reduce)
    layout = scatter_layout("scatter", ignore_negative)
    return reduce_by_index("scatter", layout, src, index, dim, optional_out, dim_size, kind, False)


def scatter_sum(
    src: Tensor,
    index: Tensor,
    dim: int = 0,
    optional_out: Tensor | None = None,
    dim_size: Size = None,
    ignore_negative: bool = False,
) -> Tensor:
    """Sums each segment; an empty segment gives 0. Arguments as for :func:`scatter`."""
    layout = scatter_layout("scatter_sum", ignore_negative)
    return reduce_by_index("scatter_sum", layout, src, index, dim, optional_out, dim_size, SUM, False)


def scatter_add(
    src: Tensor,
    index: Tensor,
    dim: int = 0,
    optional_out: Tensor | None = None,
    dim_size: Size = None,
    ignore_negative: bool = False,
) -> Tensor:
    """Another name for :func:`scatter_sum`."""
    layout = scatter_layout("scatter_add", ignore_negative)
    return reduce_by_index("scatter_add", layout, src, index, dim, optional_out, dim_size, SUM, False)


def scatter_mean(
    src: Tensor,
    index: Tensor,
    dim: int = 0,
    optional_out: Tensor | None = None,
    dim_size: Size = None,
    ignore_negative: bool = False,
) -> Tensor:
    """Averages each segment; an empty segment gives 0. Integers round down. Arguments as for :func:`scatter`."""
    layout = scatter_layout("scatter_mean", ignore_negative)
    return reduce_by_index("scatter_mean", layout, src, index, dim, optional_out, dim_size, MEAN, False)


def scatter_mul(
    src: Tensor,
    index: Tensor,
    dim: int = 0,
    optional_out: Tensor | None = None,
    dim_size: Size = None,
    ignore_negative: bool = False,
) -> Tensor:
    """Multiplies each segment; an empty segment gives 1. Arguments as for :func:`scatter`."""
    layout = scatter_layout("scatter_mul", ignore_negative)
    return reduce_by_index("scatter_mul", layout, src, index, dim, optional_out, dim_size, MUL, False)


def scatter_min(
    src: Tensor,
    index: Tensor,
    dim: int = 0,
    optional_out: Tensor | None = None,
    dim_size: Size = None,
    return_arg: bool = False,
    ignore_negative: bool = False,
) -> Any:
    """Takes the minimum of each segment; an empty segment gives 0. Arguments as for :func:`scatter`.

    With `return_arg` it returns `(values, arg)`: the first winning position, or the axis length where none won.
    """
    layout = scatter_layout("scatter_min", ignore_negative)
    return reduce_by_index("scatter_min", layout, src, index, dim, optional_out, dim_size, MIN, return_arg)


def scatter_max(
    src: Tensor,
    index: Tensor,
    dim: int = 0,
    optional_out: Tensor | None = None,
    dim_size: Size = None,
    return_arg: bool = False,
    ignore_negative: bool = False,
) -> Any:
    """Takes the maximum of each segment; an empty segment gives 0. Arguments as for :func:`scatter`.

    With `return_arg` it returns `(values, arg)`: the first winning position, or the axis length where none won.
    """
    layout = scatter_layout("scatter_max", ignore_negative)
    return reduce_by_index("scatter_max", layout, src, index, dim, optional_out, dim_size, MAX, return_arg)
