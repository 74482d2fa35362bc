"""The gather by an index in any order."""

from __future__ import annotations

from mindspore import Tensor

from .._generated import routes
from .indexed import scatter_layout


def gather_rows(src: Tensor, index: Tensor, dim: int = 0, ignore_negative: bool = False) -> Tensor:
    """Takes row index[e] of `src` for each e, along `dim`. Its gradient is :func:`scatter_sum`.

    Args:
        src: The rows.
        index: Row numbers in any order: 1-D, int32 or int64. One that is out of range is an error.
        dim: The axis of `src` that `index` counts along.
        ignore_negative: Whether a negative index is padding, which gives a row of zeros, and not an error.
    """
    layout = scatter_layout("gather_rows", ignore_negative)
    # The primitive takes an index of any rank.
    if isinstance(index, Tensor) and index.ndim != 1:
        raise ValueError(f"gather_rows: index must have 1 axis, got {index.ndim}")
    return routes.segment_gather("gather_rows", src, index, None, dim, layout=layout)
