"""The simplest kinds of case, and their sections. Their functions are pickled, so only a check may be a lambda."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, Union

from benchmarks.figures import OURS, Row, beside_peer, best, speedup
from benchmarks.graphs import GraphSource
from benchmarks.probe import Form
from benchmarks.race import Arena, Contender
from benchmarks.section import Section, Verdict, each

# Makes the inputs, the same in each process. What it generates is `source.shrink` times smaller.
Make = Callable[[GraphSource], Any]
# Takes the inputs, imports its library, and does all that is not to be timed. It may give several forms, by name.
Library = Callable[[Any], Union[Form, dict[str, Form]]]
# Takes the inputs, and the first call's result as its form reads it.
Check = Callable[[Any, Any], bool]


class Versus(NamedTuple):
    """Ours is to be `target` times as fast as the fastest of `peers`. Contender and Arena.race describe the options."""

    name: str
    make: Make
    ours: Library
    peers: dict[str, Library]
    is_right: Check
    target: float | None = None
    graph: str | None = None
    seconds: float = 1.2
    patience: tuple[float, float] = (60, 60)


class Growth(NamedTuple):
    """On the `large` inputs, ours is to take at most `target` times as long as on the `small` for each piece of work.

    `pieces` takes what `is_right` does, and counts them.
    """

    name: str
    small: Make
    large: Make
    ours: Library
    is_right: Check
    pieces: Callable[[Any, Any], int]
    target: float = 1.5
    graph: str | None = None


def _job(name: str, library: Library, make: Make, source: GraphSource) -> dict[str, Callable[[], Form]]:
    forms = library(make(source))
    named = {name: forms} if isinstance(forms, Form) else forms
    return {key: partial(named.__getitem__, key) for key in named}


def _versus(arena: Arena, case: Versus) -> Row:
    inputs = case.make(arena.source)

    def contender(name: str, library: Library) -> Contender:
        job = partial(_job, name, library, case.make, arena.source)
        return Contender(name, job, lambda got: None if case.is_right(inputs, got) else "wrong result")

    contenders = [contender(name, library) for name, library in {OURS: case.ours, **case.peers}.items()]
    return {"target": case.target, "times": arena.race(contenders, case.seconds, patience=case.patience)}


def _growth(arena: Arena, case: Growth) -> Row:
    pieces = {"small": 1, "large": 1}

    def contender(size: str, make: Make) -> Contender:
        def check(result: Any) -> str | None:
            inputs = make(arena.source)
            pieces[size] = int(case.pieces(inputs, result))
            return None if case.is_right(inputs, result) else "wrong result"

        return Contender(OURS, partial(_job, OURS, case.ours, make, arena.source), check, f" {size}")

    times = arena.race([contender("small", case.small), contender("large", case.large)], 1.2)
    return {"target": case.target, "pieces": pieces, "times": times}


def _growth_cells(row: Row) -> Row:
    small, large = (1e9 * best(row, f"{OURS} {size}") / max(count, 1) for size, count in row["pieces"].items())
    return {"small, ns each": small, "large, ns each": large, "ratio": large / small}


def _leads(rows: list[Row]) -> Iterator[Verdict]:
    for row in rows:
        if row["target"] is not None:
            yield from each(f"{row['name']} over the fastest peer", [row], speedup, row["target"])


def _slowdowns(rows: list[Row]) -> Iterator[Verdict]:
    for row in rows:
        target = f"{row['name']}, time for each piece at ten times the size"
        yield from each(target, [row], lambda row: _growth_cells(row)["ratio"], row["target"], at_most=True)


def versus_section(title: str, cases: Sequence[Versus]) -> Section:
    return Section(title, cases, _versus, beside_peer, _leads)


def growth_section(title: str, cases: Sequence[Growth]) -> Section:
    return Section(title, cases, _growth, _growth_cells, _slowdowns)
