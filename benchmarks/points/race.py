"""Times the libraries in turns, each in a process of its own."""

from __future__ import annotations

import signal
import time
from dataclasses import dataclass, field
from typing import Any

from benchmarks.points import checks
from benchmarks.points.cases import PointCase
from benchmarks.points.libraries import LIBRARIES, OURS, Form
from benchmarks.worker import Worker, WorkerError

Row = dict[str, Any]

_ROUNDS, _FEWEST_ROUNDS, _SECONDS, _TURN_SECONDS = 12, 2, 1.2, 0.02
# A peer this many times slower than the fastest peer cannot become it. Some would take hours on uneven points.
_HOPELESS, _SHORTEST_LIMIT, _LONGEST_LIMIT = 2.5, 1.0, 8.0
_OURS_LIMIT = 120.0

# In a worker.
_prepared: dict[PointCase, tuple[Any, dict[str, Form]]] = {}


def _prepare(library: str, case: PointCase) -> list[str]:
    clouds = case.make()
    _prepared[case] = clouds, LIBRARIES[library](case, clouds)
    return list(_prepared[case][1])


def _release() -> None:
    _prepared.clear()


def _first_call(case: PointCase, name: str, limit: float) -> tuple[float, bool]:
    """The time, and whether the result is right. Past `limit` seconds the alarm ends the process."""
    clouds, forms = _prepared[case]
    signal.setitimer(signal.ITIMER_REAL, limit)
    try:
        start = time.perf_counter()
        result = forms[name].run()
        seconds = time.perf_counter() - start
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    return seconds, checks.is_right(case, clouds, forms[name].read(result))


def _take_turn(case: PointCase, name: str) -> float:
    """A quick call's first run in a turn only wakes the threads and refills the caches."""
    run, times = _prepared[case][1][name].run, list[float]()
    while sum(times) < _TURN_SECONDS:
        start = time.perf_counter()
        result = run()
        times.append(time.perf_counter() - start)
        del result
    return min(times)


@dataclass
class _Entry:
    library: str
    name: str
    case: PointCase
    best: float = float("inf")
    failure: str | None = None

    def summary(self) -> Row:
        return {"failure": self.failure} if self.failure else {"best": self.best}


@dataclass
class Race:
    threads: int
    libraries: list[str]
    _workers: dict[str, Worker] = field(default_factory=dict)

    def _worker(self, library: str) -> Worker:
        return self._workers.setdefault(library, Worker(self.threads, pin=library not in (OURS, "vesin")))

    def _enter(self, library: str, case: PointCase, entries: list[_Entry]) -> None:
        """Checks each form's first result."""
        worker = self._worker(library)
        try:
            names, is_prepared = worker.call(_prepare, library, case), True
        except WorkerError as error:
            if library == OURS:
                raise
            print(f"Skipping {library}: {error}")
            self.libraries.remove(library)
            return
        for name in names:
            entry, limit = _Entry(library, name, case), min(_HOPELESS * _fastest_peer(entries), _LONGEST_LIMIT)
            limit = _OURS_LIMIT if library == OURS else max(limit, _SHORTEST_LIMIT)
            entries.append(entry)
            if not is_prepared:
                is_prepared = bool(worker.call(_prepare, library, case))
            try:
                seconds, is_right = worker.call(_first_call, case, name, limit)
            except WorkerError as error:
                is_late, is_prepared = f"code -{signal.SIGALRM:d}" in str(error), False
                entry.failure = f"stopped after {limit:.1f} s" if is_late else str(error)
                continue
            entry.best, entry.failure = (seconds, None) if is_right else (entry.best, "a wrong result")
        if not is_prepared and any(entry.library == library and not entry.failure for entry in entries):
            worker.call(_prepare, library, case)

    def _run(self, entries: list[_Entry]) -> None:
        start = time.perf_counter()
        for number in range(_ROUNDS):
            if number >= _FEWEST_ROUNDS and time.perf_counter() - start > _SECONDS:
                break
            # A short first call may be all start-up cost.
            slowest = max(_HOPELESS * _fastest_peer(entries), 0.3 if number == 0 else 0)
            for entry in entries:
                if not entry.failure and (entry.library == OURS or entry.best <= slowest):
                    entry.best = min(entry.best, self._worker(entry.library).call(_take_turn, entry.case, entry.name))
        for library in {entry.library for entry in entries if not entry.failure}:
            self._worker(library).call(_release)

    def against_peers(self, case: PointCase) -> Row:
        entries: list[_Entry] = []
        for library in list(self.libraries):
            self._enter(library, case, entries)
        self._run(entries)
        return {"name": case.name, "times": {entry.name: entry.summary() for entry in entries}}

    def growth(self, case: PointCase) -> Row:
        entries: list[_Entry] = []
        for sized in (case, case.resized(10 * case.points)):
            self._enter(OURS, sized, entries)
        self._run(entries)
        return {"name": case.op, "times": {str(entry.case.points): entry.summary() for entry in entries}}

    def close(self) -> None:
        for worker in self._workers.values():
            worker.close()


def _fastest_peer(entries: list[_Entry]) -> float:
    return min((entry.best for entry in entries if entry.library != OURS), default=float("inf"))
