"""Runs the whole section."""

from __future__ import annotations

import argparse
import sys
import time
from typing import Any

from benchmarks import tables
from benchmarks.points import report
from benchmarks.points.cases import CASES, GROWTH
from benchmarks.points.race import LIMITS, against_peers, growth
from benchmarks.turns import Race


def run(arguments: argparse.Namespace, machine: dict[str, Any]) -> None:
    """Takes the options of `python -m benchmarks`. The results go beside the others, as points.json."""
    without = {"cdist", "torch_cluster"} if "torch" in arguments.without else set()
    race, start = Race(arguments.threads, LIMITS, without), time.perf_counter()
    results: dict[str, Any] = {"machine": machine, "peers": [], "growth": []}
    try:
        for part, cases, measure in (("peers", CASES, against_peers), ("growth", GROWTH, growth)):
            for case in cases:
                if arguments.only.search(case.name):
                    results[part].append(measure(race, case.shrunk(arguments.shrink)))
                    print(tables.progress(results[part][-1]), flush=True)
    finally:
        race.close()
    if not results["peers"] and not results["growth"]:
        sys.exit("No case was measured: check --only")
    tables.finish(
        arguments.output.with_name("points.json"), results, report.summary(results), time.perf_counter() - start
    )
