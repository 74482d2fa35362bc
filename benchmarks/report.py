"""Results as Markdown tables."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from benchmarks import figures
from benchmarks.cases import LAYERS
from benchmarks.figures import OUR_STEP, Row, best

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


def _beside(ours: str, peers: dict[str, str], row: Row) -> Cells:
    """`peers` has a title for each, and what the names of its forms contain."""
    cells = {"ours, ms": _number(1e3 * best(row, ours))}
    cells |= {f"{title}, ms": _number(1e3 * figures.fastest_peer(row, name)[1]) for title, name in peers.items()}
    return cells | {f"over {title}": _number(figures.speedup(row, name, ours)) for title, name in peers.items()}


_STEP_PEERS = {"PyG": "PyG", "stock": "MindSpore"}
# Each section's further column: its title, what the peer's name contains, and our other entry.
_OTHER_STEP = {
    "compiled": ("over PyG, with the settings", "PyG", f"{figures.OURS} jit tuned"),
    "eager": ("over PyG, without the settings", "PyG", figures.OURS),
    "block": ("over stock, first layer only", "MindSpore", f"{figures.OURS} jit, first layer only"),
}


def _whole_step(section: str, row: Row) -> Cells:
    title, peer, ours = _OTHER_STEP[section]
    peers = {"stock": "MindSpore"} if section == "block" else _STEP_PEERS
    cells = _beside(OUR_STEP[section], peers, row) | {title: _number(figures.speedup(row, peer, ours))}
    return cells | ({"PyG's best form": figures.fastest_peer(row, "PyG")[0]} if "PyG" in peers else {})


def _edges(row: Row) -> Cells:
    cells = _beside(figures.our_fastest(row), {"peer": "", "stock": "MindSpore"}, row)
    return cells | {"fastest peer": figures.fastest_peer(row)[0]}


_TABLES: dict[str, tuple[str, Callable[[Row], Cells]]] = {
    "grid": ("Every case", _grid),
    "threads": ("Threads", _threads),
    "half": ("Half precision", _every_time),
    "tiny": ("A tiny call", _tiny),
    "growth": ("Growth", _growth),
    "memory": ("Peak memory", _memory),
    "training": ("A training step", _every_time),
    "compiled": ("Compiled steps", partial(_whole_step, "compiled")),
    "eager": ("Eager steps", partial(_whole_step, "eager")),
    "block": ("An edge-MLP block", partial(_whole_step, "block")),
    "edges": ("Edge lists and relations", _edges),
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
    if not rows:
        return f"## {title}\n\nNone.\n"
    titles = list(dict.fromkeys(title for row in rows for title in row))
    body = [_line([row.get(title, "-") for title in titles]) for row in rows]
    return "\n".join([f"## {title}\n", _line(titles), "|---" * len(titles) + "|", *body, ""])


def markdown(results: dict[str, Any]) -> str:
    """Every measurement."""
    tables = [_table("Machine", [{"": name, "value": str(value)} for name, value in results["machine"].items()])]
    return "\n".join(tables + [_cases(section, rows) for section, rows in results["sections"].items()])


def _family(name: str, rows: list[Row]) -> Cells:
    leads = [figures.speedup(row) for row in rows]
    return {
        "family": name,
        "cases": str(len(leads)),
        "geometric mean": f"{figures.geometric_mean(leads):.2f}",
        "range": f"{min(leads):.2f} to {max(leads):.2f}",
        "losses": str(sum(lead < 1 for lead in leads)),
    }


def _loss(row: Row) -> Cells:
    return {"case": row["name"], **{title: cell for title, cell in _grid(row).items() if "limit" not in title}}


def _layers(section: str, rows: list[Row]) -> str:
    title, cells = _TABLES[section]
    table = [{"layer": LAYERS[row["op"]], "graph": row["graph"], **cells(row)} for row in rows]
    graphs = {graph: [row for row in rows if row["graph"] == graph] for graph in (row["graph"] for row in rows)}
    for graph, chosen in (graphs | ({"all": rows} if len(graphs) > 1 else {})).items():
        leads = {f"over {peer}": (name, OUR_STEP[section]) for peer, name in _STEP_PEERS.items()}
        leads[_OTHER_STEP[section][0]] = _OTHER_STEP[section][1:]
        means = {
            column: _number(figures.geometric_mean([figures.speedup(row, *names) for row in chosen]))
            for column, names in leads.items()
        }
        table.append({"layer": "**geometric mean**", "graph": graph, **means})
    return _table(title, table)


def _cases(section: str, rows: list[Row]) -> str:
    title, cells = _TABLES[section]
    return _table(title, [{"case": row["name"], **cells(row)} for row in rows])


def _machine(machine: dict[str, Any]) -> Cells:
    rest = dict(machine)
    cells = {"CPU": rest.pop("cpu"), "cache": f"{rest.pop('cache_bytes') / 2**20:g} MiB"}
    cells |= {name: str(rest.pop(name, "-")) for name in ("threads", "instruction set")}
    return cells | {"libraries": ", ".join(f"{name} {version}" for name, version in rest.items())}


def summary(results: dict[str, Any]) -> str:
    """The tables of docs/performance.md, under its headings."""
    makers = {"compiled": _layers, "eager": _layers, "block": _cases, "edges": _cases}
    tables = [make(name, results["sections"][name]) for name, make in makers.items() if name in results["sections"]]
    if grid := figures.compared(results):
        groups = {name: [row for row in grid if figures.family(row) == key] for key, name in figures.FAMILIES.items()}
        families = [_family(name, rows) for name, rows in (groups | {"**all**": grid}).items() if rows]
        losses = [_loss(row) for row in grid if figures.speedup(row) < 1]
        tables += [_table("Speed over the fastest peer", families), _table("Where it loses", losses)]
    return "\n".join([*tables, _table("Machine", [_machine(results["machine"])])])
