"""The timing engine. Contenders are checked, and then take turns, so that a slow spell of the machine hits them all."""

from __future__ import annotations

import math
import pickle
import re
import signal
import statistics
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from benchmarks import probe
from benchmarks.figures import LIMIT, OURS, Row
from benchmarks.graphs import GraphSource
from benchmarks.worker import Worker, WorkerError

# A peer this many times slower than the fastest peer cannot become it, so it gets no more turns.
_HOPELESS_COLD, _HOPELESS_WARM = 8, 2.5
# PyG compiles nothing, so a long step takes about as long each time: after its first call, and after a turn.
_HOPELESS_STEP = 2, 1.3
_MIN_ROUNDS = 3
_NOT_ON_OPENMP = (OURS, "MindSpore", "JAX", "SciPy", "vesin")


class Contender(NamedTuple):
    """A library, which names its process, and its job. `check` says how a result is wrong, or gives None.

    `suffix` follows the names of its forms, of which `only` picks some.
    """

    library: str
    job: probe.Job
    check: Callable[[Any], str | None]
    suffix: str = ""
    only: str = ""
    threads: int | None = None

    @property
    def is_peer(self) -> bool:
        return self.library not in (OURS, LIMIT)


@dataclass
class Entry:
    """One of a contender's forms, and how it fared."""

    contender: Contender
    worker: Worker
    job: bytes
    form: str
    cold: float = math.inf
    turns: list[list[float]] = field(default_factory=list)
    failure: str | None = None

    @property
    def best(self) -> float:
        return math.inf if self.failure else min([self.cold, *map(min, self.turns)])

    def check(self, limit: float) -> None:
        try:
            self.cold, result = self.worker.call(probe.first_call, self.job, self.form, limit)
            self.failure = self.contender.check(result)
        except WorkerError as error:
            self.failure = f"stopped after {limit:.1f} s" if f"code -{signal.SIGALRM:d}" in str(error) else str(error)

    def take_turn(self) -> None:
        # A quick call's first run in a turn only wakes the threads and refills the caches.
        at_least = 3 if self.best < 0.005 else 2 if self.best < 0.03 else 1
        self.turns.append(self.worker.call(probe.take_turn, self.job, self.form, at_least))

    def summary(self) -> Row:
        if self.failure:
            return {"failure": self.failure}
        times = [seconds for turn in self.turns for seconds in turn] or [self.cold]
        return {"best": self.best, "median": statistics.median(times), "rounds": len(self.turns)}


@dataclass
class Arena:
    """The workers of a run, and its settings. No library whose name matches a pattern of `without` enters."""

    source: GraphSource
    threads: int
    quick: bool = False
    without: list[str] = field(default_factory=list)
    most_seconds: float = math.inf
    _workers: dict[tuple[int, str], Worker] = field(default_factory=dict)

    def _enter(self, contender: Contender) -> Iterator[Entry]:
        library, threads, job = contender.library, contender.threads or self.threads, pickle.dumps(contender.job)
        if any(re.search(pattern, library) for pattern in self.without):
            return
        worker = Worker(threads, pin=library not in _NOT_ON_OPENMP)
        worker = self._workers.setdefault((threads, library), worker)
        try:
            forms = worker.call(probe.names, job)
        except WorkerError as error:
            if not (contender.is_peer and str(error).startswith(("ModuleNotFoundError", "ImportError"))):
                raise
            print(f"Skipping {library}: {error}")
            self.without.append(f"^{re.escape(library)}$")
            return
        yield from (Entry(contender, worker, job, form) for form in forms if re.search(contender.only, form))

    def race(
        self,
        contenders: Iterable[Contender],
        seconds: float = 2.5,
        each_peer: bool = False,
        patience: tuple[float, float] = (0, 0),
    ) -> dict[str, Row]:
        """Checks each form's first result, then times the right ones in rounds, for about `seconds`.

        With `each_peer`, every library's best form is timed in full, however slow. With `patience`, a peer's first call
        is stopped once it is hopeless, no sooner and no later than those seconds.
        """
        entries: list[Entry] = []
        for contender in contenders:
            for entry in self._enter(contender):
                limit = min(max(_HOPELESS_WARM * _fastest_peer(entries), patience[0]), patience[1])
                entry.check(limit if contender.is_peer else 0)
                entries.append(entry)
        running, start = [entry for entry in entries if not entry.failure], time.perf_counter()
        for number in range(5 if self.quick else 24):
            if number >= _MIN_ROUNDS and time.perf_counter() - start > min(
                0.3 if self.quick else seconds, self.most_seconds
            ):
                break
            for entry in sorted(running, key=lambda entry: entry.best):
                library = entry.contender.library
                rivals = [other for other in running if not each_peer or other.contender.library == library]
                if not (entry.contender.is_peer and _is_hopeless(entry, _fastest_peer(rivals))):
                    entry.take_turn()
        for worker in filter(Worker.is_running, self._workers.values()):
            worker.call(probe.release)
        return {entry.form + entry.contender.suffix: entry.summary() for entry in entries}

    def close(self) -> None:
        for worker in self._workers.values():
            worker.close()


def _fastest_peer(entries: list[Entry]) -> float:
    return min((entry.best for entry in entries if entry.contender.is_peer), default=math.inf)


def _is_hopeless(entry: Entry, fastest: float) -> bool:
    if entry.contender.library == "PyG" and entry.best > max(0.5, fastest * _HOPELESS_STEP[bool(entry.turns)]):
        return True
    if not entry.turns:  # A short first call may be all start-up cost.
        return entry.best > max(0.5, _HOPELESS_COLD * fastest)
    # A few short turns may all have been unlucky with the scheduler.
    tried_enough = len(entry.turns) >= (1 if entry.best > 0.1 else 2 if entry.best > 0.02 else 3)
    return tried_enough and entry.best > _HOPELESS_WARM * fastest
