"""The command line."""

import argparse
import json
import os
import platform
import re
import sys
import time
from pathlib import Path
from typing import Any

from benchmarks import chart, figures, report, targets
from benchmarks.graphs import GraphSource
from benchmarks.minibatch import section as minibatch
from benchmarks.points import section as points
from benchmarks.race import Arena
from benchmarks.sections import SECTIONS, STEP_SECTIONS

_PEERS = {
    "mindspore": ("stock", "stock_model", "stock_tuned", "stock_block"),
    "torch": ("with_torch", "pyg_model"),
    "jax": ("with_jax",),
    "scipy": ("with_scipy",),
}


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description="Times ms_ops_gnn beside its peers and the streaming limit, on Linux. Each time is the best of "
        "interleaved rounds. A case is named op/graph/width/dtype/index/pass, where bwd is forward with backward. "
        "MS_OPS_GNN_ISA=avx2 forces an instruction set.",
    )
    add = parser.add_argument
    add("--only", default="", type=re.compile, metavar="REGEX", help="the cases whose names match")
    choose, steps = parser.add_mutually_exclusive_group().add_argument, list(STEP_SECTIONS)
    choose("--sections", nargs="+", choices=list(SECTIONS), help="default: all; with --quick, the grid")
    choose("--steps", dest="sections", action="store_const", const=steps, help=f"the sections {', '.join(steps)}")
    choose("--points", action="store_true", help="only the searches and samples of points, which end a full run")
    choose("--minibatch", action="store_true", help="only sampling and training on batches, which follow the points")
    add("--quick", action="store_true", help="for tuning: only the peers that are usually fastest, and few rounds")
    add("--without", nargs="+", default=[], choices=list(_PEERS), help="peers to leave out")
    add("--verbose", "-v", action="store_true", help="print every peer's time, or why it failed")
    add("--threads", type=int, default=2, help="the cores that every library gets (default: 2)")
    graphs = "holds cora.npz, pubmed.npz and github.npz, which docs/performance.md says how to get"
    add("--graphs", type=Path, default=Path("../shared/data"), metavar="FOLDER", help=graphs)
    add("--shrink", type=int, default=1, metavar="N", help="divide generated graphs' sizes by N, to try the benchmark")
    add("--output", type=Path, default=Path("build/bench/results.json"), help="the chart goes beside it, as .png")
    add("--markdown", type=Path, metavar="JSON", help="measure nothing: print a results file as Markdown tables")
    add("--summary", type=Path, metavar="JSON", help="measure nothing: print the tables of docs/performance.md")
    arguments = parser.parse_args()
    if not 1 <= arguments.threads <= len(os.sched_getaffinity(0)):
        parser.error(f"--threads must be from 1 to the {len(os.sched_getaffinity(0))} cores of this machine")
    if arguments.shrink < 1:
        parser.error("--shrink must be at least 1")
    return arguments


def _machine(threads: int) -> dict[str, Any]:
    model = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    caches = Path("/sys/devices/system/cpu/cpu0/cache").glob("index*/size")
    cache_bytes = max((1024 * int(size.read_text().strip("K\n")) for size in caches), default=32 << 20)
    return {"cpu": model[0] if model else platform.machine(), "cache_bytes": cache_bytes, "threads": threads}


def _measure(arguments: argparse.Namespace, arena: Arena) -> dict[str, list[figures.Row]]:
    sections: dict[str, list[figures.Row]] = {}
    absent = set()
    for name in arguments.sections or (["grid"] if arguments.quick else SECTIONS):
        for case in SECTIONS[name].cases:
            if not arguments.only.search(case.name) or case.graph in absent:
                continue
            if not arena.source.has(case.graph):
                print(f"Skipping the cases on {case.graph}: {arguments.graphs / case.graph}.npz is absent")
                absent.add(case.graph)
                continue
            row = SECTIONS[name].measure(arena, case)
            print(report.progress(name, row, name not in sections, arguments.verbose), flush=True)
            sections.setdefault(name, []).append(row)
    return sections


def _read(path: Path) -> dict[str, Any]:
    try:
        results = json.loads(path.read_text())
        return {key: results[key] for key in ("machine", "sections")}
    except (OSError, ValueError, KeyError, TypeError) as error:
        sys.exit(f"Cannot read {path} as a results file: {type(error).__name__}: {error}")


def _exit_if_ours_failed(results: dict[str, Any]) -> None:
    rows = [row for section in results["sections"].values() for row in section]
    if failures := [failure for row in rows for failure in figures.our_failures(row)]:
        sys.exit("\n".join(["ms_ops_gnn failed, so the figures above leave out:", *failures]))


def main() -> None:
    arguments, start = _arguments(), time.perf_counter()
    if arguments.markdown:
        print(report.markdown(_read(arguments.markdown)))
        return
    if arguments.summary:
        results = _read(arguments.summary)
        print(report.summary(results))
        _exit_if_ours_failed(results)
        return
    # Workers inherit this. It is the only thread limit that JAX obeys.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: arguments.threads])
    if arguments.points or arguments.minibatch:
        (points if arguments.points else minibatch).run(arguments, _machine(arguments.threads))
        return
    rounds, seconds = (5, 0.3) if arguments.quick else (24, 2.5)
    without = tuple(library for peer in arguments.without for library in _PEERS[peer])
    source = GraphSource(arguments.graphs, arguments.shrink)
    arena = Arena(source, arguments.threads, rounds, seconds, arguments.quick, without)
    try:
        sections = _measure(arguments, arena)
    finally:
        arena.close()
    if not sections:
        sys.exit("No case was measured: check --only, --sections and --graphs")
    results = {"machine": _machine(arguments.threads) | arena.versions, "sections": sections}
    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    arguments.output.write_text(json.dumps(results, indent=1))
    print(f"\n{report.summary(results)}")
    for verdict in targets.judge(results):
        print(f"{'met   ' if verdict.met else 'MISSED'}  {verdict.target}. Measured: {verdict.measured}")
    also = " and its chart" if chart.draw(results, arguments.output.with_suffix(".png")) else ""
    print(f"\nWrote {arguments.output}{also} after {time.perf_counter() - start:.0f} s")
    if not (arguments.sections or arguments.quick or arguments.only.pattern):
        points.run(arguments, _machine(arguments.threads))
        minibatch.run(arguments, _machine(arguments.threads))
    _exit_if_ours_failed(results)


if __name__ == "__main__":
    main()
