"""Softmax, logsumexp and standard deviation over segments of a float tensor."""

from __future__ import annotations

from mindspore import Tensor

from .._enums import CSR, LOG_SOFTMAX, LOGSUMEXP, SOFTMAX, STD, STD_BIASED
from .._generated import routes
from .arguments import Size, size_or_implied, to_flag
from .indexed import scatter_layout


def _scattered(
    caller: str, src: Tensor, index: Tensor, dim: int, dim_size: Size, kind: int, ignore_negative: bool
) -> Tensor:
    layout = scatter_layout(caller, ignore_negative)
    return routes.segment_statistic(
        caller, src, index, dim, size_or_implied(caller, "dim_size", dim_size, index, layout), layout=layout, kind=kind
    )


def segment_softmax_csr(src: Tensor, indptr: Tensor) -> Tensor:
    """The softmax within each segment. A segment of only -inf gives 0. Rows outside `indptr` give 0."""
    return routes.segment_statistic("segment_softmax_csr", src, indptr, layout=CSR, kind=SOFTMAX)


def segment_log_softmax_csr(src: Tensor, indptr: Tensor) -> Tensor:
    """The log-softmax within each segment. A segment of only -inf gives -inf. Rows outside `indptr` give 0."""
    return routes.segment_statistic("segment_log_softmax_csr", src, indptr, layout=CSR, kind=LOG_SOFTMAX)


def segment_logsumexp_csr(src: Tensor, indptr: Tensor) -> Tensor:
    """log(sum(exp(src))) of each segment, without overflow. An empty segment gives -inf."""
    return routes.segment_statistic("segment_logsumexp_csr", src, indptr, layout=CSR, kind=LOGSUMEXP)


def segment_std_csr(src: Tensor, indptr: Tensor, unbiased: bool = True) -> Tensor:
    """The standard deviation of each segment, or 0 for fewer than two elements. `unbiased` divides by n - 1."""
    kind = STD if to_flag("segment_std_csr", "unbiased", unbiased) else STD_BIASED
    return routes.segment_statistic("segment_std_csr", src, indptr, layout=CSR, kind=kind)


def scatter_softmax(
    src: Tensor, index: Tensor, dim: int = 0, dim_size: Size = None, ignore_negative: bool = False
) -> Tensor:
    """:func:`segment_softmax_csr` over the segments of :func:`scatter`. Padding gives 0."""
    return _scattered("scatter_softmax", src, index, dim, dim_size, SOFTMAX, ignore_negative)


def scatter_log_softmax(
    src: Tensor, index: Tensor, dim: int = 0, dim_size: Size = None, ignore_negative: bool = False
) -> Tensor:
    """:func:`segment_log_softmax_csr` over the segments of :func:`scatter`. Padding gives 0."""
    return _scattered("scatter_log_softmax", src, index, dim, dim_size, LOG_SOFTMAX, ignore_negative)


def scatter_logsumexp(
    src: Tensor, index: Tensor, dim: int = 0, dim_size: Size = None, ignore_negative: bool = False
) -> Tensor:
    """:func:`segment_logsumexp_csr` over the segments of :func:`scatter`."""
    return _scattered("scatter_logsumexp", src, index, dim, dim_size, LOGSUMEXP, ignore_negative)


def scatter_std(
    src: Tensor,
    index: Tensor,
    dim: int = 0,
    dim_size: Size = None,
    unbiased: bool = True,
    ignore_negative: bool = False,
) -> Tensor:
    """:func:`segment_std_csr` over the segments of :func:`scatter`."""
    kind = STD if to_flag("scatter_std", "unbiased", unbiased) else STD_BIASED
    return _scattered("scatter_std", src, index, dim, dim_size, kind, ignore_negative)
