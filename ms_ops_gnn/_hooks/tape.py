"""Watches the forward passes that MindSpore records for an eager gradient.

MindSpore leaves its tape open when an error passes out of one. Every later step then counts as nested in it, and
`tensor[1]` raises. So the tape is cleared there: not where the error is raised, since the function may catch it.
"""

from __future__ import annotations

import functools
import traceback
from collections.abc import Callable
from typing import Any

from mindspore import Tensor, nn

from .. import _routing
from .._mindspore import pynative_executor, wrap_recording
from . import second_order

_WATCHERS = {__name__, wrap_recording.__module__}
_is_nested = False


def is_nested() -> bool:
    """Whether what runs now will be differentiated twice."""
    return _is_nested


def is_differentiated(tensor: Tensor | None) -> bool:
    """Whether the gradient that is being recorded may pass through it. Any argument of the function counts."""
    return tensor is not None and pynative_executor.grad_flag() and tensor._requires_grad


def _is_ours_to_mend(error: BaseException) -> bool:
    """A program that never calls this package is left as it is."""
    modules = {frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)}
    return _routing.has_been_called or any(name.startswith("ms_ops_gnn.") for name in modules - _WATCHERS)


@functools.cache
def _mend_second_order() -> None:
    second_order.keep_view_history()
    second_order.unstack_by_splitting(is_nested)


def _watched(record: Callable[..., Any], fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    global _is_nested
    was_nested, _is_nested = _is_nested, pynative_executor.grad_flag()
    flags = {name: getattr(fn, name) for name in ("requires_grad", "is_top_cell") if isinstance(fn, nn.Cell)}
    try:
        if _is_nested:
            _mend_second_order()
        return record(fn, *args, **kwargs)
    except BaseException as error:
        if _is_ours_to_mend(error):
            pynative_executor.clear_res()
            for name, value in flags.items():
                setattr(fn, name, value)
        raise
    finally:
        _is_nested = was_nested


def install() -> None:
    wrap_recording(_watched)
