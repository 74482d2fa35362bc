"""Times libraries' calls in turns, each library in a process of its own. The sections on points and batches use it."""

from __future__ import annotations

import signal
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np

from benchmarks.worker import Worker, WorkerError

Row = dict[str, Any]

OURS = "ms_ops_gnn"
# With MindSpore's settings of docs/layers.md.
OURS_TUNED = "ms_ops_gnn, tuned"
_NOT_ON_OPENMP = (OURS, OURS_TUNED, "vesin", "SciPy")

_ROUNDS, _FEWEST_ROUNDS, _TURN_SECONDS = 12, 2, 0.02
# A peer this many times slower than the fastest peer cannot become it.
_HOPELESS = 2.5
_OURS_LIMIT = 120.0


class Form(NamedTuple):
    """One way of doing a job. Only `run` is timed; `read` makes its result into what the check takes."""

    run: Callable[[], Any]
    read: Callable[[Any], Any] = np.asarray


class Prepared(NamedTuple):
    """A library's forms by name, whether a result is right, and how many pieces of work it stands for."""

    forms: dict[str, Form]
    is_right: Callable[[Any], bool]
    count: Callable[[Any], int] = lambda _: 1


class Job(Protocol):
    """It is hashed, and sent to the workers."""

    def prepare(self, library: str) -> Prepared: ...


# In a worker.
_prepared: dict[Job, Prepared] = {}


def _prepare(library: str, job: Job) -> list[str]:
    _prepared[job] = job.prepare(library)
    return list(_prepared[job].forms)


def _release() -> None:
    _prepared.clear()


def _first_call(job: Job, name: str, limit: float) -> tuple[float, bool, int]:
    """The time, whether the result is right, and its count. Past `limit` seconds the alarm ends the process."""
    forms, is_right, count = _prepared[job]
    signal.setitimer(signal.ITIMER_REAL, limit)
    try:
        start = time.perf_counter()
        result = forms[name].run()
        seconds = time.perf_counter() - start
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    result = forms[name].read(result)
    return seconds, bool(is_right(result)), int(count(result))


def _take_turn(job: Job, name: str) -> float:
    """A quick call's first run in a turn only wakes the threads and refills the caches."""
    run, times = _prepared[job].forms[name].run, list[float]()
    while sum(times) < _TURN_SECONDS:
        start = time.perf_counter()
        result = run()
        times.append(time.perf_counter() - start)
        del result
    return min(times)


@dataclass
class Entry:
    library: str
    name: str
    job: Job
    best: float = float("inf")
    count: int = 1
    failure: str | None = None

    def summary(self) -> Row:
        return {"failure": self.failure} if self.failure else {"best": self.best}


@dataclass
class Race:
    """A peer's first call is stopped once it is hopeless, within `limits` in seconds. `absent` peers never enter."""

    threads: int
    limits: tuple[float, float]
    absent: set[str] = field(default_factory=set)
    _workers: dict[str, Worker] = field(default_factory=dict)

    def _worker(self, library: str) -> Worker:
        worker = Worker(self.threads, pin=library not in _NOT_ON_OPENMP, tuned=library == OURS_TUNED)
        return self._workers.setdefault(library, worker)

    def _enter(self, library: str, job: Job, entries: list[Entry]) -> None:
        """Checks each form's first result."""
        worker, (shortest, longest) = self._worker(library), self.limits
        try:
            names, is_prepared = worker.call(_prepare, library, job), True
        except WorkerError as error:
            if _is_ours(library):
                raise
            print(f"Skipping {library}: {error}")
            self.absent.add(library)
            return
        for name in names:
            entry, limit = Entry(library, name, job), min(_HOPELESS * _fastest_peer(entries), longest)
            limit = _OURS_LIMIT if _is_ours(library) else max(limit, shortest)
            entries.append(entry)
            if not is_prepared:
                is_prepared = bool(worker.call(_prepare, library, job))
            try:
                seconds, is_right, entry.count = worker.call(_first_call, job, name, limit)
            except WorkerError as error:
                is_late, is_prepared = f"code -{signal.SIGALRM:d}" in str(error), False
                entry.failure = f"stopped after {limit:.1f} s" if is_late else str(error)
                continue
            entry.best, entry.failure = (seconds, None) if is_right else (entry.best, "a wrong result")
        if not is_prepared and any(entry.library == library and not entry.failure for entry in entries):
            worker.call(_prepare, library, job)

    def run(self, contenders: Iterable[tuple[str, Job]], seconds: float) -> list[Entry]:
        """Each library's forms of its job, checked and then timed in rounds for about `seconds`."""
        entries: list[Entry] = []
        for library, job in contenders:
            if library not in self.absent:
                self._enter(library, job, entries)
        start = time.perf_counter()
        for number in range(_ROUNDS):
            if number >= _FEWEST_ROUNDS and time.perf_counter() - start > seconds:
                break
            # A short first call may be all start-up cost.
            slowest = max(_HOPELESS * _fastest_peer(entries), 0.3 if number == 0 else 0)
            for entry in entries:
                if not entry.failure and (_is_ours(entry.library) or entry.best <= slowest):
                    entry.best = min(entry.best, self._worker(entry.library).call(_take_turn, entry.job, entry.name))
        for library in {entry.library for entry in entries if not entry.failure}:
            self._worker(library).call(_release)
        return entries

    def close(self) -> None:
        for worker in self._workers.values():
            worker.close()


def _is_ours(library: str) -> bool:
    return library in (OURS, OURS_TUNED)


def _fastest_peer(entries: list[Entry]) -> float:
    return min((entry.best for entry in entries if not _is_ours(entry.library)), default=float("inf"))
