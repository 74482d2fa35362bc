"""What a module of `cases` declares."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from benchmarks.graphs import GraphSource
from benchmarks.minibatch import cases
from benchmarks.turns import Form

# Makes the inputs, the same in each library's process. What it generates is `source.shrink` times smaller.
Make = Callable[[GraphSource], Any]
# Takes the inputs, and does all that is not to be timed.
Library = Callable[[Any], Form]
# Takes the inputs, and the first call's result as its form reads it.
Check = Callable[[Any, Any], bool]


@dataclass(frozen=True)
class Versus:
    """Ours is to be `target` times as fast as the fastest of `peers`, each named as its process is.

    The case is skipped where `graph` is absent. With `tuned`, ours has MindSpore's settings of docs/layers.md. Rounds
    go on for about `seconds`, and are two at least.
    """

    name: str
    make: Make
    ours: Library
    peers: dict[str, Library]
    is_right: Check
    target: float | None = None
    graph: str | None = None
    tuned: bool = False
    seconds: float = 1.2


@dataclass(frozen=True)
class Growth:
    """On the `large` inputs, ours is to take at most `target` times as long as on the `small` for each piece of work.

    `count` takes what `is_right` does, and gives the number of pieces.
    """

    name: str
    small: Make
    large: Make
    ours: Library
    is_right: Check
    count: Callable[[Any, Any], int]
    target: float | None = None
    graph: str | None = None
    seconds: float = 1.2


@cache
def all_cases() -> dict[str, Versus | Growth]:
    modules = [
        importlib.import_module(f"{cases.__name__}.{found.name}") for found in pkgutil.iter_modules(cases.__path__)
    ]
    listed = [case for module in modules for case in module.CASES]
    by_name = {case.name: case for case in listed}
    if len(by_name) < len(listed):
        raise ValueError(f"Two cases have one name: {sorted(case.name for case in listed)}")
    return by_name
