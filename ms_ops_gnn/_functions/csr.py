"""Segments given by offsets: segment i is rows indptr[i] to indptr[i + 1]."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor

from .._enums import CSR, MAX, MEAN, MIN, MUL, SUM
from .._generated import routes
from .arguments import Size, size_or_implied, to_enum, to_flag


def _reduce(
    caller: str, src: Tensor, indptr: Tensor, optional_out: Tensor | None, reduce: int, return_arg: bool
) -> Any:
    with_arg = False if return_arg is False else to_flag(caller, "return_arg", return_arg)
    result = routes.segment_reduce(caller, src, indptr, optional_out, layout=CSR, reduce=reduce, with_arg=with_arg)
    return result if with_arg else result[0]


def segment_csr(src: Tensor, indptr: Tensor, optional_out: Tensor | None = None, reduce: str = "sum") -> Tensor:
    """Reduces the rows of each segment along axis `indptr.ndim - 1`.

    Args:
        src: The rows. Axes after the reduced one are features.
        indptr: Sorted offsets, int32 or int64. Its leading axes equal those of `src`, or are 1.
        optional_out: The starting value, with the result's shape and dtype. It is not modified.
        reduce: "sum" (or "add"), "mean", "mul", "min" or "max".
    """
    kind = to_enum("segment_csr", "reduce", reduce)
    return _reduce("segment_csr", src, indptr, optional_out, kind, False)


def segment_sum_csr(src: Tensor, indptr: Tensor, optional_out: Tensor | None = None) -> Tensor:
    """Sums each segment; an empty segment gives 0. Arguments as for :func:`segment_csr`."""
    return _reduce("segment_sum_csr", src, indptr, optional_out, SUM, False)


def segment_add_csr(src: Tensor, indptr: Tensor, optional_out: Tensor | None = None) -> Tensor:
    """Another name for :func:`segment_sum_csr`."""
    return _reduce("segment_add_csr", src, indptr, optional_out, SUM, False)


def segment_mean_csr(src: Tensor, indptr: Tensor, optional_out: Tensor | None = None) -> Tensor:
    """Averages each segment; an empty segment gives 0. Integers round down. Arguments as for :func:`segment_csr`."""
    return _reduce("segment_mean_csr", src, indptr, optional_out, MEAN, False)


def segment_mul_csr(src: Tensor, indptr: Tensor, optional_out: Tensor | None = None) -> Tensor:
    """Multiplies each segment; an empty segment gives 1. Arguments as for :func:`segment_csr`."""
    return _reduce("segment_mul_csr", src, indptr, optional_out, MUL, False)


def segment_min_csr(src: Tensor, indptr: Tensor, optional_out: Tensor | None = None, return_arg: bool = False) -> Any:
    """Takes the minimum of each segment; an empty segment gives 0. Arguments as for :func:`segment_csr`.

    With `return_arg` it returns `(values, arg)`: the first winning position, or the axis length where none won.
    """
    return _reduce("segment_min_csr", src, indptr, optional_out, MIN, return_arg)


def segment_max_csr(src: Tensor, indptr: Tensor, optional_out: Tensor | None = None, return_arg: bool = False) -> Any:
    """Takes the maximum of each segment; an empty segment gives 0. Arguments as for :func:`segment_csr`.

    With `return_arg` it returns `(values, arg)`: the first winning position, or the axis length where none won.
    """
    return _reduce("segment_max_csr", src, indptr, optional_out, MAX, return_arg)


def gather_csr(src: Tensor, indptr: Tensor, output_size: Size = None) -> Tensor:
    """Repeats row i of `src` over positions indptr[i] to indptr[i + 1], and writes 0 outside `indptr`.

    `output_size` is the length of the result's axis, by default the last offset.
    """
    size = size_or_implied("gather_csr", "output_size", output_size, indptr, CSR)
    return routes.segment_gather("gather_csr", src, indptr, None, 0, size, layout=CSR)
