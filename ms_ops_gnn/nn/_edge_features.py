"""What a layer is given for each edge, brought into the order of its sorted edges."""

from __future__ import annotations

from typing import Any, Union

import mindspore as ms
import numpy as np
from mindspore import Tensor, ops

from ms_ops_gnn import _stock, gather_rows, scatter
from ms_ops_gnn._functions.arguments import FLOAT_DTYPES
from ms_ops_gnn.nn._arguments import differ
from ms_ops_gnn.nn._dense import reshape, to_dtype
from ms_ops_gnn.nn._edges import Edges, edge_list, without_padding

Fill = Union[float, Tensor, str]

_REDUCTIONS = ("add", "sum", "mean", "min", "max", "mul")


def to_fill(caller: str, fill_value: Any, edge_dim: int | None) -> Fill:
    """A reduction's name, or the loops' features as [1, edge_dim]."""
    if isinstance(fill_value, str):
        if fill_value not in _REDUCTIONS:
            raise ValueError(f"{caller}: fill_value must be a number, a Tensor or one of {_REDUCTIONS}: {fill_value!r}")
        return fill_value
    values = np.asarray(fill_value.asnumpy() if isinstance(fill_value, Tensor) else fill_value)
    if values.dtype.kind not in "fiu" or values.size not in (1, edge_dim or values.size):
        raise ValueError(f"{caller}: fill_value must be one number or {edge_dim} of them, not {fill_value!r}")
    row = np.broadcast_to(values.reshape(1, -1), (1, edge_dim or values.size))
    return Tensor(row, ms.float64 if isinstance(fill_value, Tensor) and values.dtype == np.float64 else ms.float32)


def refuse_loops(caller: str, edges: Edges, what: str) -> None:
    if edges[6]:
        raise ValueError(f"{caller}: the Graph's new loops have no {what}: build it without add_self_loops")


def as_matrix(caller: str, edge_attr: Tensor, width: int, dtype: Any) -> Tensor:
    if edge_attr.dtype not in FLOAT_DTYPES:
        raise TypeError(f"{caller}: edge_attr must hold floats, not {edge_attr.dtype}")
    if edge_attr.ndim == 1 and width == 1:
        return reshape(to_dtype(edge_attr, dtype), (edge_attr.shape[0], 1))
    if edge_attr.ndim != 2 or differ(edge_attr.shape[1], width):
        raise ValueError(f"{caller}: edge_attr must have shape [edges, {width}], not {edge_attr.shape}")
    return to_dtype(edge_attr, dtype)


def _of_loops(edge_attr: Tensor, edges: Edges, fill: Fill) -> Tensor:
    indptr, indices, perm, count = edges[0], edges[1], edges[2], edges[4]
    loops = indices.shape[0] - count
    if not isinstance(fill, str):
        return _stock.take(to_dtype(fill, edge_attr.dtype), ops.zeros((loops,), ms.int32))
    targets = _stock.narrow(reshape(edge_list(indptr, indices, perm), (-1,)), indices.shape[0], count)
    return _stock.narrow(scatter(edge_attr, targets, 0, None, indptr.shape[0] - 1, fill, True), 0, loops)


def sorted_features(caller: str, edges: Edges, edge_dim: int, dtype: Any, fill: Fill | None = None) -> Tensor:
    """[sorted edges, edge_dim]. They are sorted while narrow, so that the wide rows made of them are read in order."""
    edge_attr = edges[5]
    if edge_attr is None:
        raise ValueError(f"{caller}: edge_attr is needed, and neither the call nor its Graph has one")
    rows = as_matrix(caller, edge_attr, edge_dim, dtype)
    if edges[7]:
        rows = without_padding(rows, edges[0], edges[2])
    if fill is None:
        refuse_loops(caller, edges, "edge_attr")
    elif edges[6]:
        rows = _stock.cat(rows, _of_loops(rows, edges, fill))
    return gather_rows(rows, edges[2])
