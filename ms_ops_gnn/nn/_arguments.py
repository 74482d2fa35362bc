"""Checks what the layers are given, in errors that name the layer."""

from __future__ import annotations

import operator
from typing import Any

import mindspore as ms
from mindspore import Tensor

from ms_ops_gnn._functions.arguments import INDEX_DTYPES, require_tensor
from ms_ops_gnn._tensors._shapes import differ


def to_size(caller: str, name: str, size: Any, least: int = 1) -> int:
    """A plain int, which is what MindSpore's own ops insist on."""
    if isinstance(size, bool) or not hasattr(size, "__index__"):
        raise TypeError(f"{caller}: {name} must be an int, not {size!r}")
    if size < least:
        advice = " (sizes are not inferred from the input). Write the number of features, x.shape[-1]"
        is_lazy = size == -1 and ("channel" in name or name == "edge_dim")
        raise ValueError(f"{caller}: {name} must be at least {least}, not {size}{advice if is_lazy else ''}")
    return operator.index(size)


def to_sizes(caller: str, name: str, sizes: Any, least: int = 1) -> tuple[int, int]:
    """Those of the sources and the targets, from one size or a pair."""
    pair = sizes if isinstance(sizes, (tuple, list)) else (sizes, sizes)
    if len(pair) != 2:
        raise ValueError(f"{caller}: {name} must be an int or a pair, not {sizes}")
    return to_size(caller, name, pair[0], least), to_size(caller, name, pair[1], least)


def to_aggr(caller: str, aggr: Any) -> str:
    if aggr not in ("mean", "sum", "add", "min", "max"):
        raise ValueError(f"{caller}: aggr must be 'mean', 'sum', 'add', 'min' or 'max', not {aggr!r}")
    return aggr


def check_edge_index(caller: str, edge_index: Any) -> None:
    if not isinstance(edge_index, Tensor):
        raise TypeError(f"{caller}: edge_index must be a Tensor, not {type(edge_index)}")
    if edge_index.dtype not in INDEX_DTYPES:
        raise TypeError(f"{caller}: edge_index must be int32 or int64, not {edge_index.dtype}")
    if edge_index.ndim != 2 or differ(edge_index.shape[0], 2):
        raise ValueError(f"{caller}: edge_index must have shape [2, edges], not {edge_index.shape}")


def check_per_edge(caller: str, name: str, values: Any, count: int) -> None:
    if not isinstance(values, Tensor):
        raise TypeError(f"{caller}: {name} must be a Tensor, not {type(values)}")
    if values.ndim == 0 or differ(values.shape[0], count):
        raise ValueError(f"{caller}: {name} has shape {values.shape}, but there are {count} edges")


def check_mask(caller: str, name: str, mask: Any, count: int, what: str) -> None:
    require_tensor(caller, name, mask, (ms.bool_,), "bools")
    if mask.ndim != 1 or differ(mask.shape[0], count):
        raise ValueError(f"{caller}: {name} has shape {mask.shape}, but there are {count} {what}")
