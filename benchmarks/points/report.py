"""The results as Markdown tables, and against their targets."""

from __future__ import annotations

import math
import statistics
from typing import Any

from benchmarks.tables import best, line, machine_line, peer_line, speedup
from benchmarks.turns import Row


def _nanoseconds_each(row: Row) -> list[float]:
    return [1e9 * best(row, points) / int(points) for points in row["times"]]


def _growth(row: Row) -> float:
    small, large = _nanoseconds_each(row)
    return large / small


def _verdicts(peers: list[Row], growth: list[Row]) -> list[tuple[bool, str]]:
    verdicts = []
    if compared := [row for row in peers if not math.isnan(speedup(row))]:
        mean, worst = statistics.geometric_mean(map(speedup, compared)), min(compared, key=speedup)
        verdicts += [
            (mean >= 2, f"2 times the fastest peer in geometric mean. Measured: {mean:.2f} on {len(compared)} cases"),
            (speedup(worst) >= 0.9, f"No case under 0.9. Measured: {speedup(worst):.2f} at worst ({worst['name']})"),
        ]
    target = "Ten times the points take at most 1.5 times as long for each"
    return verdicts + [
        (_growth(row) <= 1.5, f"{target}. Measured: {_growth(row):.2f} ({row['name']})") for row in growth
    ]


def summary(results: dict[str, Any]) -> str:
    peers, growth = results["peers"], results["growth"]
    lines = [machine_line(results), ""]
    if peers:
        lines += [line("Case: clouds x points x axes", "Ours, ms", "Peer, ms", "Over peer", "Fastest peer")]
        lines += ["|---|---:|---:|---:|---|", *map(peer_line, peers), ""]
    if growth:
        lines += [line("Operator", *(f"ns a point at {int(points):,}" for points in growth[0]["times"]), "Ratio")]
        lines += [
            "|---|---:|---:|---:|",
            *(line(row["name"], *_nanoseconds_each(row), _growth(row)) for row in growth),
            "",
        ]
    return "\n".join(lines + [f"{'met   ' if met else 'MISSED'}  {text}" for met, text in _verdicts(peers, growth)])
