"""Reductions and counts over the groups that a 1-D index names."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import Tensor, ops

from .._enums import CSR, MAX, MEAN, MIN, MUL, SUM
from .._functions.arguments import FLOAT_DTYPES, Size, require_tensor
from .._tensors._dtypes import to_dtype
from ._arguments import as_index, check_data, check_index, check_length, to_optional_size
from ._padding import is_padded, layout_of
from ._steps import count_each, implied_size, last_from_one, normalize, reduce_rows, take_from_one

_ANY = -1
_KINDS = {
    "sum": SUM,
    "add": SUM,
    "mean": MEAN,
    "mul": MUL,
    "min": MIN,
    "amin": MIN,
    "max": MAX,
    "amax": MAX,
    "any": _ANY,
}


@ops.constexpr
def to_kind(caller: str, name: str, reduce: str) -> int:
    if not isinstance(reduce, str) or reduce not in _KINDS:
        raise ValueError(f"{caller}: unknown {name} {reduce!r}; expected one of {', '.join(_KINDS)}")
    return _KINDS[reduce]


def reduce_groups(src: Tensor, index: Tensor, dim: int, size: Any, kind: int, words: str, padded: bool) -> Tensor:
    """With PyG's dtypes: a mean is a float, and a sum of bools is their OR."""
    layout = layout_of(padded)
    if kind == _ANY:
        return take_from_one(src, last_from_one(index, size, words, layout), words, dim)
    if kind == MEAN and src.dtype not in FLOAT_DTYPES:
        return reduce_rows(ops.cast(src, ms.float32), index, None, size, kind, words, dim, layout)
    if src.dtype == ms.bool_:
        return reduce_rows(ops.cast(src, ms.int32), index, None, size, kind, words, dim, layout) > 0
    return reduce_rows(src, index, None, size, kind, words, dim, layout)


def scatter(
    src: Tensor, index: Tensor, dim: int = 0, dim_size: Size = None, reduce: str = "sum", ignore_negative: bool = False
) -> Tensor:
    """Reduces the slices of `src` that share an entry of the 1-D `index`. An empty group gives 0, or 1 for "mul".

    Args:
        src: The values.
        index: The group of each slice along `dim`.
        dim: The reduced axis.
        dim_size: The number of groups; by default the largest index + 1.
        reduce: "sum" (or "add"), "mean", "mul", "min", "max", or "any", which takes each group's last.
        ignore_negative: Whether a negative entry of `index` is padding, and not an error.
    """
    caller = "scatter"
    kind = to_kind(caller, "reduce", reduce)
    check_data(caller, "src", src)
    index = as_index(index)
    check_index(caller, "index", index)
    check_length(caller, "index", index, "src", src, dim)
    size = implied_size(index, to_optional_size(caller, "dim_size", dim_size))
    return reduce_groups(src, index, dim, size, kind, caller, is_padded(caller, ignore_negative))


def softmax(
    src: Tensor,
    index: Tensor | None = None,
    ptr: Tensor | None = None,
    num_nodes: Size = None,
    dim: int = 0,
    ignore_negative: bool = False,
) -> Tensor:
    """The softmax along `dim` within each group. The offsets `ptr` name the groups, or else `index` does."""
    caller = "softmax"
    require_tensor(caller, "src", src, FLOAT_DTYPES, "floats")
    if ptr is not None:
        check_index(caller, "ptr", ptr)
        if not -src.ndim <= dim < src.ndim:
            raise ValueError(f"{caller}: src of shape {src.shape} has no axis {dim}")
        axis = dim % src.ndim
        offsets = ops.reshape(ptr, (1,) * axis + (ptr.shape[0],)) if axis else ptr
        return normalize(src, offsets, CSR, 0, None, caller + ": ptr[{}] = {}")
    if index is None:
        raise ValueError(f"{caller}: give index or ptr")
    index = as_index(index)
    check_index(caller, "index", index)
    check_length(caller, "index", index, "src", src, dim)
    size = implied_size(index, to_optional_size(caller, "num_nodes", num_nodes))
    return normalize(src, index, layout_of(is_padded(caller, ignore_negative)), dim, size, caller)


def degree(index: Tensor, num_nodes: Size = None, dtype: Any = None, ignore_negative: bool = False) -> Tensor:
    """How often each node is in the 1-D `index`: counted exactly, then cast to `dtype`, by default float32."""
    caller = "degree"
    index = as_index(index)
    check_index(caller, "index", index)
    size = implied_size(index, to_optional_size(caller, "num_nodes", num_nodes))
    counts = count_each(index, size, caller, layout_of(is_padded(caller, ignore_negative)))
    return to_dtype(counts, ms.float32 if dtype is None else dtype)
