"""Turns a function's `seed` into the Tensor that a random primitive takes."""

from __future__ import annotations

import hashlib
import itertools
import multiprocessing
import operator
import os
import sys
import threading
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, Optional, Union

import mindspore as ms
import numpy as np
from mindspore import Tensor, ops
from mindspore.common.generator import default_generator
from mindspore.ops.operations._pyfunc_registry import add_pyfunc

from .._hooks import reseeding
from .._mindspore import jit_context, pynative_executor
from .._tensors._compiling import is_compiling

Seed = Optional[Union[int, Tensor]]

# MindSpore names a graph's Python function by its address, which a graph from the compile cache would not find.
_DRAWING_ID = int.from_bytes(b"gnn-rng", "big")
_INT32_MAX = 2**31 - 1
_NARROW_INTEGERS = (ms.int8, ms.uint8, ms.int16, ms.uint16, ms.uint32)


def _worker() -> str:
    thread = threading.current_thread().name
    return thread if thread.startswith("GeneratorWorker") else ""


class _Draws:
    """Seeds that are a hash of what ms.set_seed and ms.manual_seed were last given, and of a count since either.

    MindSpore's default generator cannot serve: ms.set_seed does not reach it, and a CPU graph ignores ms.manual_seed.
    Each forked process and each worker of a dataset has a count of its own.
    """

    def __init__(self) -> None:
        self.is_in_a_graph, self.restarts = False, 0
        self._manual_seed: int | None = None
        self._restart()
        process: Any = multiprocessing.current_process()
        if type(process).__module__.startswith("mindspore."):  # A worker that no fork has numbered.
            self._lineage: tuple[int, ...] = process._identity
        reseeding.install(self._reseed)

    def _restart(self) -> None:
        self._lineage = ()
        self._counts: dict[str, Iterator[int]] = defaultdict(itertools.count)
        self._forks, self._is_settled, self._entropy = 0, False, os.urandom(8)

    def _reseed(self, original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        self.wait()
        result = original(*args, **kwargs)
        self.restarts += 1
        self._restart()
        self.settle()
        return result

    def settle(self) -> _Draws:
        """Reads a Tensor, which neither a running graph nor a thread that is forking may do."""
        if not self._is_settled:
            self._manual_seed = ms.initial_seed() if default_generator._generator.attrs["manual_seed"] else None
            self._is_settled = True
        return self

    def before_fork(self) -> None:
        self._forks += 1

    def after_fork(self) -> None:
        self._lineage, self._forks, self.is_in_a_graph = (*self._lineage, self._forks), 0, False
        self._counts.clear()

    def wait(self) -> None:
        """A compiled call can return before its graph has drawn."""
        if self.is_in_a_graph:
            pynative_executor.sync()

    def position(self) -> int:
        """How many seeds this thread's functions and layers have drawn."""
        self.wait()
        count = next(self._counts[_worker()])
        self._counts[_worker()] = itertools.count(count)
        return count

    def move_to(self, count: int) -> None:
        self.wait()
        self._counts[_worker()] = itertools.count(count)

    def next(self, stream: str = "") -> int:
        seeds, stream = (ms.get_seed(), self._manual_seed), stream + _worker()
        source = seeds if seeds != (None, None) else (self._entropy, os.getpid())
        key = (source, next(self._counts[stream]), *self._lineage, *stream)
        return int.from_bytes(hashlib.blake2b(repr(key).encode(), digest_size=8).digest(), "little", signed=True)


_draws = cache(_Draws)
os.register_at_fork(before=lambda: _draws().before_fork(), after_in_child=lambda: _draws().after_fork())


def draws() -> _Draws:
    return _draws().settle()


def mark() -> int:
    """What `rewind` takes to repeat the draws from here on. It installs no hook in a program that has drawn nothing."""
    return _draws().position() if _draws.cache_info().currsize else 0


def rewind(count: int) -> None:
    if _draws.cache_info().currsize:
        _draws().move_to(count)


def _draw_in_a_graph(_: Any) -> np.ndarray:
    _draws().is_in_a_graph = True
    return np.array([_draws().next()])


add_pyfunc(_DRAWING_ID, _draw_in_a_graph)


@cache
def _drawing_op() -> ops.Custom:
    """Its side effect keeps a graph from merging, dropping or reordering its calls. A recomputation keeps them."""
    op = ops.Custom(_draw_in_a_graph, lambda _: (1,), lambda _: ms.int64, func_type="pyfunc")
    for name, value in ("side_effect_io", True), ("recompute", False), ("fn_id", _DRAWING_ID):
        op.add_prim_attr(name, value)
    return op


def _is_exporting() -> bool:
    # The compiler may ask from a thread of its own, and does not say what it compiles for.
    frames = (frame for top in sys._current_frames().values() for frame, _ in traceback.walk_stack(top))
    return any(
        f.f_code.co_name == "export" and f.f_globals.get("__name__", "").startswith("mindspore.") for f in frames
    )


@ops.constexpr(reuse_result=False)
def _seed_op(caller: str) -> ops.Custom:
    if _is_exporting():
        raise ValueError(
            f"{caller}: an exported model cannot ask Python for a seed. Pass seed=, as a Tensor input of the model "
            "for new draws in each call, or as an int for the same"
        )
    draws().is_in_a_graph = True
    return _drawing_op()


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
    draws().wait()
    return _as_tensor(caller, draws().next())


def seed_tensor(caller: str, seed: Seed) -> Tensor:
    if isinstance(seed, Tensor):
        return seed.astype(ms.int64) if seed.dtype in _NARROW_INTEGERS else seed
    if seed is not None:
        return _as_tensor(caller, seed) if ops.isconstant(seed) else ops.scalar_to_tensor(seed, ms.int64)
    return _seed_op(caller)(_as_tensor(caller, 0)) if is_compiling() else _fresh_seed(caller)


@ops.constexpr(reuse_result=False)
def _stock_draw() -> ops.UniformInt | None:
    """A seeded one repeats in each of its calls. A trace comes here for every call, but an export does not."""
    if jit_context() is not None:
        return ops.UniformInt(1, 1 + draws().next() % _INT32_MAX)
    return ops.UniformInt() if _is_exporting() else None


def seed_in_any_mode(caller: str) -> Tensor:
    """For a layer on CPU, which has no `seed` argument. Where Python cannot be asked, a stock op draws it."""
    draw = _stock_draw() if is_compiling() or jit_context() is not None else None
    if draw is None:
        return seed_tensor(caller, None)
    return draw((1,), Tensor(0, ms.int32), Tensor(_INT32_MAX, ms.int32))
