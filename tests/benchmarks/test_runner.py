"""The runner and its engine. No time is asserted, and the peers that need their own environment are left out."""

import json
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

from benchmarks import report
from benchmarks.figures import OURS
from benchmarks.graphs import GraphSource
from benchmarks.probe import Form
from benchmarks.race import Arena
from benchmarks.versus import Versus, versus_section


def run(*options):
    command = [sys.executable, "-m", "benchmarks", *options]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)


def test_a_small_run_checks_each_family_and_reports(tmp_path):
    options = "--sections grid points points-growth --quick --without mindspore torch jax --threads 1 --shrink 200"
    path, only = tmp_path / "out.json", "/(hub|cora)/|cube/1x100000x"
    done = run(*options.split(), "--only", only, "--graphs", tmp_path, "--output", path)
    assert done.returncode == 0, done.stderr
    assert "Skipping the grid cases on cora" in done.stdout
    results = json.loads(path.read_text())
    grid, points, growth = results["sections"].values()
    assert (len({row["family"] for row in grid}), len(points)) == (7, 3)
    assert all(set(row["times"]) >= {OURS, "limit"} for row in grid)
    assert all("best" in times for row in grid + growth for times in row["times"].values())
    assert [row["pieces"] for row in growth] == [{"small": 500, "large": 5000}] * 4
    assert report.markdown(results) in done.stdout and report.markdown(results) in run("--summary", path).stdout
    assert "| attention/hub/w16/float32/int64/fwd |" in run("--markdown", path).stdout

    grid[0]["times"][OURS] = {"failure": "wrong"}
    path.write_text(json.dumps(results))
    done = run("--summary", path)
    assert done.returncode == 1 and done.stderr.endswith(f"leave out:\n{grid[0]['name']} (ms_ops_gnn): wrong\n")
    path.write_text("{}")
    assert run("--summary", path).stderr.startswith(f"Cannot read {path}")


def gives(extra, size):
    return Form(lambda: size + extra)


def stalls(size):
    return {"before the stall": gives(0, size), "stalled": Form(lambda: time.sleep(600)), "after it": gives(0, size)}


def is_absent(size):
    import no_such_library  # noqa: F401


def size_of(source):
    return 1000 // source.shrink


def test_only_forms_that_give_the_right_result_are_timed():
    peers = {"wrong": partial(gives, 1), "stalls": stalls, "absent": is_absent, "unwanted": partial(gives, 0)}
    case = Versus("toy", size_of, partial(gives, 0), peers, lambda _, got: got == 100, patience=(2, 2))
    arena = Arena(GraphSource(Path(), shrink=10), 1, quick=True, without=["unwanted"])
    try:
        times = versus_section("Toy", [case]).measure(arena, case)["times"]
    finally:
        arena.close()
    outcomes = {name: outcome.get("failure") or outcome["rounds"] >= 3 for name, outcome in times.items()}
    failures = {"wrong": "wrong result", "stalled": "stopped after 2.0 s"}
    assert outcomes == {OURS: True, "before the stall": True, "after it": True, **failures}
