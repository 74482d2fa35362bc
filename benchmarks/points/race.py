"""A case on points as a race."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from benchmarks.points import checks
from benchmarks.points.cases import PointCase
from benchmarks.points.libraries import LIBRARIES
from benchmarks.turns import OURS, Prepared, Race, Row

# Some peers would take hours on uneven points.
LIMITS = 1.0, 8.0
_SECONDS = 1.2


@dataclass(frozen=True)
class _Job:
    case: PointCase

    def prepare(self, library: str) -> Prepared:
        clouds = self.case.make()
        return Prepared(LIBRARIES[library](self.case, clouds), partial(checks.is_right, self.case, clouds))


def against_peers(race: Race, case: PointCase) -> Row:
    entries = race.run([(library, _Job(case)) for library in LIBRARIES], _SECONDS)
    return {"name": case.name, "times": {entry.name: entry.summary() for entry in entries}}


def growth(race: Race, case: PointCase) -> Row:
    cases = case, case.resized(10 * case.points)
    entries = race.run([(OURS, _Job(sized)) for sized in cases], _SECONDS)
    return {"name": case.op, "times": {str(sized.points): entry.summary() for sized, entry in zip(cases, entries)}}
