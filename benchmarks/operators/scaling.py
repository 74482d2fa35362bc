"""The sections that compare our operators with themselves: by threads, by dtype and by size."""

import pickle
from collections.abc import Iterator
from dataclasses import replace

from benchmarks import probe
from benchmarks.figures import LIMIT, OURS, Row, best, every_time
from benchmarks.operators import cases
from benchmarks.operators.cases import Case
from benchmarks.operators.contenders import contender, problem_of
from benchmarks.operators.grid import share_of_limit
from benchmarks.race import Arena
from benchmarks.section import Section, Verdict, each
from benchmarks.worker import Worker

_ONE, _TWO = f"{OURS} on 1", f"{OURS} on 2"


def _threads(arena: Arena, case: Case) -> Row:
    ours = [contender(arena, case, OURS, suffix=f" on {threads}", threads=threads) for threads in (1, 2)]
    return {"times": arena.race([*ours, contender(arena, case, LIMIT, threads=2)])}


def _gain(row: Row) -> float:
    return best(row, _ONE) / best(row, _TWO)


def is_memory_bound(row: Row) -> bool:
    """Whether two threads are above 85% of their limit, or would be at 1.7 times one thread's speed."""
    return max(share_of_limit(row, _TWO), 1.7 * share_of_limit(row, _ONE)) > 0.85


def _threads_cells(row: Row) -> Row:
    return every_time(row) | {"gain": _gain(row), "memory-bound": "yes" if is_memory_bound(row) else "no"}


def _threads_targets(rows: list[Row]) -> Iterator[Verdict]:
    unbound = [row for row in rows if not is_memory_bound(row)]
    return each("2 threads over 1, where memory is not the bound", unbound, _gain, 1.7)


def _half(arena: Arena, case: Case) -> Row:
    ours = (contender(arena, replace(case, dtype=dtype), OURS, suffix=f" {dtype}") for dtype in cases.ITEM_SIZE)
    return {"times": arena.race(ours)}


def _half_targets(rows: list[Row]) -> Iterator[Verdict]:
    def lead(row: Row) -> float:
        return best(row, f"{OURS} float32") / max(best(row, f"{OURS} {half}") for half in ("float16", "bfloat16"))

    return each("Half precision's speed over float32's", rows, lead, 1)


def _footprint(arena: Arena, case: Case, turns: int = 0) -> Row:
    """Measures our first call's memory in a new process, after a small call has paid the one-time costs."""
    with Worker(arena.threads) as worker:
        for sized in (replace(case, graph="even@30000"), case):
            job = pickle.dumps(contender(arena, sized, OURS).job)
            peak = worker.call(probe.peak_growth, job, OURS)
        times = [min(worker.call(probe.take_turn, job, OURS, 2)) for _ in range(turns)]
    problem = problem_of(arena.source, case)
    sizes = {"edges": problem.graph.edges, "width": case.width, "result_bytes": problem.traffic()[1]}
    return {**sizes, "peak_bytes": peak, "times": {OURS: {"best": min(times), "rounds": turns}} if turns else {}}


def _growth(arena: Arena, case: Case) -> Row:
    sizes = [_footprint(arena, replace(case, graph=f"{case.graph}@{edges}"), 3) for edges in cases.GROWTH_EDGES]
    return {"sizes": sizes, "times": {f"{OURS} {size['edges']}": size["times"][OURS] for size in sizes}}


def _nanoseconds(row: Row) -> list[float]:
    return [1e9 * best(size) / size["edges"] for size in row["sizes"]]


def _scratch(row: Row) -> list[float]:
    return [max(size["peak_bytes"] - size["result_bytes"], 0) / size["edges"] for size in row["sizes"]]


def _growth_cells(row: Row) -> Row:
    cells: Row = {}
    for size, nanoseconds, scratch in zip(row["sizes"], _nanoseconds(row), _scratch(row)):
        edges = f"{size['edges'] / 1e6:g}M edges"
        cells |= {f"{edges}, ns/edge": nanoseconds, f"{edges}, scratch B/edge": scratch}
    return cells


def _growth_targets(rows: list[Row]) -> Iterator[Verdict]:
    for title, figure, bound in [
        ("Time per edge, as a ratio,", lambda row: _nanoseconds(row)[1] / _nanoseconds(row)[0], 1.25),
        ("Extra scratch bytes per edge", lambda row: _scratch(row)[1] - _scratch(row)[0], 1),
    ]:
        yield from each(f"{title} at ten times the edges", rows, figure, bound, at_most=True)


def _share_of_edge_buffer(row: Row) -> float:
    """Peak growth, results included, over the size of one float32 [edges, features] tensor."""
    return row["peak_bytes"] / (4 * row["edges"] * row["width"])


def _memory_cells(row: Row) -> Row:
    sizes = {"peak growth, MB": row["peak_bytes"] / 1e6, "output and gradients, MB": row["result_bytes"] / 1e6}
    return {"edges": row["edges"], **sizes, "% of [edges, features]": 100 * _share_of_edge_buffer(row)}


def _memory_targets(rows: list[Row]) -> Iterator[Verdict]:
    return each("Peak memory over one [edges, features] buffer", rows, _share_of_edge_buffer, 0.25, at_most=True)


THREADS = Section("Threads", cases.THREADS, _threads, _threads_cells, _threads_targets)
HALF = Section("Half precision", cases.HALF, _half, every_time, _half_targets)
GROWTH = Section("Growth", cases.GROWTH, _growth, _growth_cells, _growth_targets)
MEMORY = Section("Peak memory", cases.MEMORY, _footprint, _memory_cells, _memory_targets)
