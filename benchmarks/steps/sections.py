"""The sections that time whole steps."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from benchmarks.figures import OURS, Row, best, every_time, fastest_peer, geometric_mean, speedup
from benchmarks.operators import cases, reference
from benchmarks.operators.contenders import job
from benchmarks.race import Arena, Contender
from benchmarks.section import Section, Tables, Verdict, each, overall

_MODULES = {"PyG": "steps.pyg", "MindSpore": "steps.stock", OURS: "steps.ours"}
_JIT = f"{OURS} jit"


def _race(names: list[str], arena: Arena, case: cases.Case) -> Row:
    """The models start from the same weights, so each must give the first one's results and gradients."""
    first: list[np.ndarray] = []

    def check(results: list[np.ndarray]) -> str | None:
        first[:] = first or results
        return reference.step_mismatch(results, first)

    def contender(library: str) -> Contender:
        return Contender(library, partial(job, _MODULES[library], arena.source, case), check)

    return {"op": case.op, "graph": case.graph, "times": arena.race(map(contender, names), each_peer=True)}


def _cells(ours: str, peers: dict[str, str], row: Row) -> Row:
    cells = {"ours, ms": 1e3 * best(row, ours)}
    cells |= {f"{title}, ms": 1e3 * best(row, fastest_peer(row, name)) for title, name in peers.items()}
    return cells | {f"over {title}": speedup(row, name, ours) for title, name in peers.items()}


def _layer_cells(ours: str, peers: dict[str, str], row: Row) -> Row:
    return _cells(ours, peers, row) | {"PyG's best form": fastest_peer(row, "PyG")}


def _block_cells(row: Row) -> Row:
    split = speedup(row, ours=f"{_JIT}, first layer only")
    return _cells(_JIT, {"stock": "MindSpore"}, row) | {"over stock, first layer only": split}


def _with_means(title: str, cells: Callable[[Row], Row], rows: list[Row]) -> Tables:
    lines = [{"layer": cases.LAYERS[row["op"]], "graph": row["graph"], **cells(row)} for row in rows]
    graphs = {row["graph"]: [line for line in lines if line["graph"] == row["graph"]] for row in rows}
    has_features = any(":" in graph for graph in graphs)
    ratios, means = [column for column in lines[0] if column.startswith("over ")], []
    for graph, chosen in (graphs | ({"all": lines} if len(graphs) > 1 and not has_features else {})).items():
        mean = {column: geometric_mean(line[column] for line in chosen) for column in ratios}
        means.append({"layer": "**geometric mean**", "graph": graph, **mean})
    return {title: lines + means}


def _lead(ours: str, row: Row) -> float:
    return speedup(row, "PyG", ours)


def _on(graph: str, rows: list[Row]) -> list[Row]:
    return [row for row in rows if row["graph"] == graph]


def _compiled_targets(rows: list[Row]) -> Iterator[Verdict]:
    yield from overall("Compiled steps over PyG's best form", rows, 3.5, 1, partial(_lead, _JIT))
    basic = [row for row in rows if row["op"] in cases.BASIC_LAYERS]
    yield from overall("Compiled GCN, GraphSAGE and GIN over PyG's best form", basic, 2, 1.5, partial(_lead, _JIT))


def _sparse_targets(rows: list[Row]) -> Iterator[Verdict]:
    for graph in dict.fromkeys(row["graph"] for row in rows):
        yield from overall(f"Compiled on {graph} over PyG's best form", _on(graph, rows), 3, 1.5, partial(_lead, _JIT))


def _eager_targets(rows: list[Row]) -> Iterator[Verdict]:
    target, lead = "Eager steps on Cora over PyG's best form", partial(_lead, OURS)
    yield from each(f"{target}, real features", _on("cora:real", rows), lead, 1)
    mean = geometric_mean(map(lead, _on("cora", rows)))
    yield from each(f"{target}, dense features, geometric mean", rows[:1], lambda _: mean, 0.8)


def _block_targets(rows: list[Row]) -> Iterator[Verdict]:
    return each("The edge-MLP block over its stock version", rows, partial(speedup, ours=_JIT), 1.5)


def _layers(
    title: str, chosen: list[cases.Case], ours: str, peers: dict[str, str], targets: Callable[..., Iterator[Verdict]]
) -> Section:
    cells, race = partial(_layer_cells, ours, peers), partial(_race, [*peers.values(), OURS])
    return Section(title, chosen, race, cells, targets, partial(_with_means, title, cells))


_BOTH = {"PyG": "PyG", "stock": "MindSpore"}
COMPILED = _layers("Compiled steps", cases.COMPILED, _JIT, _BOTH, _compiled_targets)
SPARSE = _layers("Features that are mostly zeros", cases.SPARSE, _JIT, {"PyG": "PyG"}, _sparse_targets)
EAGER = _layers("Eager steps", cases.EAGER, OURS, _BOTH, _eager_targets)
BLOCK = Section("An edge-MLP block", cases.BLOCK, partial(_race, ["MindSpore", OURS]), _block_cells, _block_targets)
TRAINING = Section(
    "A step on a graph that is prepared once", cases.TRAINING, partial(_race, list(_MODULES)), every_time
)
