"""Operators whose index errors are in a layer's own words, which kernel/common/error.h explains."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor

from ms_ops_gnn._enums import SCATTER
from ms_ops_gnn._fallback import edge_index_to_csr, reductions
from ms_ops_gnn._functions.arguments import INDEX_DTYPES
from ms_ops_gnn._generated import primitives
from ms_ops_gnn._routing import is_native
from ms_ops_gnn.nn._arguments import differ


def take(table: Tensor, index: Tensor, words: str) -> Tensor:
    gather = primitives.segment_gather if is_native("gather_coo", 0) else reductions.segment_gather
    return gather(table, index, None, SCATTER, 0, None, False, words)


def scatter(src: Tensor, index: Tensor, dim: int, size: Any, reduce: int, words: str, layout: int = SCATTER) -> Tensor:
    run = primitives.segment_reduce if is_native("scatter", 0) else reductions.segment_reduce
    return run(src, index, None, layout, dim, size, reduce, False, words)[0]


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
    run = primitives.edge_index_to_csr if is_native("edge_index_to_csr", 0) else edge_index_to_csr.edge_index_to_csr
    return run(edge_index, sources, targets, add_self_loops, is_padded, with_origin, caller)


def check_per_edge(caller: str, name: str, values: Any, count: int) -> None:
    if not isinstance(values, Tensor):
        raise TypeError(f"{caller}: {name} must be a Tensor, not {type(values)}")
    if values.ndim == 0 or differ(values.shape[0], count):
        raise ValueError(f"{caller}: {name} has shape {values.shape}, but there are {count} edges")
