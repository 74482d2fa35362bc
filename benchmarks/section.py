"""A part of a run: its cases, how one is measured, and what is printed of them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from benchmarks.figures import Row, geometric_mean, speedup
from benchmarks.race import Arena

# Rows of cells, by title.
Tables = dict[str, list[Row]]


class Verdict(NamedTuple):
    target: str
    measured: str
    met: bool


class Section(NamedTuple):
    """A case has a `name`, and a `graph` that it needs or None. `measure` gives its row, and `cells` its table's line.

    `summary` gives the tables that stand for the section, where those are not one line for each case.
    """

    title: str
    cases: Sequence[Any]
    measure: Callable[[Arena, Any], Row]
    cells: Callable[[Row], Row]
    targets: Callable[[list[Row]], Iterable[Verdict]] = lambda rows: ()
    summary: Callable[[list[Row]], Tables] | None = None


def each(
    target: str, rows: list[Row], figure: Callable[[Row], float], bound: float, at_most: bool = False
) -> Iterator[Verdict]:
    """Holds every case to a bound, and reports the worst. A case with no figure (NaN) is left out."""
    values = {row["name"]: figure(row) for row in rows if not math.isnan(figure(row))}
    if not values:
        return
    worst = (max if at_most else min)(values, key=values.__getitem__)
    misses = sum(value > bound if at_most else value < bound for value in values.values())
    detail = f" at worst ({worst}); {misses} of {len(values)} miss" if len(values) > 1 else ""
    yield Verdict(
        f"{target}: at {'most' if at_most else 'least'} {bound:g}", f"{values[worst]:.2f}{detail}", not misses
    )


def overall(
    target: str, rows: list[Row], mean: float, least: float, figure: Callable[[Row], float] = speedup
) -> Iterator[Verdict]:
    """Holds the geometric mean to one bound, and every case to another."""
    leads = [lead for lead in map(figure, rows) if not math.isnan(lead)]
    yield from each(f"{target}, geometric mean of {len(leads)} cases", rows[:1], lambda _: geometric_mean(leads), mean)
    yield from each(f"{target}, each case", rows, figure, least)
