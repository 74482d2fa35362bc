"""torch_scatter 2.1.2's functions, with its signatures and return values."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, bool_, int32, ops

from .._generated import exports as _gnn
from .._tensors import _stock
from ._out import takes_out, write


def _check_is_tensor(caller: str, out: Tensor) -> None:
    if not isinstance(out, Tensor):
        raise TypeError(f"{caller}: out must be a Tensor")


def _check_fits(caller: str, out: Tensor, result: Tensor) -> None:
    _check_is_tensor(caller, out)
    if out.dtype != result.dtype:
        raise TypeError(f"{caller}: out must be a Tensor of {result.dtype}, like src, got {out.dtype}")
    if ops.isconstant(out.shape + result.shape) and out.shape != result.shape:
        raise ValueError(f"{caller}: out must have shape {result.shape}, got {out.shape}")


def _start(out: Tensor | None) -> Tensor | None:
    """A copy, because the backward pass may need the values that are about to be overwritten."""
    return out.copy() if isinstance(out, Tensor) else out


def _length(caller: str, out: Tensor | None, dim: int, default: int | None) -> int | None:
    if out is None:
        return default
    _check_is_tensor(caller, out)
    if not -out.ndim <= dim < out.ndim:
        raise ValueError(f"{caller}: out of shape {out.shape} has no axis {dim}")
    return out.shape[dim]


def _write(caller: str, out: Tensor | None, result: Tensor) -> Tensor:
    if out is None:
        return result
    _check_fits(caller, out, result)
    return write(caller, out, result)


def _write_pair(caller: str, out: Tensor | None, result: tuple[Tensor, Tensor]) -> tuple[Tensor, Tensor]:
    return _write(caller, out, result[0]), result[1]


def _is_known_tensor(value: Any) -> bool:
    """False too where a graph leaves the type open: the package's own function then decides."""
    is_tensor = isinstance(value, Tensor)
    return ops.isconstant(is_tensor) and is_tensor


def _is_bool(value: Any) -> bool:
    return _is_known_tensor(value) and value.dtype == bool_


def _sum(
    caller: str, function: Any, src: Tensor, index: Tensor, dim: int, out: Tensor | None, dim_size: int | None
) -> Tensor:
    """The sum of bools is their OR."""
    if not _is_bool(src):
        return _write(caller, out, function(src, index, dim, _start(out), dim_size))
    start = out.astype(int32) if isinstance(out, Tensor) else out
    return _write(caller, out, function(src.astype(int32), index, dim, start, dim_size) != 0)


def _offsets(indptr: Tensor) -> Tensor:
    """An ``indptr`` with no entries has no segments, as has one with a single entry."""
    if not _is_known_tensor(indptr) or ops.is_sequence_shape_unknown(indptr.shape) or indptr.ndim == 0:
        return indptr
    missing = 1 // (indptr.shape[-1] + 1)  # a graph would hand max() of an open length to Python
    if ops.isconstant(missing) and missing == 0:
        return indptr
    zeros = ops.zeros(indptr.shape[:-1] + (missing,), indptr.dtype)
    return zeros if ops.isconstant(missing) else ops.concat((indptr, zeros), -1)


@takes_out
def scatter(
    src: Tensor,
    index: Tensor,
    dim: int = -1,
    out: Tensor | None = None,
    dim_size: int | None = None,
    reduce: str = "sum",
) -> Tensor:
    """Reduces the entries of ``src`` that share an ``index``, starting from ``out``."""
    if _is_bool(src) and reduce in ("sum", "add"):
        return _sum("scatter", _gnn.scatter, src, index, dim, out, dim_size)
    return _write("scatter", out, _gnn.scatter(src, index, dim, _start(out), dim_size, reduce=reduce))


@takes_out
def scatter_sum(
    src: Tensor, index: Tensor, dim: int = -1, out: Tensor | None = None, dim_size: int | None = None
) -> Tensor:
    """Sums the entries of ``src`` that share an ``index``, starting from ``out``."""
    return _sum("scatter_sum", _gnn.scatter_sum, src, index, dim, out, dim_size)


