"""Watches the one use of a Tensor method that MindSpore's compiler gets wrong, with its own methods too.

After `method = x.name`, calls of `method` with as many arguments but other keywords are silently compiled as one.
Calls that differ in another way either compile correctly or fail with "The object is not callable".
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from mindspore import Tensor
from mindspore.ops.primitive import PrimitiveWithInfer

# MindSpore caches what it has parsed by the function's address, so none may be freed.
_BINDINGS: list[Callable[..., Any]] = []
# For a binding and a number of arguments, the keyword arguments of the first such call.
_FIRST_KEYWORDS: dict[tuple[int, int], Any] = {}


def _comparable(value: Any) -> Any:
    if isinstance(value, (tuple, list)):
        return [_comparable(item) for item in value]
    if isinstance(value, dict):
        return _comparable([value[part] for part in ("dtype", "shape", "value")])
    return hash(value.asnumpy().tobytes()) if isinstance(value, Tensor) else str(value)


class _CheckCall(PrimitiveWithInfer):
    """Gives True while a graph compiles, and leaves no node."""

    def __init__(self) -> None:
        super().__init__("GnnCheckCall")
        self.set_const_prim(True)

    def __infer__(self, call: dict[str, Any], *values: dict[str, Any]) -> dict[str, Any]:
        name, binding, keys = call["value"]
        keywords = _comparable([keys, values[len(values) - len(keys) :]])
        if _FIRST_KEYWORDS.setdefault((binding, len(values)), keywords) != keywords:
            raise TypeError(
                f"{name}: MindSpore cannot compile a method that is bound once and then called with different keyword "
                f"arguments. Write tensor.{name}(...) at each call."
            )
        return {"dtype": None, "shape": None, "value": True}


_check_call = _CheckCall()


def for_one_binding(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """`function`, for the compiler to bind to one tensor."""
    binding = len(_BINDINGS)

    def method(*args: Any, **kwargs: Any) -> Any:
        if _check_call((name, binding, tuple(kwargs)), *args[1:], *kwargs.values()):
            return function(*args, **kwargs)
        return None

    _BINDINGS.append(method)
    return method
