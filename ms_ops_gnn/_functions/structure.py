"""Conversions between the forms of a graph."""

from __future__ import annotations

from mindspore import Tensor, ops

from .._enums import CSR, MAX, SCATTER
from .._generated import routes
from .._tensors import _stock
from .._tensors._shapes import is_empty
from .arguments import INDEX_DTYPES, NUMERIC_DTYPES, Size, require_tensor, required_size, size_or_implied, to_enum


def coo_to_csr(row: Tensor, col: Tensor, num_rows: int | Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Sorts edges by row, stably and in linear time. Returns (indptr, indices, perm), with indices = col[perm]."""
    require_tensor("coo_to_csr", "col", col, INDEX_DTYPES, "int32 or int64")
    return routes.coo_to_csr("coo_to_csr", row, col, num_rows)


def csr_transpose(indptr: Tensor, indices: Tensor, num_cols: int | Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The same edges by column, as (indptr, indices, perm): edge k of the result is edge perm[k] of the input."""
    return routes.csr_transpose("csr_transpose", indptr, indices, num_cols)


def ind2ptr(index: Tensor, num_segments: int | Tensor) -> Tensor:
    """The offsets of a sorted 1-D index: [0, 0, 2] with 3 segments gives [0, 2, 2, 3]."""
    return routes.coo_to_csr("ind2ptr", index, None, required_size("ind2ptr", "num_segments", num_segments))[0]


def ptr2ind(indptr: Tensor, output_size: Size = None) -> Tensor:
    """The segment of each position of 1-D offsets: [0, 2, 2, 3] gives [0, 0, 2]. Positions outside them give 0."""
    require_tensor("ptr2ind", "indptr", indptr, INDEX_DTYPES, "int32 or int64")
    size = size_or_implied("ptr2ind", "output_size", output_size, indptr, CSR)
    if ops.isconstant(indptr.ndim) and indptr.ndim != 1:
        raise ValueError(f"ptr2ind: indptr must be 1-D, got {indptr.ndim} axes")
    numbers = _stock.arange(0, 0 if is_empty(indptr.shape) else indptr.shape[0] - 1, indptr.dtype)
    return routes.segment_gather("ptr2ind", numbers, indptr, None, 0, size, layout=CSR)


def _merge(values: Tensor, rank: Tensor, count: Tensor, reduce: int) -> Tensor:
    return routes.segment_reduce("coalesce_edges", values, rank, None, 0, count, layout=SCATTER, reduce=reduce)[0]


def coalesce_edges(
    row: Tensor, col: Tensor, weight: Tensor | None = None, reduce: str = "sum"
) -> tuple[Tensor, Tensor, Tensor | None]:
    """Sorts edges by (row, col) and merges duplicates, reducing their weights. Returns (row, col, weight)."""
    kind = to_enum("coalesce_edges", "reduce", reduce)
    require_tensor("coalesce_edges", "col", col, INDEX_DTYPES, "int32 or int64")
    rank = routes.edge_rank("coalesce_edges", row, col)
    count = routes.index_size("coalesce_edges", rank, layout=SCATTER)
    merged = None
    if weight is not None:
        require_tensor("coalesce_edges", "weight", weight, NUMERIC_DTYPES, "floats or integers")
        if ops.isconstant(weight.shape[:1] + row.shape) and weight.shape[:1] != row.shape:
            raise ValueError(
                f"coalesce_edges: weight of shape {weight.shape} needs one row for each of {row.shape[0]} edges"
            )
        merged = _merge(weight, rank, count, kind)
    return _merge(row, rank, count, MAX), _merge(col, rank, count, MAX), merged
