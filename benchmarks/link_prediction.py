"""How well the graph autoencoder of examples/link_prediction.py learns, beside its paper. Nothing is timed."""

import threading
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.figures import Row
from benchmarks.race import Arena
from benchmarks.section import Section, Verdict, each
from benchmarks.worker import Worker

_SEEDS, _MARGIN = range(1, 6), 2


class _Case(NamedTuple):
    name: str
    graph: str
    paper: float


def _scores(path: Path) -> list[float]:
    from tqdm import tqdm

    from examples import dataset, link_prediction

    tqdm.set_lock(threading.RLock())  # Its own lock is a semaphore, which a killed worker would leave behind.
    data = dataset.load_npz(path)
    return [100 * link_prediction.train(data, seed) for seed in _SEEDS]


def _measure(arena: Arena, case: _Case) -> Row:
    with Worker(arena.threads) as worker:
        scores = worker.call(_scores, arena.source.folder / f"{case.graph.partition(':')[0]}.npz")
    return {"times": {}, "scores": scores, "paper": case.paper}


def _cells(row: Row) -> Row:
    scores = row["scores"]
    return {"mean test AUC": mean(scores), "worst seed": min(scores), "best seed": max(scores), "paper": row["paper"]}


def _targets(rows: list[Row]) -> Iterator[Verdict]:
    for row in rows:
        yield from each(f"{row['name']}, mean test AUC", [row], lambda row: mean(row["scores"]), row["paper"] - _MARGIN)


SECTION = Section("Link prediction", [_Case("autoencoder/cora", "cora:real", 91.0)], _measure, _cells, _targets)
