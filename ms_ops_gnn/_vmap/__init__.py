"""ms.vmap rules. Each runs its primitive once for the whole batch. An op that has none gets a call for each example.

A rule is the function here that has the op_def's name: `rule(batch_size, run, ...)`. It gets those of the op's
arguments that it names, each tensor as a Mapped, and returns a Mapped for each result. `run` calls the primitive with
new values for the same arguments, but for `caller`. Like gradient rules, and for the same reason, these call the bare
primitives.
"""

from __future__ import annotations

from functools import partial
from typing import Any

from mindspore.ops._vmap.vmap_base import vmap_rules_getters

from .._dispatch._routing import is_native
from .._generated import primitives, tables, vmaps


def _getter(op: str, _: Any, batch: int) -> Any:
    is_on_host = not tables.PY_METHODS[op] and not is_native(op, "vmap")
    return getattr(vmaps, op)(getattr(primitives, f"{op}_on_host" if is_on_host else op), batch)


def register() -> None:
    for op, primitive in tables.PRIMITIVES.items():
        vmap_rules_getters.register(primitive)(partial(_getter, op))
