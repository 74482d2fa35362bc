"""How a vmap rule is declared, and how MindSpore calls it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Optional

from mindspore.ops._vmap.vmap_base import vmap_bind_all_none

# A value and its batch axis, which is None when all examples share the value.
Mapped = tuple[Any, Optional[int]]
Rule = Callable[..., Any]

RULES: dict[str, Rule] = {}


def batching(op: str) -> Callable[[Rule], Rule]:
    """Declares the decorated function the rule of `op`, an op_def name.

    `rule(batch_size, *arguments)` gets each argument as a Mapped, at least one of them batched, and returns a Mapped
    for each output.
    """

    def declare(rule: Rule) -> Rule:
        RULES[op] = rule
        return rule

    return declare


def make_getter(primitive: Any, rule: Rule) -> Callable[[Any, int], Rule]:
    def getter(_: Any, batch: int) -> Rule:
        def call(*arguments: Mapped) -> Any:
            is_batched = False
            for argument in arguments:
                is_batched = is_batched or argument[1] is not None
            if is_batched:
                return rule(batch, *arguments)
            return vmap_bind_all_none(primitive(*[argument[0] for argument in arguments]))

        return call

    return getter
