"""The results as Markdown tables, and against their targets."""

from __future__ import annotations

import math
import statistics
from typing import Any

from benchmarks.points.libraries import OURS

Row = dict[str, Any]


def _best(row: Row, name: str) -> float:
    return float(row["times"].get(name, {}).get("best", math.nan))


def _fastest_peer(row: Row) -> str:
    finished = [name for name, times in row["times"].items() if name != OURS and "best" in times]
    return min(finished, key=lambda name: _best(row, name), default="none finished")


def _speedup(row: Row) -> float:
    return _best(row, _fastest_peer(row)) / _best(row, OURS)


def _nanoseconds_each(row: Row) -> list[float]:
    return [1e9 * _best(row, points) / int(points) for points in row["times"]]


def _growth(row: Row) -> float:
    small, large = _nanoseconds_each(row)
    return large / small


def _line(*cells: float | str) -> str:
    def text(cell: float | str) -> str:
        if isinstance(cell, str):
            return cell
        return "-" if math.isnan(cell) else f"{cell:.0f}" if cell >= 100 else f"{cell:.3g}"

    return f"| {' | '.join(map(text, cells))} |"


def _peer_line(row: Row) -> str:
    peer = _fastest_peer(row)
    return _line(row["name"], 1e3 * _best(row, OURS), 1e3 * _best(row, peer), _speedup(row), peer)


def progress(row: Row) -> str:
    outcomes = (
        f"{name} {1e3 * times['best']:.3g} ms" if "best" in times else f"{name}: {times['failure']}"
        for name, times in row["times"].items()
    )
    return f"{row['name']}: {', '.join(outcomes)}"


def _verdicts(peers: list[Row], growth: list[Row]) -> list[tuple[bool, str]]:
    verdicts = []
    if compared := [row for row in peers if not math.isnan(_speedup(row))]:
        mean, worst = statistics.geometric_mean(map(_speedup, compared)), min(compared, key=_speedup)
        verdicts += [
            (mean >= 2, f"2 times the fastest peer in geometric mean. Measured: {mean:.2f} on {len(compared)} cases"),
            (_speedup(worst) >= 0.9, f"No case under 0.9. Measured: {_speedup(worst):.2f} at worst ({worst['name']})"),
        ]
    target = "Ten times the points take at most 1.5 times as long for each"
    return verdicts + [
        (_growth(row) <= 1.5, f"{target}. Measured: {_growth(row):.2f} ({row['name']})") for row in growth
    ]


def summary(results: dict[str, Any]) -> str:
    peers, growth = results["peers"], results["growth"]
    lines = [", ".join(f"{key}: {value}" for key, value in results["machine"].items() if key != "cache_bytes"), ""]
    if peers:
        lines += [_line("Case: clouds x points x axes", "Ours, ms", "Peer, ms", "Over peer", "Fastest peer")]
        lines += ["|---|---:|---:|---:|---|", *map(_peer_line, peers), ""]
    if growth:
        lines += [_line("Operator", *(f"ns a point at {int(points):,}" for points in growth[0]["times"]), "Ratio")]
        lines += [
            "|---|---:|---:|---:|",
            *(_line(row["name"], *_nanoseconds_each(row), _growth(row)) for row in growth),
            "",
        ]
    return "\n".join(lines + [f"{'met   ' if met else 'MISSED'}  {text}" for met, text in _verdicts(peers, growth)])


def our_failures(results: dict[str, Any]) -> list[str]:
    ours = [(row, row["times"][OURS]) for row in results["peers"]]
    ours += [(row, times) for row in results["growth"] for times in row["times"].values()]
    return [f"{row['name']}: {times['failure']}" for row, times in ours if "failure" in times]
