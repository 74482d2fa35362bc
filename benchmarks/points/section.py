"""Runs the whole section."""

from __future__ import annotations

import argparse
import json
import sys
import time
from typing import Any

from benchmarks.points import report
from benchmarks.points.cases import CASES, GROWTH
from benchmarks.points.libraries import LIBRARIES
from benchmarks.points.race import Race


def run(arguments: argparse.Namespace, machine: dict[str, Any]) -> None:
    """Takes the options of `python -m benchmarks`. The results go beside the others, as points.json."""
    without = ("cdist", "torch_cluster") if "torch" in arguments.without else ()
    race, start = Race(arguments.threads, [name for name in LIBRARIES if name not in without]), time.perf_counter()
    results: dict[str, Any] = {"machine": machine, "peers": [], "growth": []}
    try:
        for part, cases, measure in (("peers", CASES, race.against_peers), ("growth", GROWTH, race.growth)):
            for case in cases:
                if arguments.only.search(case.name):
                    results[part].append(measure(case.shrunk(arguments.shrink)))
                    print(report.progress(results[part][-1]), flush=True)
    finally:
        race.close()
    if not results["peers"] and not results["growth"]:
        sys.exit("No case was measured: check --only")
    output = arguments.output.with_name("points.json")
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(json.dumps(results, indent=1))
    print(f"\n{report.summary(results)}\n\nWrote {output} after {time.perf_counter() - start:.0f} s")
    if failures := report.our_failures(results):
        sys.exit("\n".join(["ms_ops_gnn failed, so the figures above leave out:", *failures]))
