"""The runner."""

import argparse
import json
import math
import os
import re
import sys
import time
from pathlib import Path

from benchmarks import figures, machine, publish, report
from benchmarks.graphs import GraphSource
from benchmarks.operators import chart
from benchmarks.race import Arena
from benchmarks.sections import GROUPS, SECTIONS

# The libraries that each name of --without stands for.
_PEERS = {"mindspore": "MindSpore", "torch": "torch|PyG|pyg-lib|cdist|e3nn", "jax": "JAX", "scipy": "SciPy"}
_PEERS["all"] = f"^(?!{figures.OURS}$)"


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description="Times ms_ops_gnn beside its peers and the streaming limit, on Linux. Each time is the best of "
        "interleaved rounds. docs/performance.md gives the method. MS_OPS_GNN_ISA=avx2 forces an instruction set.",
    )
    add, choose = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("--only", default="", type=re.compile, metavar="REGEX", help="the cases whose names match")
    choose("--sections", nargs="+", choices=list(SECTIONS), help="default: all; with --quick, the grid")
    for name, group in GROUPS.items():
        choose(f"--{name}", dest="sections", action="store_const", const=group, help=f"--sections {' '.join(group)}")
    add("--quick", action="store_true", help="for tuning: only the peers that are usually fastest, and few rounds")
    add("--seconds", type=float, default=math.inf, help="start no round of a case after this long, but for its first 3")
    add("--without", nargs="+", default=[], choices=list(_PEERS), help="peers to leave out")
    add("--verbose", "-v", action="store_true", help="print every peer's time, or why it failed")
    add("--threads", type=int, default=2, help="the cores that every library gets (default: 2)")
    graphs = "holds cora.npz, pubmed.npz and github.npz, which docs/performance.md says how to get"
    add("--graphs", type=Path, default=Path("../shared/data"), metavar="FOLDER", help=graphs)
    add("--shrink", type=int, default=1, metavar="N", help="divide generated inputs' sizes by N, to try the benchmark")
    add("--output", type=Path, default=Path("build/bench/results.json"), help="the chart goes beside it, as .png")
    add("--before", type=_read, metavar="JSON", help="also compare our times with those of an earlier results file")
    add("--summary", type=_read, metavar="JSON", help="measure nothing: print a results file as the docs' tables")
    add("--markdown", type=_read, metavar="JSON", help="the same, with a line for every case")
    add("--publish", type=Path, metavar="FOLDER", help="also replace the tables and the chart of the docs in FOLDER")
    arguments = parser.parse_args()
    if not 1 <= arguments.threads <= len(os.sched_getaffinity(0)):
        parser.error(f"--threads must be from 1 to the {len(os.sched_getaffinity(0))} cores of this machine")
    if arguments.shrink < 1:
        parser.error("--shrink must be at least 1")
    return arguments


def _read(path: str) -> report.Results:
    try:
        results = json.loads(Path(path).read_text())
        return {key: results[key] for key in ("machine", "sections")}
    except (OSError, ValueError, KeyError, TypeError) as error:
        sys.exit(f"Cannot read {path} as a results file: {type(error).__name__}: {error}")


def _measure(arguments: argparse.Namespace) -> report.Results:
    # Workers inherit this. It is the only thread limit that JAX obeys.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: arguments.threads])
    source, without = GraphSource(arguments.graphs, arguments.shrink), [_PEERS[name] for name in arguments.without]
    arena = Arena(source, arguments.threads, arguments.quick, without, arguments.seconds)
    start = time.perf_counter()
    results: report.Results = {"machine": machine.describe(arguments.threads), "sections": {}}
    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    for name in arguments.sections or (["grid"] if arguments.quick else SECTIONS):
        section = SECTIONS[name]
        cases = [case for case in section.cases if arguments.only.search(case.name)]
        absent = {case.graph for case in cases if case.graph and not source.has(case.graph)}
        for graph in sorted(absent):
            print(f"Skipping the {name} cases on {graph}, which {arguments.graphs} lacks")
        try:
            for case in (case for case in cases if case.graph not in absent):
                row = {"name": case.name, **section.measure(arena, case)}
                print(f"{name}: {report.progress(section, row, arguments.verbose)}", flush=True)
                results["sections"].setdefault(name, []).append(row)
                arguments.output.write_text(json.dumps(results, indent=1))
        finally:
            arena.close()  # MindSpore never gives memory back, and the next section's workers need it.
    if not results["sections"]:
        sys.exit("No case was measured: check --only, --sections and --graphs")
    also = " and its chart" if chart.draw(results, arguments.output.with_suffix(".png")) else ""
    print(f"\nWrote {arguments.output}{also} after {time.perf_counter() - start:.0f} s\n")
    return results


def main() -> None:
    arguments = _arguments()
    results = arguments.markdown or arguments.summary or _measure(arguments)
    print(report.markdown(results, every_case=bool(arguments.markdown)))
    if arguments.publish:
        publish.write(results, arguments.publish)
    if arguments.before:
        print(report.change(arguments.before, results))
    for verdict in report.verdicts(results):
        print(f"{'met   ' if verdict.met else 'MISSED'}  {verdict.target}. Measured: {verdict.measured}")
    rows = [row for section in results["sections"].values() for row in section]
    if failures := [failure for row in rows for failure in figures.our_failures(row)]:
        sys.exit("\n".join(["ms_ops_gnn failed, so the figures above leave out:", *failures]))


if __name__ == "__main__":
    main()
