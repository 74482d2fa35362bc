"""The feature propagation of Qi et al. (2017)."""

from __future__ import annotations

from mindspore import Tensor, ops

from ms_ops_gnn import gather_rows, scatter_sum, sddmm_coo, spmm_coo
from ms_ops_gnn._functions.arguments import FLOAT_DTYPES, require_same_floats, require_tensor, to_flag
from ms_ops_gnn._generated import routes
from ms_ops_gnn._tensors import _stock
from ms_ops_gnn._tensors._dtypes import restored, to_dtype, working
from ms_ops_gnn._tensors._shapes import differ
from ms_ops_gnn.nn._modes import uncast
from ms_ops_gnn.nn._weights import weight_dtype
from ms_ops_gnn.utils._arguments import check_index, check_length, of_length, to_count
from ms_ops_gnn.utils._steps import line

_CALLER = "knn_interpolate"
# What a smaller squared distance counts as.
_NEAREST = 1e-16


def _check_clouds(x: Tensor, pos_x: Tensor, pos_y: Tensor, batch_x: Tensor | None, batch_y: Tensor | None) -> None:
    require_tensor(_CALLER, "x", x, FLOAT_DTYPES, "floats")
    require_same_floats(_CALLER, ("pos_x", "pos_y"), (pos_x, pos_y), 2)
    if pos_x.ndim != 2 or pos_y.ndim != 2 or differ(pos_x.shape[1], pos_y.shape[1]):
        raise ValueError(f"{_CALLER}: pos_x and pos_y must be [N, D] and [M, D], not {pos_x.shape} and {pos_y.shape}")
    if x.ndim == 0 or differ(x.shape[0], pos_x.shape[0]):
        raise ValueError(f"{_CALLER}: x has shape {x.shape}, but pos_x has {pos_x.shape[0]} points")
    for side, batch, pos in (("x", batch_x, pos_x), ("y", batch_y, pos_y)):
        if batch is not None:
            check_index(_CALLER, "batch_" + side, batch)
            check_length(_CALLER, "batch_" + side, batch, "pos_" + side, pos, 0)


def _weights(pos_x: Tensor, pos_y: Tensor, row: Tensor, col: Tensor) -> Tensor:
    """Those of a point add up to 1."""
    dtype = weight_dtype(pos_x.dtype)
    gaps = sddmm_coo(to_dtype(pos_y, dtype), to_dtype(pos_x, dtype), row, col, "sub", True)
    edges = _stock.arange(0, row.shape[0], row.dtype)
    squares = sddmm_coo(gaps, gaps, edges, edges)
    weights = ops.reciprocal(ops.maximum(squares, _stock.full((row.shape[0],), _NEAREST, dtype)))
    return ops.div(weights, gather_rows(scatter_sum(weights, row, 0, None, pos_y.shape[0], True), row, 0, True))


def knn_interpolate(
    x: Tensor,
    pos_x: Tensor,
    pos_y: Tensor,
    batch_x: Tensor | None = None,
    batch_y: Tensor | None = None,
    k: int = 3,
    num_workers: int = 1,
    ignore_negative: bool = False,
) -> Tensor:
    """Gives each point of `pos_y` the mean features of its `k` nearest in `pos_x`, weighted by 1 / squared distance.

    Only `x` has a gradient. A point whose cloud has none of `pos_x` gets zeros.

    Args:
        x: `[N, ...]`, the features at `pos_x`.
        pos_x: `[N, D]`.
        pos_y: `[M, D]`.
        batch_x: The sorted number of the cloud that each of `pos_x` is in. Clouds are kept apart.
        batch_y: The same for `pos_y`.
        k: How many neighbours count.
        num_workers: Changes nothing.
        ignore_negative: Whether a point whose batch entry is negative is padding. It gets zeros, and gives nothing.
    """
    _check_clouds(x, pos_x, pos_y, batch_x, batch_y)
    count, sources, targets = to_count(_CALLER, "k", k), pos_x.shape[0], pos_y.shape[0]
    if count == 0:
        raise ValueError(f"{_CALLER}: k must be at least 1, not 0")
    size = targets * (min(count, sources) if ops.isconstant(sources) else count)
    pos_x, pos_y = ops.stop_gradient(pos_x), ops.stop_gradient(pos_y)
    padded = to_flag(_CALLER, "ignore_negative", ignore_negative)
    edges = routes.padded_search(
        _CALLER, pos_x, pos_y, batch_x, batch_y, count, None, size, loop=True, ignore_negative=padded
    )
    row, col, rows = line(edges, 0, _CALLER), line(edges, 1, _CALLER), working(of_length(x, sources, _CALLER))
    weights = to_dtype(uncast(_weights, pos_x, pos_y, row, col), rows.dtype)
    return restored(spmm_coo(rows, row, col, weights, targets, "sum", "mul", True), x.dtype)