@takes_out
def scatter_add(
    src: Tensor, index: Tensor, dim: int = -1, out: Tensor | None = None, dim_size: int | None = None
) -> Tensor:
    """Sums the entries of ``src`` that share an ``index``, starting from ``out``."""
    return _sum("scatter_add", _gnn.scatter_add, src, index, dim, out, dim_size)


@takes_out
def scatter_mean(
    src: Tensor, index: Tensor, dim: int = -1, out: Tensor | None = None, dim_size: int | None = None
) -> Tensor:
    """Averages the entries of ``src`` that share an ``index``, starting from ``out``."""
    return _write("scatter_mean", out, _gnn.scatter_mean(src, index, dim, _start(out), dim_size))


@takes_out
def scatter_mul(
    src: Tensor, index: Tensor, dim: int = -1, out: Tensor | None = None, dim_size: int | None = None
) -> Tensor:
    """Multiplies the entries of ``src`` that share an ``index``, starting from ``out``."""
    return _write("scatter_mul", out, _gnn.scatter_mul(src, index, dim, _start(out), dim_size))


@takes_out
def scatter_min(
    src: Tensor, index: Tensor, dim: int = -1, out: Tensor | None = None, dim_size: int | None = None
) -> tuple[Tensor, Tensor]:
    """The least of the entries of ``src`` that share an ``index``, starting from ``out``; and its position."""
    return _write_pair("scatter_min", out, _gnn.scatter_min(src, index, dim, _start(out), dim_size, return_arg=True))


@takes_out
def scatter_max(
    src: Tensor, index: Tensor, dim: int = -1, out: Tensor | None = None, dim_size: int | None = None
) -> tuple[Tensor, Tensor]:
    """The greatest of the entries of ``src`` that share an ``index``, starting from ``out``; and its position."""
    return _write_pair("scatter_max", out, _gnn.scatter_max(src, index, dim, _start(out), dim_size, return_arg=True))


@takes_out
def segment_coo(
    src: Tensor, index: Tensor, out: Tensor | None = None, dim_size: int | None = None, reduce: str = "sum"
) -> Tensor:
    """Reduces each run of a sorted ``index``, starting from ``out``."""
    return _write("segment_coo", out, _gnn.segment_coo(src, index, _start(out), dim_size, reduce=reduce))


@takes_out
def segment_sum_coo(src: Tensor, index: Tensor, out: Tensor | None = None, dim_size: int | None = None) -> Tensor:
    """Sums each run of a sorted ``index``, starting from ``out``."""
    return _write("segment_sum_coo", out, _gnn.segment_sum_coo(src, index, _start(out), dim_size))


@takes_out
def segment_add_coo(src: Tensor, index: Tensor, out: Tensor | None = None, dim_size: int | None = None) -> Tensor:
    """Sums each run of a sorted ``index``, starting from ``out``."""
    return _write("segment_add_coo", out, _gnn.segment_add_coo(src, index, _start(out), dim_size))


@takes_out
def segment_mean_coo(src: Tensor, index: Tensor, out: Tensor | None = None, dim_size: int | None = None) -> Tensor:
    """Averages each run of a sorted ``index``, starting from ``out``."""
    return _write("segment_mean_coo", out, _gnn.segment_mean_coo(src, index, _start(out), dim_size))


@takes_out
def segment_min_coo(
    src: Tensor, index: Tensor, out: Tensor | None = None, dim_size: int | None = None
) -> tuple[Tensor, Tensor]:
    """The least of each run of a sorted ``index``, starting from ``out``; and its position."""
    return _write_pair("segment_min_coo", out, _gnn.segment_min_coo(src, index, _start(out), dim_size, return_arg=True))


@takes_out
def segment_max_coo(
    src: Tensor, index: Tensor, out: Tensor | None = None, dim_size: int | None = None
) -> tuple[Tensor, Tensor]:
    """The greatest of each run of a sorted ``index``, starting from ``out``; and its position."""
    return _write_pair("segment_max_coo", out, _gnn.segment_max_coo(src, index, _start(out), dim_size, return_arg=True))


@takes_out
def segment_csr(src: Tensor, indptr: Tensor, out: Tensor | None = None, reduce: str = "sum") -> Tensor:
    """Reduces each range of ``indptr``, overwriting ``out``."""
    return _write("segment_csr", out, _gnn.segment_csr(src, _offsets(indptr), reduce=reduce))


