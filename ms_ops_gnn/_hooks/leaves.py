"""Keeps the gradient of a leaf that reaches `ms.jit` inside a pair or a dict, which MindSpore takes for a constant."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any

from mindspore import Tensor

from .._mindspore import api, pynative_executor
from .learned_graph import jit_runs_eagerly
from .tape import is_differentiated

_CONTAINERS = (tuple, list, dict)


def _items(value: Any) -> Iterator[Any]:
    if isinstance(value, _CONTAINERS):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _items(item)
    else:
        yield value


def _is_leaf(item: Any) -> bool:
    return (
        isinstance(item, Tensor) and is_differentiated(item) and item.is_floating_point() and not item._has_auto_grad()
    )


def _hides_leaf(value: Any) -> bool:
    if not pynative_executor.grad_flag() or not isinstance(value, _CONTAINERS) or hasattr(value, "__ms_mutable__"):
        return False
    return any(map(_is_leaf, _items(value)))


def _hides_leaf_among_constants(value: Any) -> bool:
    """MindSpore would make variables of the numbers too, and refuses None."""
    return _hides_leaf(value) and not all(isinstance(item, Tensor) for item in _items(value))


@functools.cache
def install() -> None:
    stock = api._contains_auto_grad_tensor
    api._contains_auto_grad_tensor = lambda value: stock(value) or _hides_leaf(value)
    jit_runs_eagerly(_hides_leaf_among_constants)
