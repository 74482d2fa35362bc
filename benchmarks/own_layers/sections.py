"""A user's GCN beside GCNConv, and eight layers on MessagePassing beside PyG's own."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from importlib import import_module

import numpy as np

from benchmarks import probe
from benchmarks.figures import OURS, Row, beside_peer, best, geometric_mean, speedup
from benchmarks.graphs import GraphSource
from benchmarks.operators import reference
from benchmarks.operators.cases import Case
from benchmarks.operators.contenders import job, problem_of
from benchmarks.own_layers.models import LAYERS, inputs
from benchmarks.race import Arena, Contender
from benchmarks.section import Section, Tables, Verdict, each
from benchmarks.steps.models import edge_index
from benchmarks.worker import Worker

_OWN, _BUILT_IN = f"{OURS} own", f"{OURS} GCNConv"
_GCN = [Case(op, "github", 64, backward=True, step="compiled") for op in ("gcn", "gcn_on_graph")]
# PyG's SplineConv has nine rows for each edge, and would take most of the section's time on a larger graph.
_EIGHT = [Case(name, "cora" if name == "SplineConv" else "pubmed", 64, backward=True) for name in LAYERS]


def _like_the_first() -> Callable[[list[np.ndarray]], str | None]:
    first: list[np.ndarray] = []

    def check(results: list[np.ndarray]) -> str | None:
        first[:] = first or results
        return reference.step_mismatch(results, first)

    return check


def _peak_share(arena: Arena, case: Case) -> float:
    """What the first step adds to a new process's peak memory, over one [edges, features] tensor."""
    large = replace(case, graph="dense", width=192)
    with Worker(arena.threads) as worker:
        for sized in (replace(large, graph="even@30000"), large):
            pickled = pickle.dumps(partial(job, "own_layers.gcn", arena.source, sized))
            peak = worker.call(probe.peak_growth, pickled, _OWN)
    return peak / (4 * problem_of(arena.source, large).graph.edges * large.width)


def _gcn(arena: Arena, case: Case) -> Row:
    times = arena.race([Contender(OURS, partial(job, "own_layers.gcn", arena.source, case), _like_the_first())])
    return {"op": case.op, "times": times} | ({"peak": _peak_share(arena, case)} if case.op == "gcn" else {})


def _ratio(row: Row) -> float:
    return best(row, _OWN) / best(row, _BUILT_IN)


def _gcn_cells(row: Row) -> Row:
    times = {"own, ms": 1e3 * best(row, _OWN), "GCNConv, ms": 1e3 * best(row, _BUILT_IN), "ratio": _ratio(row)}
    return times | {"peak memory, % of [edges, features]": 100 * row.get("peak", np.nan)}


def _gcn_targets(rows: list[Row]) -> Iterator[Verdict]:
    yield from each("A user's GCN, time over GCNConv's", rows, _ratio, 1.2, at_most=True)
    target = "A user's GCN, a step's peak memory over one [edges, features] buffer"
    yield from each(target, rows, lambda row: row.get("peak", np.nan), 0.5, at_most=True)


def _job(library: str, source: GraphSource, case: Case) -> dict[str, Callable[[], probe.Form]]:
    module = import_module(f"benchmarks.own_layers.{'ours' if library == OURS else 'pyg'}")
    problem = problem_of(source, case)
    given = inputs(case.op, case.width, edge_index(problem), problem.graph.nodes)
    forms = {OURS: module.form(case.op, given)} if library == OURS else module.forms(case.op, given)
    return {name: partial(forms.__getitem__, name) for name in forms}


def _layer(arena: Arena, case: Case) -> Row:
    check = _like_the_first()
    contenders = [Contender(library, partial(_job, library, arena.source, case), check) for library in ("PyG", OURS)]
    return {"op": case.op, "graph": case.graph, "times": arena.race(contenders, 1.2, each_peer=True)}


def _with_mean(rows: list[Row]) -> Tables:
    lines = [{"layer": row["op"], "graph": row["graph"], **beside_peer(row)} for row in rows]
    return {EIGHT.title: [*lines, {"layer": "**geometric mean**", "over peer": geometric_mean(map(speedup, rows))}]}


def _layer_targets(rows: list[Row]) -> Iterator[Verdict]:
    mean = geometric_mean(map(speedup, rows))
    return each("Layers on MessagePassing over PyG's, geometric mean", rows[:1], lambda _: mean, 1.5)


GCN = Section("A GCN of your own", _GCN, _gcn, _gcn_cells, _gcn_targets)
EIGHT = Section("Layers of your own", _EIGHT, _layer, beside_peer, _layer_targets, _with_mean)
