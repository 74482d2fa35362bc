"""What a layer must do differently in eager mode."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from mindspore._c_expression import MixedPrecisionType

from ms_ops_gnn._mindspore import pynative_executor
from ms_ops_gnn._tensors._compiling import is_compiling


def _eagerly_uncast(function: Callable[..., Any], *args: Any) -> Any:
    pynative_executor.set_mixed_precision_type(MixedPrecisionType.NOTSET)
    result = function(*args)
    # Not after an error, which may have made MindSpore empty this stack: popping it then crashes.
    pynative_executor.set_mixed_precision_type(MixedPrecisionType.NOTSET, False)
    return result


def uncast(function: Callable[..., Any], *args: Any) -> Any:
    """Calls a function that needs the range of float32.

    Under `Cell.to_float`, eager mode casts the arguments of every stock op. A graph casts those of the Cell's methods.
    """
    return function(*args) if is_compiling() else _eagerly_uncast(function, *args)
