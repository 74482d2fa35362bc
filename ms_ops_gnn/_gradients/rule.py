"""How a gradient rule is declared, and how the eager tape calls it."""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Optional

from mindspore import Tensor

from .._generated.tables import ARGUMENTS

Needs = tuple[bool, ...]
Grads = tuple[Optional[Tensor], ...]
Prepared = tuple[tuple[Any, ...], tuple[str, ...]]
Prepare = Callable[[Any], Prepared]


@dataclass(frozen=True)
class _Shaped:
    """Stands in for a tensor that the tape did not keep."""

    shape: tuple[int, ...]


def _restored(kept: Any) -> Any:
    return _Shaped(kept) if isinstance(kept, tuple) else kept


class Rule:
    """`function(needs, *arguments, out, dout)` returns a gradient, or None, for each tensor argument.

    `needs` says which of them are wanted. `out` and `dout` are tuples when the op has several results.

    `prepare(arguments)` runs before an eager call that is being recorded, and gets them as a named tuple. It returns
    the arguments to run with, and the names of the arguments and results of which the rule reads at most the shape, so
    that the tape can let them go.
    """

    def __init__(self, op: str, function: Callable[..., Grads], prepare: Prepare) -> None:
        self.function, self._prepare = function, prepare
        self._named: Any = namedtuple(op, ARGUMENTS[op])  # type: ignore[misc]
        self._is_tensor = [dtype == "tensor" for dtype in ARGUMENTS[op].values()]

    def prepare(self, arguments: tuple[Any, ...]) -> Prepared:
        """The binding converts the arguments again unless it gets the same object back."""
        named = self._named._make(arguments)
        prepared, names = self._prepare(named)
        return arguments if prepared is named else prepared, names

    def backward(self, needs: list[bool], arguments: list[Any], outputs: list[Any], grads: list[Any]) -> Grads:
        arguments = [_restored(kept) if is_tensor else kept for kept, is_tensor in zip(arguments, self._is_tensor)]
        if len(outputs) == 1:
            return self.function(tuple(needs), *arguments, _restored(outputs[0]), grads[0])
        return self.function(tuple(needs), *arguments, tuple(map(_restored, outputs)), tuple(grads))


RULES: dict[str, Rule] = {}


def unread(*names: str) -> Prepare:
    """The `prepare` of a rule that never reads these values."""
    return lambda arguments: (arguments, names)


def gradient(op: str, prepare: Prepare) -> Callable[[Callable[..., Grads]], Callable[..., Grads]]:
    """Declares the decorated function the rule of `op`, an op_def name."""

    def declare(function: Callable[..., Grads]) -> Callable[..., Grads]:
        RULES[op] = Rule(op, function, prepare)
        return function

    return declare
