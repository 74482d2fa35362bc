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
_JIT, _TUNED = f"{OURS} jit", f"{OURS} tuned"


def _race(names: list[str], arena: Arena, case: cases.Case) -> Row:
    """The models start from the same weights, so each must give the first one's results and gradients."""
    first: list[np.ndarray] = []

    def check(results: list[np.ndarray]) -> str | None:
        first[:] = first or results
        return reference.step_mismatch(results, first)

    def contender(name: str) -> Contender:
        library, suffix, _ = name.partition(" tuned")
        return Contender(
            library, partial(job, _MODULES[library], arena.source, case), check, suffix, tuned=bool(suffix)
        )

    return {"op": case.op, "graph": case.graph, "times": arena.race(map(contender, names), each_peer=True)}


def _cells(ours: str, peers: dict[str, str], row: Row) -> Row:
    cells = {"ours, ms": 1e3 * best(row, ours)}
    cells |= {f"{title}, ms": 1e3 * best(row, fastest_peer(row, name)) for title, name in peers.items()}
    return cells | {f"over {title}": speedup(row, name, ours) for title, name in peers.items()}


def _layer_cells(ours: str, title: str, other: str, row: Row) -> Row:
    cells = _cells(ours, {"PyG": "PyG", "stock": "MindSpore"}, row)
    return cells | {f"over PyG, {title}": speedup(row, "PyG", other), "PyG's best form": fastest_peer(row, "PyG")}


def _block_cells(row: Row) -> Row:
    split = speedup(row, ours=f"{_JIT}, first layer only")
    return _cells(_JIT, {"stock": "MindSpore"}, row) | {"over stock, first layer only": split}


def _with_means(title: str, cells: Callable[[Row], Row], rows: list[Row]) -> Tables:
    lines = [{"layer": cases.LAYERS[row["op"]], "graph": row["graph"], **cells(row)} for row in rows]
    graphs = {row["graph"]: [line for line in lines if line["graph"] == row["graph"]] for row in rows}
    ratios, means = [column for column in lines[0] if column.startswith("over ")], []
    for graph, chosen in (graphs | ({"all": lines} if len(graphs) > 1 else {})).items():
        mean = {column: geometric_mean(line[column] for line in chosen) for column in ratios}
        means.append({"layer": "**geometric mean**", "graph": graph, **mean})
    return {title: lines + means}


def _compiled_targets(rows: list[Row]) -> Iterator[Verdict]:
    return overall("Compiled steps over PyG's best form", rows, 3, 1, lambda row: speedup(row, "PyG", _JIT))


def _eager_targets(rows: list[Row]) -> Iterator[Verdict]:
    return each("Eager steps on Cora over PyG's best form", rows, lambda row: speedup(row, "PyG", _TUNED), 1)


def _block_targets(rows: list[Row]) -> Iterator[Verdict]:
    return each("The edge-MLP block over its stock version", rows, partial(speedup, ours=_JIT), 1.5)


_compiled = partial(_race, ["PyG", "MindSpore", OURS, _TUNED])
_compiled_cells = partial(_layer_cells, _JIT, "with the settings", f"{_JIT} tuned")
_compiled_summary = partial(_with_means, "Compiled steps", _compiled_cells)
COMPILED = Section("Compiled steps", cases.COMPILED, _compiled, _compiled_cells, _compiled_targets, _compiled_summary)

_eager = partial(_race, ["PyG", "MindSpore tuned", OURS, _TUNED])
_eager_cells = partial(_layer_cells, _TUNED, "without the settings", OURS)
_eager_summary = partial(_with_means, "Eager steps", _eager_cells)
EAGER = Section("Eager steps", cases.EAGER, _eager, _eager_cells, _eager_targets, _eager_summary)

BLOCK = Section("An edge-MLP block", cases.BLOCK, partial(_race, ["MindSpore", OURS]), _block_cells, _block_targets)
TRAINING = Section(
    "A step on a graph that is prepared once", cases.TRAINING, partial(_race, list(_MODULES)), every_time
)
