"""Turns the model's counts (../model/work.h) into cycles. docs/ascend-cost.md gives the source of each price.

test_calibration.py holds the prices to published measurements. Change one only for a better measurement.
"""

from __future__ import annotations

from collections import Counter
from typing import Any, NamedTuple

Work = dict[str, Any]


class Chip(NamedTuple):
    name: str
    arch: str
    cores: int
    hertz: float
    bandwidth: float  # of global memory, in bytes a second
    copy: int  # cycles of a copy pipe for each call
    multiply_adds: int  # of float32, by all cube units in a cycle


CHIPS = [
    Chip("910B", "2201", 48, 1.85e9, 1.49e12, 21, 1024 * 24),
    Chip("950", "3510", 64, 1.65e9, 1.63e12, 39, 256 * 32),
]
LAUNCH_SECONDS = 5e-6

# Cycles of the scalar unit for each.
SCALAR = {
    **{"global_reads": 15, "misses": 300, "ub_reads": 20, "ub_writes": 5, "copies_in": 20, "copies_out": 20},
    **{"waits_in": 900, "waits_out": 500, "waits_vector": 25},
}
# A copy's further rows, and its bytes in a cycle.
ROW, COPY_BYTES = 4, 32
VECTOR_CALL = 25
# Elements in a cycle, where it is not 64.
RATES = {"Exp": 32, "Ln": 32, "Sqrt": 32, "Div": 32, "GatherMask": 32, "ReduceRepeat": 64 / 7, "Gather": 5}
RATES |= {"Sort32": 2, "MrgSort": 2}
# Threads run on the vector unit.
SIMT = {"simt_calls": 280, "sectors_in": 3, "sectors_out": 3, "simt_ub_accesses": 1, "simt_depth": 100}


def pipes(chip: Chip, work: Work) -> dict[str, float]:
    """The cycles for which one core keeps each of its units busy."""
    count: Counter[str] = Counter(work)

    def copies(way: str) -> float:
        calls = count[f"copies_{way}"]
        return calls * chip.copy + (count[f"rows_{way}"] - calls) * ROW + count[f"block_bytes_{way}"] / COPY_BYTES

    calls = work.get("vector", {}).items()
    vector = sum(times * VECTOR_CALL + elements / RATES.get(name, 64) for name, (times, elements) in calls)
    return {
        "scalar": sum(count[name] * price for name, price in SCALAR.items()),
        "in": copies("in"),
        "out": copies("out"),
        "vector": vector + sum(count[name] * price for name, price in SIMT.items()),
        "cube": count["multiply_adds"] / chip.multiply_adds,
    }


class Price(NamedTuple):
    cycles: float
    pessimistic: float  # if no unit of a core ever worked beside another
    limit: str  # the busiest unit, or "memory"


def price(chip: Chip, cores: list[Work]) -> Price:
    """A launch lasts as long as the busiest unit of any core, or as its bytes take if that is longer."""
    busy = [pipes(chip, work) for work in cores]
    memory = sum(work.get("bytes_in", 0) + work.get("bytes_out", 0) for work in cores) / chip.bandwidth * chip.hertz
    cycles, limit = max((memory, "memory"), *((time, unit) for units in busy for unit, time in units.items()))
    start = LAUNCH_SECONDS * chip.hertz
    return Price(start + cycles, start + max(memory, *(sum(units.values()) for units in busy)), limit)


def scaled(work: Work, times: float) -> Work:
    vector = {name: [count * times for count in counts] for name, counts in work.get("vector", {}).items()}
    return {name: count * times for name, count in work.items() if name != "vector"} | {"vector": vector}
