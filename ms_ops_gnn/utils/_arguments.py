"""Checks what the utilities are given, in errors that name the function and the argument."""

from __future__ import annotations

import operator
from typing import Any

import mindspore as ms
import numpy as np
from mindspore import Tensor, ops

from .._enums import SCATTER, SUM
from .._functions.arguments import FLOAT_DTYPES, INDEX_DTYPES, NUMERIC_DTYPES, Size, require_tensor
from .._tensors import _stock
from .._tensors._compiling import is_compiling
from .._tensors._shapes import differ, is_empty
from . import _on_host
from ._padding import layout_of, only_where
from ._steps import add, line, normalize, positions, reduce_rows, take, zeros

# PyG's mark of an `edge_attr` that was left out, which unlike None makes a function return edge_index alone.
MISSING = "???"

_DATA_DTYPES = (*NUMERIC_DTYPES, ms.bool_)


@ops.constexpr(reuse_result=False)
def to_count(caller: str, name: str, count: Any) -> int:
    if isinstance(count, Tensor):
        raise TypeError(f"{caller}: {name} must be an int, and constant in a graph; got a Tensor")
    if isinstance(count, bool) or not hasattr(count, "__index__"):
        raise TypeError(f"{caller}: {name} must be an int, not {count!r}")
    if count < 0:
        raise ValueError(f"{caller}: {name} = {count} is negative")
    return operator.index(count)


def to_optional_size(caller: str, name: str, size: Size) -> Any:
    """None, an int, or a one-element Tensor."""
    if isinstance(size, Tensor):
        require_tensor(caller, name, size, INDEX_DTYPES, "int32 or int64")
        if differ(size.size, 1):
            raise ValueError(f"{caller}: {name} must have one element, not shape {size.shape}")
        return size
    return to_count(caller, name, size) if size is not None and ops.isconstant(size) else size


def as_index(index: Any) -> Any:
    """`Tensor([])` holds floats, but no bad index."""
    is_blank = isinstance(index, Tensor) and index.dtype in FLOAT_DTYPES and is_empty(index.shape)
    return ops.zeros(index.shape, ms.int64) if is_blank else index


def check_index(caller: str, name: str, index: Tensor) -> None:
    require_tensor(caller, name, index, INDEX_DTYPES, "int32 or int64")
    if index.ndim != 1:
        raise ValueError(f"{caller}: {name} must have 1 axis, not shape {index.shape}")


def check_data(caller: str, name: str, data: Any) -> None:
    require_tensor(caller, name, data, _DATA_DTYPES, "floats, integers or bools")


def check_length(caller: str, name: str, index: Tensor, data_name: str, data: Tensor, dim: int) -> None:
    if not -data.ndim <= dim < data.ndim:
        raise ValueError(f"{caller}: {data_name} of shape {data.shape} has no axis {dim}")
    if differ(index.shape[0], data.shape[dim]):
        raise ValueError(f"{caller}: {name} has {index.shape[0]} entries, but {data_name} has {data.shape[dim]}")


def of_length(data: Tensor, length: int, caller: str) -> Tensor:
    """`data`, after a check of lengths that a graph left open. A gather alone would not notice rows to spare."""
    if ops.isconstant(data.shape[0] + length):
        return data
    index = _stock.zeros_like(_stock.arange(0, length))
    return ops.depend(data, reduce_rows(_stock.arange(0, data.shape[0]), index, None, 1, SUM, caller, 0, SCATTER))


def per_edge(caller: str, name: str, edge_attr: Any, edge_index: Tensor) -> Tensor:
    check_data(caller, name, edge_attr)
    if edge_attr.ndim == 0 or differ(edge_attr.shape[0], edge_index.shape[1]):
        raise ValueError(f"{caller}: {name} has shape {edge_attr.shape}, but there are {edge_index.shape[1]} edges")
    return of_length(edge_attr, edge_index.shape[1], caller)


def in_range(index: Tensor, size: Size, words: str, padded: bool = False) -> Tensor:
    """`index`, once its entries are known to be below `size`, or with None only not to be negative.

    It is computed from the check, so that a graph cannot drop that.
    """
    if size is None:
        if padded:
            return index
        return add(index, take(zeros(1, index.dtype, words), ops.minimum(index, _stock.zeros_like(index)), words))
    is_known = not isinstance(size, Tensor) and ops.isconstant(size + index.shape[0])
    if not padded and is_known and size <= 4 * index.shape[0]:
        return take(positions(size, index), index, words)
    # Slower than a table of the numbers, but a softmax costs nothing for an empty group.
    return ops.depend(index, normalize(ops.cast(index, ms.float32), index, layout_of(padded), 0, size, words))


def check_edge_index(caller: str, edge_index: Tensor) -> None:
    require_tensor(caller, "edge_index", edge_index, INDEX_DTYPES, "int32 or int64")
    if edge_index.ndim != 2 or differ(edge_index.shape[0], 2):
        raise ValueError(f"{caller}: edge_index must have shape [2, edges], not {edge_index.shape}")


def ends(caller: str, edge_index: Tensor, sources: Size, targets: Size, padded: bool) -> tuple[Tensor, Tensor]:
    """The two rows of `edge_index`, checked. Both ends of a padded edge are -1."""
    check_edge_index(caller, edge_index)
    found = None if is_compiling() else _on_host.ends(edge_index, sources, targets)
    if found is not None:
        return found
    row, col = line(edge_index, 0, caller), line(edge_index, 1, caller)
    if padded:
        is_real = ops.minimum(row, col) >= 0
        row, col = only_where(is_real, row), only_where(is_real, col)
    row = in_range(row, sources, caller + ": edge_index[0, {}] = {}", padded)
    return row, in_range(col, targets, caller + ": edge_index[1, {}] = {}", padded)


@ops.constexpr(reuse_result=False)
def _numbers_to_index(caller: str, name: str, numbers: Any) -> Tensor:
    values = np.asarray(numbers)
    if values.ndim > 1 or (values.size and values.dtype.kind not in "iu"):
        raise TypeError(f"{caller}: {name} must be a Tensor, or ints that are constant in a graph; got {numbers!r}")
    return Tensor(values.astype(np.int64).reshape(-1))


def to_index(caller: str, name: str, nodes: Any) -> Tensor:
    """A 1-D index from one, from a list of ints, or from a single number."""
    index = as_index(nodes) if isinstance(nodes, Tensor) else _numbers_to_index(caller, name, nodes)
    index = ops.reshape(index, (1,)) if index.ndim == 0 else index
    check_index(caller, name, index)
    return index
