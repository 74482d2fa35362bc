"""The figures that a row of results implies. A row has a name, and the times of each form. One that failed has NaN."""

import math
from collections.abc import Iterable
from typing import Any

Row = dict[str, Any]
# The names of our forms start with the first, and all but the second are peers.
OURS, LIMIT = "ms_ops_gnn", "limit"


def best(row: Row, name: str = OURS) -> float:
    return row["times"].get(name, {}).get("best", math.nan)


def fastest_peer(row: Row, containing: str = "") -> str:
    peers = [name for name in _timed(row) if containing in name and not name.startswith((OURS, LIMIT))]
    return min(peers, key=lambda name: best(row, name), default="none finished")


def our_forms(row: Row) -> list[str]:
    return [name for name in _timed(row) if name.startswith(OURS)]


def speedup(row: Row, containing: str = "", ours: str = "") -> float:
    """Of that form of ours, or else our fastest, over the fastest peer whose name has `containing`."""
    return best(row, fastest_peer(row, containing)) / best(row, ours or _our_fastest(row))


def beside_peer(row: Row) -> Row:
    peer = fastest_peer(row)
    times = {"ours, ms": 1e3 * best(row, _our_fastest(row)), "peer, ms": 1e3 * best(row, peer)}
    return times | {"over peer": speedup(row), "fastest peer": peer}


def every_time(row: Row) -> Row:
    return {f"{name}, ms": 1e3 * best(row, name) for name in row["times"]}


def geometric_mean(values: Iterable[float]) -> float:
    """Of the values that are not NaN."""
    logs = [math.log(value) for value in values if not math.isnan(value)]
    return math.exp(sum(logs) / len(logs)) if logs else math.nan


def our_failures(row: Row) -> list[str]:
    failed = {name: times["failure"] for name, times in row["times"].items() if "failure" in times}
    return [f"{row['name']} ({name}): {failure}" for name, failure in failed.items() if name.startswith(OURS)]


def _timed(row: Row) -> list[str]:
    return [name for name, times in row["times"].items() if "best" in times]


def _our_fastest(row: Row) -> str:
    return min(our_forms(row), key=lambda name: best(row, name), default=OURS)