@takes_out
def segment_sum_csr(src: Tensor, indptr: Tensor, out: Tensor | None = None) -> Tensor:
    """Sums each range of ``indptr``, overwriting ``out``."""
    return _write("segment_sum_csr", out, _gnn.segment_sum_csr(src, _offsets(indptr)))


@takes_out
def segment_add_csr(src: Tensor, indptr: Tensor, out: Tensor | None = None) -> Tensor:
    """Sums each range of ``indptr``, overwriting ``out``."""
    return _write("segment_add_csr", out, _gnn.segment_add_csr(src, _offsets(indptr)))


@takes_out
def segment_mean_csr(src: Tensor, indptr: Tensor, out: Tensor | None = None) -> Tensor:
    """Averages each range of ``indptr``, overwriting ``out``."""
    return _write("segment_mean_csr", out, _gnn.segment_mean_csr(src, _offsets(indptr)))


@takes_out
def segment_min_csr(src: Tensor, indptr: Tensor, out: Tensor | None = None) -> tuple[Tensor, Tensor]:
    """The least of each range of ``indptr``, overwriting ``out``; and its position."""
    return _write_pair("segment_min_csr", out, _gnn.segment_min_csr(src, _offsets(indptr), return_arg=True))


@takes_out
def segment_max_csr(src: Tensor, indptr: Tensor, out: Tensor | None = None) -> tuple[Tensor, Tensor]:
    """The greatest of each range of ``indptr``, overwriting ``out``; and its position."""
    return _write_pair("segment_max_csr", out, _gnn.segment_max_csr(src, _offsets(indptr), return_arg=True))


@takes_out
def gather_coo(src: Tensor, index: Tensor, out: Tensor | None = None) -> Tensor:
    """The rows of ``src`` that a sorted ``index`` names."""
    return _write("gather_coo", out, _gnn.gather_coo(src, index))


@takes_out
def gather_csr(src: Tensor, indptr: Tensor, out: Tensor | None = None) -> Tensor:
    """Repeats each row of ``src`` over its range of ``indptr``."""
    size = _length("gather_csr", out, indptr.ndim - 1, None) if out is not None and isinstance(indptr, Tensor) else None
    return _write("gather_csr", out, _gnn.gather_csr(src, _offsets(indptr), size))


@takes_out
def scatter_std(
    src: Tensor,
    index: Tensor,
    dim: int = -1,
    out: Tensor | None = None,
    dim_size: int | None = None,
    unbiased: bool = True,
) -> Tensor:
    """The standard deviation of the entries that share an ``index``, overwriting ``out``."""
    size = _length("scatter_std", out, dim, dim_size)
    return _write("scatter_std", out, _gnn.scatter_std(src, index, dim, size, unbiased))


@takes_out
def scatter_logsumexp(
    src: Tensor,
    index: Tensor,
    dim: int = -1,
    out: Tensor | None = None,
    dim_size: int | None = None,
    eps: float = 1e-12,
) -> Tensor:
    """The logsumexp of the entries that share an ``index``, and of ``out``. ``eps`` is not needed, and is ignored."""
    result = _gnn.scatter_logsumexp(src, index, dim, _length("scatter_logsumexp", out, dim, dim_size))
    if out is None:
        return result
    _check_fits("scatter_logsumexp", out, result)
    both = _gnn.segment_logsumexp_csr(_stock.cat(ops.expand_dims(out, 0), ops.expand_dims(result, 0)), Tensor([0, 2]))
    return _write("scatter_logsumexp", out, both[0])


def scatter_softmax(src: Tensor, index: Tensor, dim: int = -1, dim_size: int | None = None) -> Tensor:
    """The softmax over the entries that share an ``index``."""
    return _gnn.scatter_softmax(src, index, dim, dim_size)


def scatter_log_softmax(
    src: Tensor, index: Tensor, dim: int = -1, eps: float = 1e-12, dim_size: int | None = None
) -> Tensor:
    """The log of ``scatter_softmax``. ``eps`` is not needed, and is ignored."""
    return _gnn.scatter_log_softmax(src, index, dim, dim_size)
