"""What the reports on points and on mini-batches share. A row has a name, and each form's best time or failure."""

from __future__ import annotations

import json
import math
import sys
from pathlib import Path
from typing import Any

from benchmarks.turns import OURS, Row


def best(row: Row, name: str) -> float:
    return float(row["times"].get(name, {}).get("best", math.nan))


def fastest_peer(row: Row) -> str:
    finished = [name for name, times in row["times"].items() if name != OURS and "best" in times]
    return min(finished, key=lambda name: best(row, name), default="none finished")


def speedup(row: Row) -> float:
    return best(row, fastest_peer(row)) / best(row, OURS)


def line(*cells: float | str) -> str:
    def text(cell: float | str) -> str:
        if isinstance(cell, str):
            return cell
        return "-" if math.isnan(cell) else f"{cell:.0f}" if cell >= 100 else f"{cell:.3g}"

    return f"| {' | '.join(map(text, cells))} |"


def peer_line(row: Row, *more: str) -> str:
    peer = fastest_peer(row)
    return line(row["name"], 1e3 * best(row, OURS), 1e3 * best(row, peer), speedup(row), peer, *more)


def machine_line(results: dict[str, Any]) -> str:
    return ", ".join(f"{key}: {value}" for key, value in results["machine"].items() if key != "cache_bytes")


def progress(row: Row) -> str:
    outcomes = (
        f"{name} {1e3 * times['best']:.3g} ms" if "best" in times else f"{name}: {times['failure']}"
        for name, times in row["times"].items()
    )
    return f"{row['name']}: {', '.join(outcomes)}"


def finish(output: Path, results: dict[str, Any], summary: str, seconds: float) -> None:
    """Writes the results and prints their summary. The exit is a failure if ours failed."""
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(json.dumps(results, indent=1))
    print(f"\n{summary}\n\nWrote {output} after {seconds:.0f} s")
    ours = [(row, row["times"][OURS]) for row in results["peers"]]
    ours += [(row, times) for row in results["growth"] for times in row["times"].values()]
    if failures := [f"{row['name']}: {times['failure']}" for row, times in ours if "failure" in times]:
        sys.exit("\n".join(["ms_ops_gnn failed, so the figures above leave out:", *failures]))
