"""Runs the whole section."""

from __future__ import annotations

import argparse
import sys
import time
from typing import Any

from benchmarks import tables
from benchmarks.graphs import GraphSource
from benchmarks.minibatch import report
from benchmarks.minibatch.case import Growth, all_cases
from benchmarks.minibatch.race import LIMITS, measure
from benchmarks.turns import Race

# The peers that each name of --without stands for.
_PEERS = {"torch": ("PyG", "pyg-lib", "torch_cluster", "torch_sparse"), "scipy": ("SciPy",)}


def run(arguments: argparse.Namespace, machine: dict[str, Any]) -> None:
    """Takes the options of `python -m benchmarks`. The results go beside the others, as minibatch.json."""
    race = Race(arguments.threads, LIMITS, {peer for name in arguments.without for peer in _PEERS.get(name, ())})
    source, start = GraphSource(arguments.graphs, arguments.shrink), time.perf_counter()
    results: dict[str, Any] = {"machine": machine, "peers": [], "growth": []}
    try:
        for case in all_cases().values():
            if not arguments.only.search(case.name):
                continue
            if case.graph and not source.has(case.graph):
                print(f"Skipping {case.name}: {arguments.graphs / case.graph}.npz is absent")
                continue
            row = measure(race, case, source)
            results["growth" if isinstance(case, Growth) else "peers"].append(row)
            print(tables.progress(row), flush=True)
    finally:
        race.close()
    if not results["peers"] and not results["growth"]:
        sys.exit("No case was measured: check --only and --graphs")
    output = arguments.output.with_name("minibatch.json")
    tables.finish(output, results, report.summary(results), time.perf_counter() - start)
