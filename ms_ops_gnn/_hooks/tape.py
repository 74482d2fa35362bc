"""Watches the forward passes that MindSpore records for an eager gradient, and those of a Cell with `to_float`.

MindSpore leaves its tape open, and its cast on, when an error passes out of one. Every later step then counts as nested
in it, or casts its Parameters. So both are cleared there: not where the error is raised, since it may be caught inside.
"""

from __future__ import annotations

import traceback
from collections.abc import Callable
from typing import Any

from mindspore import Tensor, nn

from .._mindspore import pynative_executor, wrap_recording
from . import native, unstack

_WATCHERS = {__name__, wrap_recording.__module__}
_call_cell = nn.Cell._complex_call
_is_nested = _is_casting = False


def is_nested() -> bool:
    """Whether what runs now will be differentiated twice."""
    return _is_nested


def is_differentiated(tensor: Tensor | None) -> bool:
    """Whether the gradient that is being recorded may pass through it. Any argument of the function counts."""
    return tensor is not None and pynative_executor.grad_flag() and tensor._requires_grad


def _is_ours_to_mend(error: BaseException) -> bool:
    """A program that never calls this package is left as it is."""
    modules = {frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)}
    return native.has_been_called or any(name.startswith("ms_ops_gnn.") for name in modules - _WATCHERS)


def _watch_gradient(record: Callable[..., Any], fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    global _is_nested
    was_nested, _is_nested = _is_nested, pynative_executor.grad_flag()
    flags = {name: getattr(fn, name) for name in ("requires_grad", "is_top_cell") if isinstance(fn, nn.Cell)}
    try:
        # Not at our first call, which may come after an inner gradient of stock ops has ended.
        if _is_nested:
            native.keep_view_history()
            unstack.install(is_nested)
        return record(fn, *args, **kwargs)
    except BaseException as error:
        if _is_ours_to_mend(error):
            pynative_executor.clear_res()
            for name, value in flags.items():
                setattr(fn, name, value)
        raise
    finally:
        _is_nested = was_nested


def _watch_cast(cell: nn.Cell, /, *args: Any, **kwargs: Any) -> Any:
    global _is_casting
    # Only the outermost may clear: a Cell that ends after that would crash the process.
    if _is_casting or cell.mixed_precision_type is None or pynative_executor.grad_flag():
        return _call_cell(cell, *args, **kwargs)
    _is_casting = True
    try:
        return _call_cell(cell, *args, **kwargs)
    except BaseException as error:
        if _is_ours_to_mend(error):
            pynative_executor.clear_res()
        raise
    finally:
        _is_casting = False


def install() -> None:
    wrap_recording(_watch_gradient)
    nn.Cell._complex_call = _watch_cast
