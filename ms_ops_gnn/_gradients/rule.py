"""How a gradient rule is declared, and how the eager tape calls it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Optional

from mindspore import Tensor

Needs = tuple[bool, ...]
Grads = tuple[Optional[Tensor], ...]
Prepared = tuple[tuple[Any, ...], tuple[str, ...]]


@dataclass(frozen=True)
class _Shaped:
    """Stands in for a tensor that the tape did not keep."""

    shape: tuple[int, ...]


@dataclass(frozen=True)
class Rule:
    """`function(needs, *arguments, out, dout)` returns a gradient, or None, for each tensor argument.

    `needs` says which of them are wanted. `out` and `dout` are tuples when the op has several outputs.

    `prepare(arguments)` runs before an eager call that is being recorded. It returns the arguments to run with, and
    the names of the arguments and outputs of which the rule reads at most the shape, so that the tape can let them go.
    """

    function: Callable[..., Grads]
    prepare: Callable[[tuple[Any, ...]], Prepared]

    def backward(self, needs: list[bool], arguments: list[Any], outputs: list[Any], grad: Tensor) -> Grads:
        arguments, outputs = (
            [_Shaped(v) if isinstance(v, tuple) else v for v in kept] for kept in (arguments, outputs)
        )
        if len(outputs) == 1:
            return self.function(tuple(needs), *arguments, outputs[0], grad)
        return self.function(tuple(needs), *arguments, tuple(outputs), (grad,))


RULES: dict[str, Rule] = {}


def unread(*names: str) -> Callable[[tuple[Any, ...]], Prepared]:
    """The `prepare` of a rule that never reads these values."""
    return lambda arguments: (arguments, names)


def gradient(
    op: str, prepare: Callable[[tuple[Any, ...]], Prepared]
) -> Callable[[Callable[..., Grads]], Callable[..., Grads]]:
    """Declares the decorated function the rule of `op`, an op_def name."""

    def declare(function: Callable[..., Grads]) -> Callable[..., Grads]:
        RULES[op] = Rule(function, prepare)
        return function

    return declare
