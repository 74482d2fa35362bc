"""Prices the graph work of two-layer training steps, and of some operators, on the model of both chips."""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import on_backend

from .graphs import LAYERS, PRODUCTS, crystal, load
from .prices import CHIPS, Chip, pipes, price
from .stock import Launch
from .summary import figures, launches_of, stock_launches


def run_ours(chip: Chip, graph: str, names: list[str]) -> list[Any]:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "logs.json")
        command = [sys.executable, on_backend.__file__, "--chip", chip.arch, "--cores", str(chip.cores)]
        done = subprocess.run([*command, "-m", "cost.steps", graph, out, *names], capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"The steps failed on the {chip.name}'s model:\n{done.stderr}")
        return json.loads(out.read_text())


def print_launches(chip: Chip, launches: list[Launch], edges: int) -> None:
    for launch in launches:
        busy = [pipes(chip, work) for work in launch["cores"]]
        units = ", ".join(f"{unit} {max(core[unit] for core in busy) * chip.cores / edges:.1f}" for unit in busy[0])
        cycles, _, limit = price(chip, launch["cores"])
        print(f"    {launch['kernel']:<48}{cycles * chip.cores / edges:6.1f}  {limit:<7} ({units})")


def print_table(rows: list[dict[str, Any]], edges: dict[str, int]) -> None:
    stock = {(row["chip"], row["layer"]): row for row in rows if row["form"] == "stock"}
    print("| Chip | Work | Form | Modelled cycles | Stock over this | If no units overlap | Launches ", end="")
    print("| Scalar reads an edge | In one launch | Copies an edge |\n" + "|---" * 10 + "|")
    for row in rows:
        other = stock.get((row["chip"], row["layer"]))
        ratios = [f"{other[key] / row[key]:.2f}" if other else "" for key in ("cycles", "pessimistic_cycles")]
        counts = [f"{row[key] / edges[row['layer']]:.2f}" for key in ("scalar_reads", "most_scalar_reads", "copies")]
        cells = [row["chip"], row["layer"], row["form"], f"{row['cycles']:,}", *ratios, str(row["launches"]), *counts]
        print(f"| {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="make ascend-cost", description=__doc__)
    parser.add_argument("graph", help="an .npz file with edge_index and num_nodes, or the nodes of a synthetic graph")
    parser.add_argument("--out", type=Path, required=True, help="the JSON file for the steps' figures")
    parser.add_argument("--chip", choices=[chip.name for chip in CHIPS])
    parser.add_argument("--only", nargs="+", default=[], help="layers and operators, by their names in the table")
    parser.add_argument("--launches", action="store_true", help="print each launch's cycles for an edge of a core")
    options = parser.parse_args()
    try:
        edge_index, nodes = load(options.graph)
    except (OSError, ValueError, KeyError, TypeError, zipfile.BadZipFile) as error:
        parser.error(f"cannot read the graph {options.graph}: {error}")
    edges, rows = {}, []
    for chip in CHIPS:
        if options.chip not in (None, chip.name):
            continue
        for name, form, log in run_ours(chip, options.graph, options.only):
            forms = {form: launches_of(chip, log)}
            graph = crystal(PRODUCTS[name][0]) if name in PRODUCTS else (edge_index, nodes)
            edges[name] = graph[0].shape[1]
            if form == "Graph" or name in PRODUCTS:
                forms["stock"] = stock_launches(chip, name, *graph)
            rows += [{"chip": chip.name, "layer": name, "form": key} | figures(chip, forms[key]) for key in forms]
            if options.launches and form != "Graph":
                print(f"{chip.name}, {name}")
                print_launches(chip, forms[form], edges[name])
    print(f"{nodes:,} nodes and {edge_index.shape[1]:,} edges, or for a product {crystal(1)[1]} atoms.", end=" ")
    print("Both sides are modelled: nothing here was timed on an NPU.\n")
    print_table(rows, edges)
    options.out.parent.mkdir(parents=True, exist_ok=True)
    options.out.write_text(json.dumps([row for row in rows if row["layer"] in LAYERS], indent=1) + "\n")


if __name__ == "__main__":
    main()
