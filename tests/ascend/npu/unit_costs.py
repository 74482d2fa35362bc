"""Measures three prices of ../cost/prices.py that no published figure fixes, each with an operator that it dominates.

../glue/test_cost.py checks on the model that the probes do what is said here.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import Any

import mindspore as ms
import numpy as np
from cost import prices
from mindspore import mint

import ms_ops_gnn as gnn

Call = Callable[[], Any]
STEPS = 16


def walks(nodes: int, is_random: bool) -> Call:
    """Takes about `nodes` steps. One to a random node misses twice, on indptr and on indices. One that stays hits."""
    numbers = np.arange(nodes + 1, dtype=np.int32)
    after = np.random.default_rng(0).permutation(nodes).astype(np.int32) if is_random else numbers[:-1]
    indptr, indices, start = map(ms.Tensor, (numbers, after, numbers[: nodes // STEPS]))
    return lambda: gnn.random_walk(indptr, indices, start, STEPS, seed=0)


def copies(rows: int) -> Call:
    """A copy for each row. Rows of 126 bytes are not whole words, so the 950 does not give them to its threads."""
    table, index = ms.Tensor(np.ones((rows, 63), np.float16)), ms.Tensor(np.random.default_rng(0).permutation(rows))
    return lambda: gnn.gather_rows(table, index)


def atomic_stores(rows: int) -> Call:
    """No two rows have one target, so each takes an atomic store of 128 bytes."""
    source, index = ms.Tensor(np.ones((rows, 32), np.float32)), ms.Tensor(np.random.default_rng(0).permutation(rows))
    total = mint.zeros_like(source)
    return lambda: mint.index_add(total, 0, index, source)


def _chip() -> tuple[prices.Chip, int]:
    library, cores, vector_cores = ctypes.CDLL("libascendcl.so"), ctypes.c_int64(), 201
    library.aclrtGetSocName.restype = ctypes.c_char_p
    library.aclrtGetDeviceInfo(ms.get_context("device_id"), vector_cores, ctypes.byref(cores))
    return prices.CHIPS[b"950" in library.aclrtGetSocName()], cores.value


def print_table(seconds: Callable[[Call], float], count: int) -> None:
    chip, cores = _chip()
    copy = chip.copy + 128 / prices.COPY_BYTES
    rows = {
        "a miss of the scalar cache": (
            (seconds(walks(count, True)) - seconds(walks(count, False))) / 2,
            prices.SCALAR["misses"],
        ),
        "a copy from a random address, with its index": (
            seconds(copies(count)),
            max(copy, prices.SCALAR["copies_in"] + prices.SCALAR["ub_reads"]),
        ),
        "an atomic store, with its index": (
            seconds(atomic_stores(count)),
            max(copy, prices.SCALAR["copies_out"] + 2 * prices.SCALAR["ub_reads"]),
        ),
    }
    print(f"| cycles of one of {cores} cores, at {chip.hertz / 1e9} GHz | measured | modelled |\n|---|---|---|")
    for name, (time, modelled) in rows.items():
        print(f"| {name} | {time * chip.hertz * cores / count:.0f} | {modelled:.0f} |", flush=True)
