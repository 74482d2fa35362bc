"""Makes an eager recomputation repeat our random draws. By itself it rewinds only MindSpore's default generator."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import Any


def install(mark: Callable[[], Any], rewind: Callable[[Any], None]) -> None:
    recompute: Any = importlib.import_module("mindspore.common.recompute")
    get_state, set_state = recompute.get_rng_state, recompute.set_rng_state

    def set_both(states: tuple[Any, Any]) -> None:
        set_state(states[0])
        rewind(states[1])

    recompute.get_rng_state, recompute.set_rng_state = lambda: (get_state(), mark()), set_both
