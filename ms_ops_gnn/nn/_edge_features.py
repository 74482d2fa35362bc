"""What a layer is given for each edge, and what it returns for each, between the caller's order and the sorted one."""

from __future__ import annotations

from typing import Any, Union

import mindspore as ms
import numpy as np
from mindspore import Tensor, ops

from ms_ops_gnn import gather_csr, gather_rows, scatter, scatter_sum
from ms_ops_gnn._functions.arguments import FLOAT_DTYPES
from ms_ops_gnn._tensors import _stock
from ms_ops_gnn._tensors._dtypes import to_dtype
from ms_ops_gnn._tensors._shapes import differ
from ms_ops_gnn.nn._arguments import check_per_edge

Fill = Union[float, Tensor, str]

_REDUCTIONS = ("add", "sum", "mean", "min", "max", "mul")


def to_fill(caller: str, fill_value: Any, edge_dim: int | None) -> Fill:
    """A reduction's name, or a Tensor. A Parameter stays one, so that it is trained."""
    if isinstance(fill_value, str):
        if fill_value not in _REDUCTIONS:
            raise ValueError(f"{caller}: fill_value must be a number, a Tensor or one of {_REDUCTIONS}: {fill_value!r}")
        return fill_value
    is_numeric = isinstance(fill_value, Tensor) or np.asarray(fill_value).dtype.kind in "fiu"
    fill = fill_value if isinstance(fill_value, Tensor) or not is_numeric else Tensor(np.float32(fill_value))
    if not is_numeric or fill.size not in (1, edge_dim or fill.size):
        raise ValueError(f"{caller}: fill_value must be one number or {edge_dim} of them, not {fill_value!r}")
    return fill


def targets_from_one(graph: Any) -> Tensor:
    """One more than the target of each sorted edge, or 0 for one that was dropped."""
    indptr = graph.indptr
    return gather_csr(_stock.arange(1, indptr.shape[0], indptr.dtype), indptr, graph.indices.shape[0])


def in_callers_order(graph: Any, values: Tensor) -> Tensor:
    """New loops come last."""
    return scatter_sum(values, graph.perm, 0, None, graph.perm.shape[0])


def _less_one(graph: Any, values: Tensor, length: int) -> Tensor:
    return _stock.narrow(in_callers_order(graph, values), 0, length) - ops.ones((length,), values.dtype)


def edge_list(graph: Any) -> Tensor:
    """The graph's edge_index, with new loops last. A dropped edge's ends are -1."""
    count, dtype, targets = graph.indices.shape[0], graph.indices.dtype, targets_from_one(graph)
    sources = (graph.indices + ops.ones((count,), dtype)) * ops.cast(targets > 0, dtype)
    return ops.reshape(ops.cat((_less_one(graph, sources, count), _less_one(graph, targets, count))), (2, count))


def without_padding(graph: Any, values: Tensor) -> Tensor:
    """Zeroes the rows of dropped edges. A NaN there would reach the gradient of whatever multiplies it."""
    if not graph.is_padded:
        return values
    is_kept = ops.cast(targets_from_one(graph) > 0, graph.perm.dtype)
    return gather_rows(values, _less_one(graph, graph.perm * is_kept + is_kept, values.shape[0]), 0, True)


def refuse_loops(caller: str, graph: Any, what: str) -> None:
    if graph.has_loops:
        raise ValueError(f"{caller}: the Graph's new loops have no {what}: build it without add_self_loops")


def has_edge_attr(graph: Any, edge_attr: Tensor | None) -> bool:
    return edge_attr is not None or graph.edge_attr is not None


def edge_matrix(caller: str, graph: Any, edge_attr: Tensor | None, width: int, dtype: Any) -> Tensor:
    """The layer's edge_attr or the Graph's, as [edges, width] in the caller's order."""
    if edge_attr is not None and graph.edge_attr is not None:
        raise ValueError(f"{caller}: give edge_attr to the Graph or to the layer, not to both")
    if not has_edge_attr(graph, edge_attr):
        raise ValueError(f"{caller}: edge_attr is needed, and neither the call nor its Graph has one")
    rows = graph.edge_attr if edge_attr is None else edge_attr
    check_per_edge(caller, "edge_attr", rows, graph.edge_index.shape[1])
    if rows.dtype not in FLOAT_DTYPES:
        raise TypeError(f"{caller}: edge_attr must hold floats, not {rows.dtype}")
    if rows.ndim == 1 and width == 1:
        return ops.reshape(to_dtype(rows, dtype), (rows.shape[0], 1))
    if rows.ndim != 2 or differ(rows.shape[1], width):
        raise ValueError(f"{caller}: edge_attr must have shape [edges, {width}], not {rows.shape}")
    return to_dtype(rows, dtype)


def _of_loops(graph: Any, rows: Tensor, width: int, fill: Tensor | str) -> Tensor:
    total, count = graph.indices.shape[0], graph.edge_index.shape[1]
    if isinstance(fill, str):
        targets = _stock.narrow(ops.reshape(edge_list(graph), (-1,)), total, count)
        return _stock.narrow(scatter(rows, targets, 0, None, graph.indptr.shape[0] - 1, fill, True), 0, total - count)
    row = to_dtype(ops.reshape(to_dtype(fill, rows.dtype), (1, fill.size)), rows.dtype)
    if fill.size != width:
        row = gather_rows(row, ops.zeros((width,), ms.int32), 1)
    return gather_rows(row, ops.zeros((total - count,), ms.int32))


def sorted_features(
    caller: str, graph: Any, edge_attr: Tensor | None, width: int, dtype: Any, fill: Fill | None = None
) -> Tensor:
    """[sorted edges, width]. They are sorted while narrow, so that the wide rows made of them are read in order."""
    rows = without_padding(graph, edge_matrix(caller, graph, edge_attr, width, dtype))
    if fill is None:
        refuse_loops(caller, graph, "edge_attr")
    elif graph.has_loops:
        rows = _stock.cat(rows, _of_loops(graph, rows, width, fill))
    return gather_rows(rows, graph.perm)
