"""A library's module and a case, as a contender."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from importlib import import_module
from typing import Any

import numpy as np

from benchmarks.figures import LIMIT, OURS
from benchmarks.graphs import GraphSource
from benchmarks.operators import reference
from benchmarks.operators.cases import Case
from benchmarks.operators.libraries import Run, select_lanes
from benchmarks.operators.problem import Problem
from benchmarks.probe import Form
from benchmarks.race import Arena, Contender

MODULES = {OURS: "ours", LIMIT: "limit", "MindSpore": "stock", "torch": "with_torch", "JAX": "with_jax"}
MODULES["SciPy"] = "with_scipy"
_load = lru_cache(maxsize=8)(GraphSource.load)


def problem_of(source: GraphSource, case: Case) -> Problem:
    return Problem(case, _load(source, case.graph))


def job(module: str, source: GraphSource, case: Case) -> dict[str, Callable[[], Form]]:
    library, problem = import_module(f"benchmarks.{module}"), problem_of(source, case)
    to_numpy = getattr(library, "to_numpy", select_lanes)

    def form(build: Callable[[], Run]) -> Form:
        return Form(build(), lambda results: [to_numpy(result, problem.checked_lanes) for result in results])

    return {name: partial(form, build) for name, build in library.forms(problem).items()}


@lru_cache(maxsize=1)
def _expected(source: GraphSource, case: Case) -> list[np.ndarray]:
    return reference.expected(problem_of(source, case))


def contender(arena: Arena, case: Case, library: str, **options: Any) -> Contender:
    def check(results: list[np.ndarray]) -> str | None:
        if library == LIMIT:
            return None
        return reference.mismatch(results, _expected(arena.source, case), case.dtype, strict=library == OURS)

    module = f"operators.libraries.{MODULES[library]}"
    return Contender(library, partial(job, module, arena.source, case), check, **options)
