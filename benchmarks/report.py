"""Results as Markdown tables."""

import math
from collections.abc import Callable
from typing import Any

from benchmarks import figures
from benchmarks.figures import Row, best

Cells = dict[str, str]


def _number(value: float) -> str:
    return "-" if math.isnan(value) else f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def _milliseconds(row: Row, names: list[str]) -> Cells:
    return {f"{name}, ms": _number(1e3 * best(row, name)) for name in names}


def _grid(row: Row) -> Cells:
    peer, seconds = figures.fastest_peer(row)
    return {
        "ours, ms": _number(1e3 * best(row)),
        "limit, ms": _number(1e3 * best(row, "limit")),
        "peer, ms": _number(1e3 * seconds),
        "over peer": _number(figures.speedup(row)),
        "% of limit": _number(100 * figures.share_of_limit(row)),
        "fastest peer": peer,
    }


def _threads(row: Row) -> Cells:
    bound = "yes" if figures.memory_bound(row) else "no"
    return {**_every_time(row), "gain": _number(figures.thread_gain(row)), "memory-bound": bound}


def _every_time(row: Row) -> Cells:
    return _milliseconds(row, list(row["times"]))


def _tiny(row: Row) -> Cells:
    return {f"{name}, µs": _number(1e6 * best(row, name)) for name in row["times"]}


def _growth(row: Row) -> Cells:
    cells = {}
    for size in row["sizes"]:
        edges = f"{size['edges'] / 1e6:g}M edges"
        cells[f"{edges}, ns/edge"] = _number(1e9 * figures.seconds_per_edge(size))
        cells[f"{edges}, scratch B/edge"] = f"{figures.scratch_per_edge(size):.2f}"
    return cells


def _memory(row: Row) -> Cells:
    return {
        "nodes": f"{row['nodes']:,}",
        "edges": f"{row['edges']:,}",
        "peak growth, MB": _number(row["peak_bytes"] / 1e6),
        "output and gradients, MB": _number(row["result_bytes"] / 1e6),
        "% of [edges, features]": _number(100 * figures.share_of_edge_buffer(row)),
    }


_TABLES: dict[str, tuple[str, Callable[[Row], Cells]]] = {
    "grid": ("Every case", _grid),
    "threads": ("Threads", _threads),
    "half": ("Half precision", _every_time),
    "tiny": ("A tiny call", _tiny),
    "growth": ("Growth", _growth),
    "memory": ("Peak memory", _memory),
    "training": ("A training step", _every_time),
}


def _line(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def progress(section: str, row: Row, with_header: bool, every_peer: bool) -> str:
    """One row, aligned for a terminal."""
    cells = _TABLES[section][1](row)
    lines = [[f"\n{section:52}", *cells]] if with_header else []
    lines.append([f"{row['name']:52}", *(value.rjust(len(title)) for title, value in cells.items())])
    for name, times in row["times"].items():
        if every_peer:
            lines.append([f"    {name:48}", times.get("failure") or f"{1e3 * times['best']:8.3f} x{times['rounds']}"])
    return "\n".join("  ".join(line) for line in lines)


def _table(title: str, rows: list[Cells]) -> str:
    titles = list(dict.fromkeys(title for row in rows for title in row))
    body = [_line([row.get(title, "-") for title in titles]) for row in rows]
    return "\n".join([f"## {title}\n", _line(titles), "|---" * len(titles) + "|", *body, ""])


def markdown(results: dict[str, Any]) -> str:
    tables = [_table("Machine", [{"": name, "value": str(value)} for name, value in results["machine"].items()])]
    for section, rows in results["sections"].items():
        title, cells = _TABLES[section]
        tables.append(_table(title, [{"case": row["name"], **cells(row)} for row in rows]))
    return "\n".join(tables)
