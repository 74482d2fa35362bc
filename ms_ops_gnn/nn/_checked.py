"""Operators whose index errors are in a layer's own words, which kernel/common/error.h explains."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor

from ms_ops_gnn._enums import SCATTER
from ms_ops_gnn._functions.arguments import INDEX_DTYPES
from ms_ops_gnn._generated import routes
from ms_ops_gnn.nn._arguments import differ


def scatter(src: Tensor, index: Tensor, dim: int, size: Any, reduce: int, words: str, layout: int = SCATTER) -> Tensor:
    return routes.segment_reduce(words, src, index, None, dim, size, layout=layout, reduce=reduce)[0]


def _check_edge_index(caller: str, edge_index: Any) -> None:
    if not isinstance(edge_index, Tensor):
        raise TypeError(f"{caller}: edge_index must be a Tensor, not {type(edge_index)}")
    if edge_index.dtype not in INDEX_DTYPES:
        raise TypeError(f"{caller}: edge_index must be int32 or int64, not {edge_index.dtype}")
    if edge_index.ndim != 2 or differ(edge_index.shape[0], 2):
        raise ValueError(f"{caller}: edge_index must have shape [2, edges], not {edge_index.shape}")


def sort_edges(
    caller: str, edge_index: Any, sources: Any, targets: Any, add_self_loops: bool, is_padded: bool, with_origin: bool
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """(indptr, indices, perm, origin), as op_def/edge_index_to_csr_op.yaml describes them."""
    _check_edge_index(caller, edge_index)
    return routes.edge_index_to_csr(
        caller,
        edge_index,
        sources,
        targets,
        add_self_loops=add_self_loops,
        ignore_negative=is_padded,
        with_origin=with_origin,
    )


def check_per_edge(caller: str, name: str, values: Any, count: int) -> None:
    if not isinstance(values, Tensor):
        raise TypeError(f"{caller}: {name} must be a Tensor, not {type(values)}")
    if values.ndim == 0 or differ(values.shape[0], count):
        raise ValueError(f"{caller}: {name} has shape {values.shape}, but there are {count} edges")
