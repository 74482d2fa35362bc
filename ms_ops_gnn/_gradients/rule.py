"""How a gradient rule is declared, and how the eager tape calls it."""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Optional, Union

from mindspore import Tensor

from .._enums import MAX, MIN
from .._generated.tables import ARGUMENTS

Needs = tuple[bool, ...]
Grads = tuple[Optional[Tensor], ...]
Unread = Union[tuple[str, ...], Callable[[Any], tuple[str, ...]]]


@dataclass(frozen=True)
class _Shaped:
    """Stands in for a tensor that the tape did not keep."""

    shape: tuple[int, ...]


def _restored(kept: Any) -> Any:
    return _Shaped(kept) if isinstance(kept, tuple) else kept


class Rule:
    """`function(needs, *arguments, out, dout)` returns a gradient, or None, for each tensor argument.

    `needs` says which of them are wanted. `out` and `dout` are tuples when the op has several results.

    `unread` names the arguments and results of which the rule reads at most the shape, so that the eager tape can let
    them go. It may be a function of the call's arguments, as a named tuple.

    The rule of an op that has `with_arg` always finds the winners of a min or a max in `out`.
    """

    def __init__(self, op: str, function: Callable[..., Grads], unread: Unread) -> None:
        self.function, self._unread, self._has_arg = function, unread, "with_arg" in ARGUMENTS[op]
        self._named: Any = namedtuple(op, ARGUMENTS[op])  # type: ignore[misc]
        self._is_tensor = [dtype == "tensor" for dtype in ARGUMENTS[op].values()]

    def prepare(self, arguments: tuple[Any, ...]) -> tuple[tuple[Any, ...], tuple[str, ...]]:
        """What a recorded eager call is to run with, which the binding converts again unless it is the same object."""
        named = self._named._make(arguments)
        if self._has_arg and named.reduce in (MIN, MAX):
            arguments = named._replace(with_arg=True)
        return arguments, self._unread(named) if callable(self._unread) else self._unread

    def backward(self, needs: list[bool], arguments: list[Any], outputs: list[Any], grads: list[Any]) -> Grads:
        arguments = [_restored(kept) if is_tensor else kept for kept, is_tensor in zip(arguments, self._is_tensor)]
        if len(outputs) == 1:
            return self.function(tuple(needs), *arguments, _restored(outputs[0]), grads[0])
        return self.function(tuple(needs), *arguments, tuple(map(_restored, outputs)), tuple(grads))


RULES: dict[str, Rule] = {}


def gradient(op: str, unread: Unread) -> Callable[[Callable[..., Grads]], Callable[..., Grads]]:
    """Declares the decorated function the rule of `op`, an op_def name."""

    def declare(function: Callable[..., Grads]) -> Callable[..., Grads]:
        RULES[op] = Rule(op, function, unread)
        return function

    return declare
