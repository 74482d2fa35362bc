"""What runs inside a worker: building a library's forms of a case, and measuring them."""

from __future__ import annotations

import ctypes
import gc
import importlib
import re
import time
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.cases import Case
from benchmarks.graphs import Graph, GraphSource
from benchmarks.libraries import Forms, Run
from benchmarks.problem import Problem

_TURN_SECONDS = 0.008
_prepared: dict[Case, tuple[Any, Problem, Forms]] = {}
_runs: dict[tuple[Case, str], Run] = {}


@lru_cache(maxsize=8)
def _graph(source: GraphSource, name: str) -> Graph:
    return source.load(name)


def _library(name: str) -> Any:
    return importlib.import_module(f"benchmarks.libraries.{name}")


def describe(library: str) -> dict[str, str]:
    return _library(library).describe()


def prepare(library: str, case: Case, source: GraphSource) -> list[str]:
    """Makes the inputs, and returns the names of the library's forms of the case."""
    module, problem = _library(library), Problem(case, _graph(source, case.graph))
    _prepared[case] = module, problem, module.forms(problem)
    return list(_prepared[case][2])


def first_call(case: Case, form: str, lanes: list[int] | None) -> tuple[float, list[np.ndarray]]:
    """Builds a form and calls it once. Returns the time, and the given lanes of the results."""
    module, _, forms = _prepared[case]
    run = _runs[case, form] = forms[form]()
    start = time.perf_counter()
    results = run()
    seconds = time.perf_counter() - start
    return seconds, [module.to_numpy(result, lanes) for result in results]


def take_turn(case: Case, form: str, at_least: int) -> list[float]:
    """Times calls, one after another, for a few milliseconds."""
    run, times = _runs[case, form], list[float]()
    end = time.perf_counter() + _TURN_SECONDS
    while len(times) < at_least or time.perf_counter() < end:
        start = time.perf_counter()
        results = run()
        times.append(time.perf_counter() - start)
        del results
    return times


def _resident_bytes(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def peak_growth(case: Case, form: str) -> int:
    """The bytes by which the first call raises peak resident memory. Pools keep pages, so it needs a new process."""
    run = _runs[case, form] = _prepared[case][2][form]()
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before = _resident_bytes("VmRSS")
    run()
    return _resident_bytes("VmHWM") - before


def release() -> None:
    _prepared.clear()
    _runs.clear()
    gc.collect(1)
