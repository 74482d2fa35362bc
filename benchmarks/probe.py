"""What runs inside a worker: building a library's forms of a job, and measuring them.

A job arrives with every call, pickled, so that a worker that has crashed or been stopped builds it again.
"""

from __future__ import annotations

import ctypes
import gc
import pickle
import re
import signal
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

_TURN_SECONDS = 0.008


class Form(NamedTuple):
    """One way of doing a job. Only `run` is timed; `read` makes its result into what the check takes."""

    run: Callable[[], Any]
    read: Callable[[Any], Any] = np.asarray


# Makes the inputs, and gives a library's forms by name, each as the function that builds it.
Job = Callable[[], dict[str, Callable[[], Form]]]


@cache
def _builders(job: bytes) -> dict[str, Callable[[], Form]]:
    return pickle.loads(job)()


@cache
def _form(job: bytes, name: str) -> Form:
    return _builders(job)[name]()


def names(job: bytes) -> list[str]:
    return list(_builders(job))


def first_call(job: bytes, name: str, limit: float) -> tuple[float, Any]:
    """The time and the result. Past `limit` seconds, unless that is 0, the alarm ends the process."""
    run, read = _form(job, name)
    signal.setitimer(signal.ITIMER_REAL, limit)
    try:
        start = time.perf_counter()
        result = run()
        seconds = time.perf_counter() - start
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    return seconds, read(result)


def take_turn(job: bytes, name: str, at_least: int) -> list[float]:
    """Times calls, one after another, for a few milliseconds."""
    run, times = _form(job, name).run, list[float]()
    end = time.perf_counter() + _TURN_SECONDS
    while len(times) < at_least or time.perf_counter() < end:
        start = time.perf_counter()
        result = run()
        times.append(time.perf_counter() - start)
        del result
    return times


def _resident_bytes(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def watch_peak() -> Callable[[], int]:
    """Its result tells the bytes by which peak resident memory has since risen."""
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before = _resident_bytes("VmRSS")
    return lambda: _resident_bytes("VmHWM") - before


def peak_growth(job: bytes, name: str) -> int:
    """The bytes by which the first call raises peak resident memory. Pools keep pages, so it needs a new process."""
    run, growth = _form(job, name).run, watch_peak()
    run()
    return growth()


def release() -> None:
    _builders.cache_clear()
    _form.cache_clear()
    gc.collect(1)
