"""The sections on points."""

from functools import partial

from benchmarks.points import cases
from benchmarks.points.checks import is_right
from benchmarks.points.libraries import PEER_LIBRARIES, ours
from benchmarks.section import overall
from benchmarks.versus import Growth, Versus, growth_section, versus_section


def _versus(case: cases.PointCase) -> Versus:
    # Some peers would take hours on uneven points.
    return Versus(case.name, case.shrunk, ours, PEER_LIBRARIES, is_right, patience=(1, 8))


def _growth(case: cases.PointCase) -> Growth:
    large = case.resized(10 * case.points)
    return Growth(case.name, case.shrunk, large.shrunk, ours, is_right, lambda sized, _: sized.points)


_TARGETS = partial(overall, "Points over the fastest peer", mean=2, least=0.9)
PEERS = versus_section("Points", list(map(_versus, cases.CASES)))._replace(targets=_TARGETS)
GROWTH = growth_section("Ten times the points", list(map(_growth, cases.GROWTH)))
