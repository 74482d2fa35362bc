"""Turns a function's `seed` into the Tensor that a random primitive takes."""

from __future__ import annotations

import hashlib
import operator
import threading
from functools import cache
from typing import Any, Optional, Union

import mindspore as ms
import numpy as np
from mindspore import Tensor, ops
from mindspore.common import seed as op_seeds
from mindspore.common.generator import default_generator
from mindspore.graph.jit_context import jit_context

from ._compiling import is_compiling

Seed = Optional[Union[int, Tensor]]

_NARROW_INTEGERS = (ms.int8, ms.uint8, ms.int16, ms.uint16, ms.uint32)
# ms.set_seed puts every counter of this table back to the number in its key.
_COUNTER = ("ms_ops_gnn", 0)
_lock = threading.Lock()


def _next_seed() -> int:
    """A hash of what ms.set_seed and ms.manual_seed were last given, and of the number of draws since either.

    MindSpore's default generator cannot serve: ms.set_seed does not reach it, and a CPU graph ignores ms.manual_seed.
    """
    state = default_generator._generator
    with _lock:
        # Each ms.manual_seed sets this attribute, and its lasting copy in `attrs`.
        draws = 0 if vars(state).pop("manual_seed", False) else op_seeds._KERNEL_SEED.get(_COUNTER, 0)
        op_seeds._KERNEL_SEED[_COUNTER] = draws + 1
    is_unused = ms.get_seed() is not None and not state.attrs["manual_seed"]
    key = (ms.get_seed(), None if is_unused else int(default_generator._seed.asnumpy()), draws)
    return int.from_bytes(hashlib.blake2b(repr(key).encode(), digest_size=8).digest(), "little", signed=True)


@ops.constexpr
@cache
def _seed_op() -> ops.Custom:
    """Its side effect keeps a graph from merging, dropping or reordering its calls."""
    op = ops.Custom(lambda _: np.array([_next_seed()]), lambda _: (1,), lambda _: ms.int64, func_type="pyfunc")
    return op.add_prim_attr("side_effect_io", True)


@ops.constexpr
def _as_tensor(caller: str, seed: Any) -> Tensor:
    if isinstance(seed, bool) or not hasattr(seed, "__index__"):
        raise TypeError(f"{caller}: seed must be an int, an integer Tensor or None, got {type(seed).__name__}")
    if not -(2**63) <= seed < 2**64:
        raise ValueError(f"{caller}: seed = {seed} is not a 64-bit integer")
    return Tensor(np.array([operator.index(seed) % 2**64], np.uint64).view(np.int64))


def seed_tensor(caller: str, seed: Seed) -> Tensor:
    if isinstance(seed, Tensor):
        return seed.astype(ms.int64) if seed.dtype in _NARROW_INTEGERS else seed
    if seed is not None:
        return _as_tensor(caller, seed) if ops.isconstant(seed) else ops.scalar_to_tensor(seed, ms.int64)
    if is_compiling() or jit_context() is not None:
        return _seed_op()(_as_tensor(caller, 0))
    return _as_tensor(caller, _next_seed())
