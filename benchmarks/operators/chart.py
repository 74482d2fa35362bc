"""The grid as one chart: each case's speed over its fastest peer."""

import importlib.util
from pathlib import Path
from typing import Any

from benchmarks import figures
from benchmarks.operators.grid import FAMILIES, compared


def draw(results: dict[str, Any], path: Path) -> bool:
    """Returns whether it drew anything."""
    rows = compared(results["sections"].get("grid", []))
    if not rows or not importlib.util.find_spec("matplotlib"):  # Only the peers' environment has it.
        return False
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3.8), dpi=120, layout="constrained")
    axes = figure.add_subplot()
    for backward, label, colour, offset in (False, "forward", "C0", -0.13), (True, "with backward", "C1", 0.13):
        chosen = [row for row in rows if row["backward"] == backward]
        heights = [list(FAMILIES).index(row["family"]) + offset for row in chosen]
        axes.scatter([figures.speedup(row) for row in chosen], heights, color=colour, alpha=0.7, label=label)
    leads = [figures.speedup(row) for row in rows]
    mean = figures.geometric_mean(leads)
    axes.axvline(1, color="black", linewidth=1)
    axes.axvline(mean, color="grey", linestyle="--", label=f"geometric mean, {mean:.1f}x")
    axes.set_xscale("log", base=2)
    axes.set_xlim(min(*leads, 1) / 1.3, max(*leads, 1) * 1.3)
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.set_xlabel("speed over the fastest peer of each case (right of 1x: ms_ops_gnn is faster)")
    axes.set_yticks(range(len(FAMILIES)), [title for title, _ in FAMILIES.values()])
    axes.set_ylim(len(FAMILIES) - 0.5, -0.5)
    axes.grid(axis="x", alpha=0.3)
    machine = results["machine"]
    axes.set_title(f"{len(rows)} cases; {machine['CPU']}, {machine['threads']} threads, {machine['instruction set']}")
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(path)
    return True
