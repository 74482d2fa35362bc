"""Adds Tensor methods that compile into graph nodes, as MindSpore's own do.

MindSpore's compiler knows Tensor methods from a table in C++. Any other method runs as Python inside the graph, and
its gradient is silently zero. So the table is extended, which leaves alone all code
but a look-up of one of these names on a Tensor. A method raises if a graph runs it as Python all the same.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import MethodType
from typing import Any

from mindspore import Tensor

from .. import _C
from .._mindspore import parser, standard_method
from .bound_method import for_one_binding

_PREFIX = "_gnn_"
_INTERPRETER = parser.eval_script.__code__


def _is_defined_below(owner: type, name: str) -> bool:
    children: list[type] = owner.__subclasses__()
    return any(name in vars(child) or _is_defined_below(child, name) for child in children)


class _Method:
    """Acts as a plain function on Tensor does, and notices when a program gives its name another meaning."""

    def __init__(self, name: str, function: Callable[..., Any]) -> None:
        self.name, self.function, self._is_set_on_a_tensor = name, function, False

    def __get__(self, tensor: Tensor | None, owner: type | None = None) -> Any:
        if tensor is None:
            return self.function
        if self._is_set_on_a_tensor and self.name in vars(tensor):
            return vars(tensor)[self.name]
        above = sys._getframe(1).f_back
        if above is not None and above.f_code is _INTERPRETER:
            raise RuntimeError(
                f"{self.name}: this method would run as Python inside the graph, and have no gradient. If NumPy made "
                "the tensor there, make it outside. If the program also uses this name for something else, write "
                f"ms_ops_gnn.{self.function.__name__}(tensor, ...)."
            )
        return MethodType(self.function, tensor)

    def __set__(self, tensor: Tensor, value: Any) -> None:
        self._is_set_on_a_tensor = True
        vars(tensor)[self.name] = value

    def __delete__(self, tensor: Tensor) -> None:
        if self.name not in vars(tensor):
            raise AttributeError(self.name)
        del vars(tensor)[self.name]

    def is_shared(self) -> bool:
        """The compiler's table goes by name alone, so it would silently stand in for the program's own attribute."""
        return self._is_set_on_a_tensor or _is_defined_below(Tensor, self.name)


def _look_up(name: str) -> str:
    method = vars(Tensor).get(name)
    return _PREFIX + name if isinstance(method, _Method) and not method.is_shared() else ""


def _bind(attribute: str) -> Callable[..., Any]:
    """The `__getattr__` of `standard_method`, which the compiler asks each time that it binds a method."""
    name = attribute.removeprefix(_PREFIX)
    if name == attribute:
        raise AttributeError(f"module {standard_method.__name__!r} has no attribute {attribute!r}")
    # A table that was filled at import still has a name that the program has taken since.
    if not _look_up(name):
        raise AttributeError(
            f"Tensor.{name} cannot be compiled, because this program gives the name a meaning of its own. For "
            f"ms_ops_gnn's, write ms.ops.{name}(tensor, ...)."
        )
    return for_one_binding(name, vars(Tensor)[name].function)


def install(methods: dict[str, Callable[..., Any]]) -> None:
    for name, function in methods.items():
        setattr(Tensor, name, _Method(name, function))
    standard_method.__getattr__ = _bind
    # Where this fails, each method raises in a graph, as above.
    _C.extend_method_table(filter(_look_up, methods), _look_up)
