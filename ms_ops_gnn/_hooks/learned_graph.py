"""Keeps the gradient of the learned values in a Graph, where MindSpore looks only at arguments that are Tensors."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Callable
from typing import Any

from .._mindspore import api


@functools.cache
def jit_runs_eagerly(is_wanted: Callable[[Any], bool]) -> None:
    """For a call with such an argument. A compiled graph would freeze it, and be compiled again at each step."""
    stock = api._JitExecutor.__call__

    def call(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        if any(map(is_wanted, (*args, *kwargs.values()))):
            return api.get_func(self.fn)(*args, **kwargs)
        return stock(self, *args, **kwargs)

    api._JitExecutor.__call__ = call


@functools.cache
def recompute_on_one_tape(is_wanted: Callable[[Any], bool]) -> None:
    """For a call with such an argument. The default form takes gradients for its Tensor arguments alone."""
    module = importlib.import_module("mindspore.common.recompute")
    stock = module._RecomputeCell.__call__

    def call(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        if not any(map(is_wanted, (*args, *kwargs.values()))):
            return stock(self, *args, **kwargs)
        if hasattr(module, "recompute_without_reentrant"):
            return module.recompute(self.net, *args, use_reentrant=False, **kwargs)
        return self.net(*args, **kwargs)  # MindSpore 2.7 has no other form, and keeps the intermediate results

    module._RecomputeCell.__call__ = call
