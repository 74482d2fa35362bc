"""Turns a function's `seed` into the Tensor that a random primitive takes."""

from __future__ import annotations

import hashlib
import importlib
import itertools
import operator
import os
from functools import cache
from typing import Any, Optional, Union

import mindspore as ms
import numpy as np
from mindspore import Tensor, ops
from mindspore.common.generator import default_generator

from ._compiling import is_compiling
from ._mindspore import jit_context, pynative_executor

Seed = Optional[Union[int, Tensor]]

_NARROW_INTEGERS = (ms.int8, ms.uint8, ms.int16, ms.uint16, ms.uint32)


class _Draws:
    """Seeds that are a hash of what ms.set_seed and ms.manual_seed were last given, and of a count since either.

    MindSpore's default generator cannot serve: ms.set_seed does not reach it, and a CPU graph ignores ms.manual_seed.
    So the first draw puts a listener behind each of the two.
    """

    def __init__(self) -> None:
        self.is_in_a_graph = False
        self._restart_after(importlib.import_module("mindspore.common.seed"), "_reset_op_seed")
        self._restart_after(default_generator, "manual_seed")
        self._restart()

    def _restart_after(self, owner: Any, name: str) -> None:
        original = getattr(owner, name)

        def listener(*args: Any, **kwargs: Any) -> Any:
            self.wait()
            result = original(*args, **kwargs)
            self._restart()
            return result

        setattr(owner, name, listener)

    def _restart(self) -> None:
        is_manual = default_generator._generator.attrs["manual_seed"]
        self._manual_seed, self._count = ms.initial_seed() if is_manual else None, itertools.count()

    def wait(self) -> None:
        """A compiled call can return before its graph has drawn."""
        if self.is_in_a_graph:
            pynative_executor.sync()

    def next(self) -> int:
        """A running graph calls this, so it must not read a Tensor, which waits for that graph."""
        seeds = (ms.get_seed(), self._manual_seed)
        key = os.urandom(8) if seeds == (None, None) else (seeds, next(self._count))
        return int.from_bytes(hashlib.blake2b(repr(key).encode(), digest_size=8).digest(), "little", signed=True)


_draws = cache(_Draws)


@ops.constexpr
@cache
def _seed_op() -> ops.Custom:
    """Its side effect keeps a graph from merging, dropping or reordering its calls."""
    draws = _draws()
    draws.is_in_a_graph = True
    op = ops.Custom(lambda _: np.array([draws.next()]), lambda _: (1,), lambda _: ms.int64, func_type="pyfunc")
    return op.add_prim_attr("side_effect_io", True)


@ops.constexpr
def _as_tensor(caller: str, seed: Any) -> Tensor:
    if isinstance(seed, bool) or not hasattr(seed, "__index__"):
        raise TypeError(f"{caller}: seed must be an int, an integer Tensor or None, got {type(seed).__name__}")
    if not -(2**63) <= seed < 2**64:
        raise ValueError(f"{caller}: seed = {seed} is not a 64-bit integer")
    return Tensor(np.array([operator.index(seed) % 2**64], np.uint64).view(np.int64))


def _fresh_seed(caller: str) -> Tensor:
    if jit_context() is not None:
        raise ValueError(
            f"{caller}: a trace would repeat one draw for ever. Pass a seed Tensor as an argument of the traced "
            'function, or use capture_mode="ast"'
        )
    _draws().wait()
    return _as_tensor(caller, _draws().next())


def seed_tensor(caller: str, seed: Seed) -> Tensor:
    if isinstance(seed, Tensor):
        return seed.astype(ms.int64) if seed.dtype in _NARROW_INTEGERS else seed
    if seed is not None:
        return _as_tensor(caller, seed) if ops.isconstant(seed) else ops.scalar_to_tensor(seed, ms.int64)
    return _seed_op()(_as_tensor(caller, 0)) if is_compiling() else _fresh_seed(caller)
