"""Turns the public arguments into those of the primitives."""

from __future__ import annotations

import struct
from typing import Any, Optional, Union

import mindspore as ms
from mindspore import Tensor
from mindspore.ops.primitive import constexpr

from .. import _enums
from .._generated import routes
from .._hooks.floats import exact_constexpr

Size = Optional[Union[int, Tensor]]

INDEX_DTYPES = (ms.int32, ms.int64)
FLOAT_DTYPES = (ms.float32, ms.float16, ms.bfloat16, ms.float64)
NUMERIC_DTYPES = (*FLOAT_DTYPES, ms.int8, ms.uint8, ms.int16, *INDEX_DTYPES)
# No primitive takes it.
EDGE_DIV = -1

_CHOICES = {
    "reduce": {
        "sum": _enums.SUM,
        "add": _enums.SUM,
        "mean": _enums.MEAN,
        "mul": _enums.MUL,
        "min": _enums.MIN,
        "max": _enums.MAX,
    },
    "op": {
        "dot": _enums.EDGE_DOT,
        "add": _enums.EDGE_ADD,
        "sub": _enums.EDGE_SUB,
        "mul": _enums.EDGE_MUL,
        "div": EDGE_DIV,
    },
}


@constexpr
def to_enum(caller: str, name: str, value: str) -> int:
    choices = _CHOICES[name]
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{caller}: unknown {name} {value!r}; expected one of {', '.join(choices)}")
    return choices[value]


@constexpr
def to_flag(caller: str, name: str, value: bool) -> bool:
    if value not in (True, False):
        raise TypeError(f"{caller}: {name} must be a bool, and constant in a graph; got {value!r}")
    return bool(value)


@constexpr
def to_slope(caller: str, slope: float) -> float:
    if isinstance(slope, (bool, str)) or not hasattr(slope, "__float__") or isinstance(slope, Tensor):
        raise TypeError(f"{caller}: negative_slope must be a number, and constant in a graph; got {slope!r}")
    return float(slope)


@constexpr
def _dtype_name(dtype: Any) -> str:
    return str(dtype).lower()


def require_tensor(caller: str, name: str, value: Any, dtypes: tuple[Any, ...], expected: str) -> None:
    """For a function whose primitives would know the argument by another name, or not at all."""
    if not isinstance(value, Tensor):
        raise TypeError(f"{caller}: {name} must be a Tensor of {expected}")
    if value.dtype not in dtypes:
        raise TypeError(f"{caller}: {name} must be a Tensor of {expected}, got {_dtype_name(value.dtype)}")


def require_same_floats(caller: str, names: tuple[str, ...], tensors: tuple[Any, ...], required: int) -> None:
    """The first `required` of `tensors` are Tensors of one float dtype, and so is each later one that is not None."""
    require_tensor(caller, names[0], tensors[0], FLOAT_DTYPES, "floats")
    for i in range(1, len(tensors)):
        is_alike = isinstance(tensors[i], Tensor) and tensors[i].dtype == tensors[0].dtype
        if not is_alike and (tensors[i] is not None or i < required):
            require_tensor(caller, names[i], tensors[i], (), f"{_dtype_name(tensors[0].dtype)}, like {names[0]}")


def checked_size(caller: str, name: str, size: Size) -> Size:
    """A graph would refuse these types before the shape rule could name the argument."""
    if isinstance(size, (bool, float, str, tuple, list)):
        raise TypeError(f"{caller}: {name} must be an int, got {size}")
    return size


def required_size(caller: str, name: str, size: int | Tensor) -> Size:
    if size is None:
        raise TypeError(f"{caller}: {name} must be an int, got None")
    return checked_size(caller, name, size)


def size_or_implied(caller: str, name: str, size: Size, index: Tensor, layout: int) -> Size:
    """`size`, or when that is None the length that the index implies, as a scalar Tensor."""
    return routes.index_size(caller, index, layout=layout) if size is None else checked_size(caller, name, size)


@exact_constexpr
def float_bits(caller: str, name: str, value: Any) -> int:
    """A graph would round a float to 32 bits, which moves a radius past a lattice's distances. Adding 0 clears -0."""
    if isinstance(value, (bool, str, Tensor)) or not hasattr(value, "__float__"):
        raise TypeError(f"{caller}: {name} must be a number, and constant in a graph; got {value!r}")
    return int(struct.unpack("q", struct.pack("d", float(value) + 0.0))[0])
