"""Interleaved timing: contenders take turns, so that a slow spell of the machine hits them all."""

from __future__ import annotations

import re
import statistics
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Optional

import numpy as np

from benchmarks import probe
from benchmarks.cases import Case
from benchmarks.graphs import GraphSource
from benchmarks.worker import Worker, WorkerError

Check = Callable[["Entry", list[np.ndarray]], Optional[str]]
# A peer this many times slower than the fastest peer cannot become it, so it gets no more turns.
_HOPELESS_COLD, _HOPELESS_WARM = 8, 2.5
# PyG compiles nothing, so a long step takes about as long each time: after its first call, and after a turn.
_HOPELESS_STEP = 2, 1.3
_MIN_ROUNDS = 3
_ON_OPENMP = ("limit", "with_torch", "pyg_model")
_USUALLY_FASTEST = {
    "segment": "sparse.mm|embedding_bag|SciPy|JAX",
    "gather": "MindSpore|index_select|JAX",
    "softmax": "torch_scatter CSR|JAX",
    "scatter": "gather/scatter|SciPy|JAX",
    "spmm": "sparse.mm|embedding_bag|SciPy",
    "sddmm": "sampled_addmm|JAX",
    "attention": "JAX|torch_scatter CSR",
}


def _is_peer(library: str) -> bool:
    return not library.startswith(("ours", "limit"))


@dataclass
class Entry:
    """One library's way of doing a case, and how it fared."""

    library: str
    form: str
    case: Case
    worker: Worker
    cold: float = float("inf")
    turns: list[list[float]] = field(default_factory=list)
    failure: str | None = None

    @property
    def is_peer(self) -> bool:
        return _is_peer(self.library)

    @property
    def best(self) -> float:
        return min([self.cold, *map(min, self.turns)])

    def summary(self) -> dict[str, Any]:
        if self.failure:
            return {"failure": self.failure}
        times = [seconds for turn in self.turns for seconds in turn] or [self.cold]
        return {"best": self.best, "median": statistics.median(times), "rounds": len(self.turns)}


@dataclass
class Arena:
    """The workers of a run, and its settings. With `quick`, only the peers that are usually fastest enter."""

    source: GraphSource
    threads: int
    rounds: int
    seconds: float
    quick: bool = False
    without: tuple[str, ...] = ()
    versions: dict[str, str] = field(default_factory=dict)
    _workers: dict[tuple[str, int], Worker | None] = field(default_factory=dict)
    _entered: set[Worker] = field(default_factory=set)

    def _worker(self, library: str, threads: int) -> Worker | None:
        """None for a peer that does not import."""
        if (library, threads) not in self._workers:
            worker = self._workers[library, threads] = Worker(threads, library in _ON_OPENMP, "tuned" in library)
            try:
                self.versions.update(worker.call(probe.describe, library))
            except WorkerError as error:
                if not _is_peer(library):
                    raise
                print(f"Skipping benchmarks/libraries/{library}.py: {error}")
                worker.close()
                self._workers[library, threads] = None
        return self._workers[library, threads]

    def enter(self, library: str, case: Case, threads: int | None = None) -> list[Entry]:
        """A library's forms of a case, with their inputs made."""
        worker = None if library in self.without else self._worker(library, threads or self.threads)
        if worker is None:
            return []
        self._entered.add(worker)
        forms = worker.call(probe.prepare, library, case, self.source)
        if self.quick and _is_peer(library):
            forms = [form for form in forms if re.search(_USUALLY_FASTEST.get(case.family, ""), form)]
        return [Entry(library, form, case, worker) for form in forms]

    def race(self, entries: list[Entry], check: Check, lanes: list[int] | None, each_peer: bool = False) -> None:
        """Checks each entry's first result, then times the right ones in rounds.

        With `each_peer`, every library's best form is timed in full, however slow.
        """
        for entry in entries:
            try:
                entry.cold, results = entry.worker.call(probe.first_call, entry.case, entry.form, lanes)
                entry.failure = None if entry.library == "limit" else check(entry, results)
            except WorkerError as error:
                entry.failure = str(error)
        running = [entry for entry in entries if not entry.failure]
        start = time.perf_counter()
        for number in range(self.rounds):
            if number >= _MIN_ROUNDS and time.perf_counter() - start > self.seconds:
                break
            for entry in sorted(running, key=lambda entry: entry.best):
                rivals = [other for other in running if not each_peer or other.library == entry.library]
                if not _hopeless(entry, rivals):
                    # A quick call's first run in a turn only wakes the threads and refills the caches.
                    at_least = 3 if entry.best < 0.005 else 2 if entry.best < 0.03 else 1
                    try:
                        entry.turns.append(entry.worker.call(probe.take_turn, entry.case, entry.form, at_least))
                    except WorkerError as error:
                        raise WorkerError(f"{entry.form} failed on {entry.case.name}: {error}") from error
        for worker in self._entered:
            worker.call(probe.release)
        self._entered.clear()

    def close(self) -> None:
        for worker in filter(None, self._workers.values()):
            worker.close()


def _hopeless(entry: Entry, entries: Iterable[Entry]) -> bool:
    if not entry.is_peer:
        return False
    fastest = min(other.best for other in entries if other.is_peer)
    if entry.library == "pyg_model" and entry.best > max(0.5, fastest * _HOPELESS_STEP[bool(entry.turns)]):
        return True
    if not entry.turns:  # A short first call may be all start-up cost.
        return entry.best > max(0.5, _HOPELESS_COLD * fastest)
    # A few short turns may all have been unlucky with the scheduler.
    tried_enough = len(entry.turns) >= (1 if entry.best > 0.1 else 2 if entry.best > 0.02 else 3)
    return tried_enough and entry.best > _HOPELESS_WARM * fastest
