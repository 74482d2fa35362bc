"""Runs a primitive's shape rule before its composition: while a graph compiles, and again for what that left open."""

from __future__ import annotations

from functools import cache
from typing import Any

import mindspore as ms
import numpy as np
from mindspore import Tensor, ops
from mindspore._c_expression import TensorPy
from numpy.typing import NDArray

from .. import _C
from .._dispatch._routing import check_arguments
from .._generated.tables import SIZES
from .._tensors._shapes import shape_of
from .checks import on_host
from .devices import on_ascend
from .tensors import as_vector

_OPEN, _UNKNOWN = "open", "unknown"


@ops.constexpr
def _refuse_unknown(caller: str, what: str) -> bool:
    raise TypeError(
        f"{caller}: the py_method route must know {what} while a graph compiles. Give set_inputs a shape with one "
        "entry for each axis, and call NumPy outside the compiled function"
    )


@ops.constexpr
def _refuse_float64(caller: str) -> bool:
    raise TypeError(f"{caller}: its input is float64, which Ascend devices do not have: cast it to float32")


@ops.constexpr
@cache
def _shape_rule(op: str, forms: tuple[Any, ...]) -> ops.Custom:
    """Each of `forms` is a tensor's (dtype, rank), _OPEN for an int, _UNKNOWN, or a constant.

    The op is given the numbers.
    """

    def check(numbers: NDArray[Any]) -> NDArray[Any]:
        rest = iter(numbers.tolist())

        def argument(form: Any) -> Any:
            if not isinstance(form, tuple):
                return next(rest) if form == _OPEN else ... if form == _UNKNOWN else form
            if form and isinstance(form[0], ms.Type):
                return TensorPy(dtype=form[0], shape=[next(rest) for _ in range(form[1])])
            return tuple(map(argument, form))

        getattr(_C, op).check(*map(argument, forms))
        return np.zeros(1, np.int64)

    return on_host(check)


@ops.constexpr
def _is_size(op: str, position: int) -> bool:
    return position in SIZES[op]


def _checked_when_run(op: str, args: tuple[Any, ...]) -> tuple[Any, ...]:
    """Stock ops would broadcast an open length that turns out to be 1."""
    forms: tuple[Any, ...] = ()
    numbers: tuple[Tensor, ...] = ()
    for position in range(len(args)):
        arg = args[position]
        if isinstance(arg, Tensor) and _is_size(op, position):
            forms, numbers = forms + (_OPEN,), numbers + (arg.astype(ms.int64).reshape((1,)),)
        elif isinstance(arg, Tensor):
            forms, numbers = (
                forms + ((arg.dtype, arg.ndim),),
                numbers + ((as_vector(shape_of(arg)),) if arg.ndim else ()),
            )
        elif ops.isconstant(arg):
            forms = forms + (arg,)
        elif isinstance(arg, float):
            forms = forms + (_UNKNOWN,)
        elif isinstance(arg, tuple):
            forms, numbers = forms + ((_OPEN,) * len(arg),), numbers + (as_vector(arg),)
        else:
            forms, numbers = forms + (_OPEN,), numbers + (as_vector((arg,)),)
    verdict = ops.stop_gradient(_shape_rule(op, forms)(ops.concat(numbers)))
    waiting: tuple[Any, ...] = ()
    for arg in args:
        waiting = waiting + (ops.depend(arg, verdict) if isinstance(arg, Tensor) else arg,)
    return waiting


def checked_arguments(op: str, caller: str, *args: Any) -> Any:
    """Gives back `args`, the arguments of the primitive `op`, and then the caller."""
    is_open, is_double = False, False
    for position in range(len(args)):
        arg = args[position]
        if not ops.isconstant(isinstance(arg, Tensor)):
            return _refuse_unknown(caller, "each argument's type")
        if not isinstance(arg, Tensor) or _is_size(op, position):
            is_open = is_open or not ops.isconstant(arg)
        elif ops.is_sequence_shape_unknown(arg.shape):
            return _refuse_unknown(caller, "each tensor's rank")
        else:
            is_open, is_double = is_open or not ops.isconstant(arg.shape), is_double or arg.dtype == ms.float64
    if check_arguments(op, *args, caller) and is_double and on_ascend():
        return _refuse_float64(caller)
    return _checked_when_run(op, args + (caller,)) if is_open else args + (caller,)
