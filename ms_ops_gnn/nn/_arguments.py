"""Checks what the layers are given, in errors that name the layer."""

from __future__ import annotations

import operator
from typing import Any, Union

from mindspore import CSRTensor, Tensor, ops

from ms_ops_gnn._functions.arguments import FLOAT_DTYPES

Features = Union[Tensor, CSRTensor]


def to_size(caller: str, name: str, size: Any, least: int = 1) -> int:
    """A plain int, which is what MindSpore's own ops insist on."""
    if isinstance(size, bool) or not hasattr(size, "__index__"):
        raise TypeError(f"{caller}: {name} must be an int, not {size!r}")
    if size < least:
        raise ValueError(
            f"{caller}: {name} must be at least {least}, not {size} (sizes are not inferred from the input)"
        )
    return operator.index(size)


def to_sizes(caller: str, name: str, sizes: Any, least: int = 1) -> tuple[int, int]:
    """Those of the sources and the targets, from one size or a pair."""
    pair = sizes if isinstance(sizes, (tuple, list)) else (sizes, sizes)
    if len(pair) != 2:
        raise ValueError(f"{caller}: {name} must be an int or a pair, not {sizes}")
    return to_size(caller, name, pair[0], least), to_size(caller, name, pair[1], least)


def differ(one: Any, other: Any) -> bool:
    """Whether two lengths are known to differ. Asking about one that a graph leaves open would put a branch in it."""
    return ops.isconstant(one) and ops.isconstant(other) and one != other


def check_features(caller: str, x: Features, channels: int, takes_batches: bool) -> None:
    if not isinstance(x, (Tensor, CSRTensor)):
        raise TypeError(f"{caller}: x must be a Tensor or a CSRTensor, not {type(x)}")
    if x.dtype not in FLOAT_DTYPES:
        raise TypeError(f"{caller}: x must hold floats, not {x.dtype}")
    if len(x.shape) < 2 or differ(x.shape[-1], channels):
        raise ValueError(f"{caller}: x must have shape [nodes, {channels}], not {x.shape}")
    if len(x.shape) > 2 and not (takes_batches and isinstance(x, Tensor)):
        raise ValueError(f"{caller}: x must have shape [nodes, {channels}], with no batch axis, not {x.shape}")


def sources_and_targets(
    caller: str, x: Features | tuple[Features, Features], channels: tuple[int, int], takes_batches: bool
) -> tuple[Features, Features]:
    if not isinstance(x, (tuple, list)):
        x_src, x_dst = x, x
    elif len(x) == 2:
        x_src, x_dst = x[0], x[1]
    else:
        raise ValueError(f"{caller}: x must be a Tensor or a pair, not {len(x)} of them")
    check_features(caller, x_src, channels[0], takes_batches)
    check_features(caller, x_dst, channels[1], takes_batches)
    if x_src.dtype != x_dst.dtype:
        raise TypeError(f"{caller}: the sources' features are {x_src.dtype}, and the targets' {x_dst.dtype}")
    if len(x_src.shape) != len(x_dst.shape) or differ(x_src.shape[:-2], x_dst.shape[:-2]):
        raise ValueError(f"{caller}: sources of shape {x_src.shape} and targets of {x_dst.shape} differ in their batch")
    return x_src, x_dst


def check_dense(caller: str, x_src: Features, x_dst: Features) -> None:
    if isinstance(x_src, CSRTensor) or isinstance(x_dst, CSRTensor):
        raise TypeError(f"{caller}: x must be dense, not a CSRTensor")


def check_size(caller: str, size: Any, sources: int, targets: int) -> None:
    """PyG's `size`, which can only repeat what the features say."""
    if size is None:
        return
    if not isinstance(size, (tuple, list)) or len(size) != 2:
        raise TypeError(f"{caller}: size must be a pair, (sources, targets), not {size}")
    if (size[0] is not None and differ(size[0], sources)) or (size[1] is not None and differ(size[1], targets)):
        raise ValueError(f"{caller}: size is {size}, but x has {sources} sources and {targets} targets")


def dense_sides(caller: str, x: Tensor | tuple[Tensor, Tensor]) -> tuple[Tensor, Tensor]:
    """For a layer that takes any number of features, as long as both sides have the same."""
    first = x[0] if isinstance(x, (tuple, list)) and len(x) > 0 else x
    if isinstance(first, Tensor) and first.ndim != 2:
        raise ValueError(f"{caller}: x must have shape [nodes, features], not {first.shape}")
    width = first.shape[-1] if isinstance(first, (Tensor, CSRTensor)) else 0
    x_src, x_dst = sources_and_targets(caller, x, (width, width), False)
    check_dense(caller, x_src, x_dst)
    return x_src, x_dst


def to_aggr(caller: str, aggr: Any) -> str:
    if aggr not in ("mean", "sum", "add", "min", "max"):
        raise ValueError(f"{caller}: aggr must be 'mean', 'sum', 'add', 'min' or 'max', not {aggr!r}")
    return aggr
