"""The parts of a run. Each measures one case and returns a row of the results file."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, replace
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from benchmarks import cases, probe, reference
from benchmarks.cases import ITEM_SIZE, Case
from benchmarks.problem import Problem
from benchmarks.race import Arena, Entry
from benchmarks.worker import Worker

Row = dict[str, Any]


def _row(case: Case, entries: dict[str, Entry]) -> Row:
    return {"name": case.name, **asdict(case), "times": {name: entry.summary() for name, entry in entries.items()}}


def _race(arena: Arena, case: Case, entries: dict[str, Entry], each_peer: bool = False) -> Row:
    problem = Problem(case, arena.source.load(case.graph))
    expected = cache(lambda variant: reference.expected(Problem(variant, problem.graph)))

    def check(entry: Entry, results: list[np.ndarray]) -> str | None:
        return reference.mismatch(results, expected(entry.case), entry.case.dtype, strict=not entry.is_peer)

    arena.race(list(entries.values()), check, problem.checked_lanes, each_peer)
    return {**_row(case, entries), "edges": problem.graph.edges, "bytes": sum(problem.traffic())}


def _by_form(arena: Arena, case: Case, libraries: list[str]) -> dict[str, Entry]:
    return {entry.form: entry for library in libraries for entry in arena.enter(library, case)}


def _grid(arena: Arena, case: Case) -> Row:
    return _race(arena, case, _by_form(arena, case, ["ours", "limit", "stock", "with_torch", "with_jax", "with_scipy"]))


def _threads(arena: Arena, case: Case) -> Row:
    entries = {"1 thread": ("ours", 1), "2 threads": ("ours", 2), "limit": ("limit", 2)}
    return _race(arena, case, {name: arena.enter(lib, case, threads)[0] for name, (lib, threads) in entries.items()})


def _half(arena: Arena, case: Case) -> Row:
    return _race(arena, case, {dtype: arena.enter("ours", replace(case, dtype=dtype))[0] for dtype in ITEM_SIZE})


def _tiny(arena: Arena, case: Case) -> Row:
    return _race(arena, case, _by_form(replace(arena, quick=False), case, ["ours", "stock"]))


def _footprint(arena: Arena, case: Case, timed: bool) -> Row:
    """Measures our first call's memory in a new process, after a small call has paid the one-time costs."""
    problem, worker = Problem(case, arena.source.load(case.graph)), Worker(arena.threads)
    try:
        for sized in (replace(case, graph="even@30000"), case):
            [form] = worker.call(probe.prepare, "ours", sized, arena.source)
            peak = worker.call(probe.peak_growth, sized, form)
        entry = Entry("ours", form, case, worker)
        if timed:
            entry.turns = [worker.call(probe.take_turn, case, form, 2) for _ in range(3)]
    finally:
        worker.close()
    sizes = {"edges": problem.graph.edges, "nodes": problem.graph.nodes, "result_bytes": problem.traffic()[1]}
    return {**_row(case, {form: entry} if timed else {}), **sizes, "peak_bytes": peak}


def _growth(arena: Arena, case: Case) -> Row:
    sizes = [replace(case, graph=f"{case.graph}@{edges}") for edges in cases.GROWTH_EDGES]
    return {**_row(case, {}), "sizes": [_footprint(arena, sized, timed=True) for sized in sizes]}


def _memory(arena: Arena, case: Case) -> Row:
    return _footprint(arena, case, timed=False)


def _edges(arena: Arena, case: Case) -> Row:
    libraries = ["ours", "stock", "with_torch", "with_jax", "with_scipy"]
    return _race(arena, case, _by_form(replace(arena, quick=False), case, libraries), each_peer=True)


def _step(libraries: list[str], arena: Arena, case: Case) -> Row:
    """The models start from the same weights, so each must give the first one's results and gradients."""
    entries, first = _by_form(arena, case, libraries), list[np.ndarray]()

    def check(entry: Entry, results: list[np.ndarray]) -> str | None:
        first[:] = first or results
        return reference.step_mismatch(results, first)

    arena.race(list(entries.values()), check, None, each_peer=True)
    return _row(case, entries)


class Section(NamedTuple):
    cases: list[Case]
    measure: Callable[[Arena, Case], Row]


_MODELS = ["pyg_model", "stock_model", "ours_model"]
# Those about whole steps, and the operators that serve them.
STEP_SECTIONS = {
    "compiled": Section(cases.COMPILED, partial(_step, [*_MODELS, "ours_tuned"])),
    "eager": Section(cases.EAGER, partial(_step, ["pyg_model", "stock_tuned", "ours_model", "ours_tuned"])),
    "block": Section(cases.BLOCK, partial(_step, ["stock_block", "ours_block"])),
    "edges": Section(cases.EDGES, _edges),
}
SECTIONS = {
    "grid": Section(cases.GRID, _grid),
    "threads": Section(cases.THREADS, _threads),
    "half": Section(cases.HALF, _half),
    "tiny": Section([cases.TINY], _tiny),
    "growth": Section(cases.GROWTH, _growth),
    "memory": Section(cases.MEMORY, _memory),
    "training": Section(cases.TRAINING, partial(_step, _MODELS)),
    **STEP_SECTIONS,
}
