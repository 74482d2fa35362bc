"""A case as a race."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from benchmarks.graphs import GraphSource
from benchmarks.minibatch.case import Growth, Versus, all_cases
from benchmarks.turns import OURS, OURS_TUNED, Prepared, Race, Row

# A peer's first call may be a whole epoch.
LIMITS = 60.0, 60.0


@dataclass(frozen=True)
class _Job:
    """It names its case, whose functions could not all be sent to a worker."""

    name: str
    source: GraphSource
    is_large: bool = False

    def prepare(self, library: str) -> Prepared:
        case = all_cases()[self.name]
        if isinstance(case, Growth):
            inputs = (case.large if self.is_large else case.small)(self.source)
            forms = {"large" if self.is_large else "small": case.ours(inputs)}
            return Prepared(forms, partial(case.is_right, inputs), partial(case.count, inputs))
        inputs = case.make(self.source)
        forms = {library: case.peers[library](inputs)} if library in case.peers else {OURS: case.ours(inputs)}
        return Prepared(forms, partial(case.is_right, inputs))


def measure(race: Race, case: Versus | Growth, source: GraphSource) -> Row:
    job, row = _Job(case.name, source), {"name": case.name, "target": case.target}
    if isinstance(case, Growth):
        entries = race.run([(OURS, job), (OURS, _Job(case.name, source, is_large=True))], case.seconds)
        return row | {"times": {entry.name: entry.summary() | {"count": entry.count} for entry in entries}}
    entries = race.run([(library, job) for library in (OURS_TUNED if case.tuned else OURS, *case.peers)], case.seconds)
    return row | {"tuned": case.tuned, "times": {entry.name: entry.summary() for entry in entries}}
