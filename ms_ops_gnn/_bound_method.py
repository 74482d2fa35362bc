"""Refuses the one use of a Tensor method that MindSpore's compiler gets wrong.

After `method = x.name`, calls of `method` that differ only in their keyword arguments are all compiled as one of them.
That holds for MindSpore's own methods and for functools.partial too.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from mindspore import Tensor
from mindspore.ops.primitive import PrimitiveWithInfer

# MindSpore caches what it has parsed by the function's address, so none may be freed.
_BINDINGS: list[Callable[..., Any]] = []
# For a binding and a number of arguments, the keyword arguments of the first such call.
_FIRST_CALLS: dict[tuple[int, int], Any] = {}


def _comparable(value: Any) -> Any:
    if isinstance(value, (tuple, list)):
        return [_comparable(item) for item in value]
    return hash(value.asnumpy().tobytes()) if isinstance(value, Tensor) else str(value)


class _CheckKeywords(PrimitiveWithInfer):
    """Gives True while a graph compiles, and leaves no node."""

    def __init__(self) -> None:
        super().__init__("GnnCheckKeywords")
        self.set_const_prim(True)

    def __infer__(self, call: dict[str, Any], *values: dict[str, Any]) -> dict[str, Any]:
        name, binding, count, keys = call["value"]
        keywords = _comparable([keys, [[value[part] for part in ("dtype", "shape", "value")] for value in values]])
        if _FIRST_CALLS.setdefault((binding, count), keywords) != keywords:
            raise TypeError(
                f"{name}: MindSpore cannot compile a method that is bound once and then called with different keyword "
                f"arguments. Write tensor.{name}(...) at each call, or pass the arguments by position."
            )
        return {"dtype": None, "shape": None, "value": True}


_check_keywords = _CheckKeywords()


def for_one_binding(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """`function`, for the compiler to bind to one tensor."""
    binding = len(_BINDINGS)

    def method(*args: Any, **kwargs: Any) -> Any:
        if not kwargs or _check_keywords((name, binding, len(args) + len(kwargs), tuple(kwargs)), *kwargs.values()):
            return function(*args, **kwargs)
        return None

    _BINDINGS.append(method)
    return method
