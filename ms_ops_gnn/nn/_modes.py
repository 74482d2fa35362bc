"""What a layer must do differently in eager mode."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from mindspore._c_expression import MixedPrecisionType
from mindspore.graph.api import _pynative_executor
from mindspore.ops.primitive import PrimitiveWithInfer


class _IsCompiling(PrimitiveWithInfer):
    """A graph asks while it compiles, and keeps only the branch that it takes."""

    def __init__(self) -> None:
        super().__init__("GnnIsCompiling")
        self.set_const_prim(True)

    def __call__(self) -> bool:
        return False

    def __infer__(self) -> dict[str, Any]:
        return {"dtype": None, "shape": None, "value": True}


is_compiling = _IsCompiling()


def _eagerly_uncast(function: Callable[..., Any], *args: Any) -> Any:
    _pynative_executor.set_mixed_precision_type(MixedPrecisionType.NOTSET)
    try:
        return function(*args)
    finally:
        _pynative_executor.set_mixed_precision_type(MixedPrecisionType.NOTSET, False)


def uncast(function: Callable[..., Any], *args: Any) -> Any:
    """Calls a function that needs the range of float32.

    Under `Cell.to_float`, eager mode casts the arguments of every stock op. A graph casts those of the Cell's methods.
    """
    return function(*args) if is_compiling() else _eagerly_uncast(function, *args)
