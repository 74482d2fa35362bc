"""The results as Markdown tables, each beside its target."""

from __future__ import annotations

import math
from typing import Any

from benchmarks.tables import best, line, machine_line, peer_line, speedup
from benchmarks.turns import Row


def _verdict(row: Row, ratio: float, is_floor: bool) -> str:
    if (target := row["target"]) is None:
        return "none"
    is_met = ratio >= target if is_floor else ratio <= target
    outcome = "not measured" if math.isnan(ratio) else "met" if is_met else "MISSED"
    return f"at {'least' if is_floor else 'most'} {target:g}: {outcome}"


def _peer_line(row: Row) -> str:
    named = row | {"name": f"{row['name']}, tuned"} if row["tuned"] else row
    return peer_line(named, _verdict(row, speedup(row), is_floor=True))


def _growth_line(row: Row) -> str:
    small, large = (1e9 * best(row, size) / max(row["times"][size]["count"], 1) for size in ("small", "large"))
    return line(row["name"], small, large, large / small, _verdict(row, large / small, is_floor=False))


def summary(results: dict[str, Any]) -> str:
    lines = [machine_line(results)]
    if results["peers"]:
        lines += ["", line("Case", "Ours, ms", "Peer, ms", "Over peer", "Fastest peer", "Target")]
        lines += ["|---|---:|---:|---:|---|---|", *map(_peer_line, results["peers"])]
    if results["growth"]:
        lines += ["", line("Case", "Small, ns each", "Large, ns each", "Ratio", "Target")]
        lines += ["|---|---:|---:|---:|---|", *map(_growth_line, results["growth"])]
    return "\n".join(lines)
