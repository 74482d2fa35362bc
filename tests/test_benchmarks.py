"""The benchmark's own checks. No time is asserted, and the peers that need their own environment are left out."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

from benchmarks import figures, reference, report, targets


def test_a_small_run_checks_each_family_and_reports(tmp_path):
    options = ["--sections", "grid", "--quick", "--without", "mindspore", "torch", "jax", "--threads", "1"]
    options += ["--only", "/(hub|cora)/", "--shrink", "200", "--graphs", tmp_path, "--output", tmp_path / "out.json"]
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks", *options], cwd=Path(__file__).parents[1], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "Skipping the cases on cora" in done.stdout
    results = json.loads((tmp_path / "out.json").read_text())
    rows = results["sections"]["grid"]
    assert len({row["op"].partition("_")[0] for row in rows}) == 7
    assert all("best" in times for row in rows for times in row["times"].values())
    assert "| attention/hub/w16/float32/int64/fwd |" in report.markdown(results)


def test_one_wrong_element_fails_ours_and_a_wrong_result_fails_a_peer():
    wanted = np.linspace(1, 2, 10_000)
    got = wanted.copy()
    assert reference.mismatch([got], [wanted], "float32", strict=True) is None
    got[7] = 0
    assert reference.mismatch([got], [wanted], "float32", strict=True)
    assert reference.mismatch([got * np.nan], [wanted], "float32", strict=False)
    assert reference.mismatch([0 * got], [wanted], "bfloat16", strict=False)


def test_targets_compare_with_the_fastest_peer_that_was_right():
    def row(name, ours):
        times = {"ms_ops_gnn": {"best": ours}, "limit": {"best": 0.5}, "a": {"best": 4}, "b": {"failure": "wrong"}}
        return {"name": name, "op": "gather", "bytes": 0, "times": times | {"c": {"best": 9}}}

    results = {"machine": {"cache_bytes": 1}, "sections": {"grid": [row("quick", 0.25), row("slow", 8)]}}
    mean, each = targets.judge(results)
    assert (mean.measured, mean.met) == ("2.83", True)
    assert (each.measured, each.met) == ("0.50 at worst (slow); 1 of 2 miss", False)
    assert figures.our_failures({"name": "n", "times": {"ms_ops_gnn": {"failure": "wrong"}}}) == [
        "n (ms_ops_gnn): wrong"
    ]


def test_a_case_near_the_limit_is_memory_bound_however_well_it_scales():
    def row(one, two):
        return {"times": {"1 thread": {"best": one}, "2 threads": {"best": two}, "limit": {"best": 1}}}

    assert figures.memory_bound(row(2.2, 1.1)) and figures.memory_bound(row(1.9, 1.5))
    assert not figures.memory_bound(row(4, 2))
