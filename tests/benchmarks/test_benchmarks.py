"""The benchmark's own checks. No time is asserted, and the peers that need their own environment are left out."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np

from benchmarks import convert, figures, reference, report, targets

ROOT = Path(__file__).parents[2]


def run(module, *options):
    return subprocess.run([sys.executable, "-m", module, *options], cwd=ROOT, capture_output=True, text=True)


def test_a_small_run_checks_each_family_and_reports(tmp_path):
    options = ["--sections", "grid", "--quick", "--without", "mindspore", "torch", "jax", "--threads", "1"]
    options += ["--only", "/(hub|cora)/", "--shrink", "200", "--graphs", tmp_path, "--output", tmp_path / "out.json"]
    done = run("benchmarks", *options)
    assert done.returncode == 0, done.stderr
    assert "Skipping the cases on cora" in done.stdout
    results = json.loads((tmp_path / "out.json").read_text())
    rows = results["sections"]["grid"]
    assert len({row["op"].partition("_")[0] for row in rows}) == 7
    assert all("best" in times for row in rows for times in row["times"].values())
    assert "| attention/hub/w16/float32/int64/fwd |" in run("benchmarks", "--markdown", tmp_path / "out.json").stdout
    assert run("benchmarks", "--summary", tmp_path / "out.json").stdout == report.summary(results) + "\n"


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


def test_a_step_is_wrong_when_one_gradient_is_and_not_when_one_is_only_rounding():
    wanted = [np.float32(2), np.ones(50), np.full(5, 1e-3), np.full(3, 1e-9)]
    assert reference.step_mismatch([*wanted[:3], -wanted[3]], wanted) is None
    assert "number 2" in reference.step_mismatch([*wanted[:2], 1.1 * wanted[2], wanted[3]], wanted)
    assert "number 0" in reference.step_mismatch([np.float32("nan"), *wanted[1:]], wanted)
    assert "shapes" in reference.step_mismatch(wanted[:3], wanted)


def test_steps_are_compared_with_the_best_form_of_each_library():
    def row(op, graph, ours):
        times = {"PyG": 16, "PyG torch_sparse": 8, "MindSpore jit": 4, "ms_ops_gnn jit": ours}
        times["ms_ops_gnn jit tuned"] = ours / 2
        times = {name: {"best": ms / 1e3} for name, ms in times.items()} | {"PyG wrong": {"failure": "wrong"}}
        return {"name": op, "op": op, "graph": graph, "times": times}

    results = results_of() | {"sections": {"compiled": [row("gcn", "pubmed", 0.25), row("gine", "github", 16)]}}
    lines = report.summary(results).splitlines()
    assert "| GINEConv | github | 16 | 8 | 4 | 0.5 | 0.25 | 1 | PyG torch_sparse |" in lines
    assert "| **geometric mean** | pubmed | - | - | - | 32 | 16 | 64 | - |" in lines
    assert "| **geometric mean** | all | - | - | - | 4 | 2 | 8 | - |" in lines
    mean, each = targets.judge(results)
    assert (mean.measured, mean.met, each.met) == ("4.00", True, False)


def test_a_case_near_the_limit_is_memory_bound_however_well_it_scales():
    def row(one, two):
        return {"times": {"1 thread": {"best": one}, "2 threads": {"best": two}, "limit": {"best": 1}}}

    assert figures.memory_bound(row(2.2, 1.1)) and figures.memory_bound(row(1.9, 1.5))
    assert not figures.memory_bound(row(4, 2))


def results_of(*cases):
    """Each case is an op and our timing, against a peer that takes 4 ms."""
    grid = [{"name": op, "op": op, "times": {"ms_ops_gnn": ours, "peer": {"best": 0.004}}} for op, ours in cases]
    machine = {"cpu": "any", "cache_bytes": 1 << 20, "threads": 2, "instruction set": "avx2", "torch": "2"}
    return {"machine": machine, "sections": {"grid": grid}}


def test_the_summary_has_each_family_and_every_loss_under_the_headings_of_the_page():
    cases = ("spmm_sum", {"best": 0.008}), ("spmm_max", {"best": 0.0005}), ("gather", {"best": 0.004})
    lines = report.summary(results_of(*cases)).splitlines()
    assert "| spmm | 2 | 2.00 | 0.50 to 8.00 | 1 |" in lines
    assert "| **all** | 3 | 1.59 | 0.50 to 8.00 | 1 |" in lines
    assert [line for line in lines if line.endswith("| peer |")] == ["| spmm_sum | 8 | 4 | 0.5 | peer |"]
    assert "| any | 1 MiB | 2 | avx2 | torch 2 |" in lines
    page = (ROOT / "docs/performance.md").read_text().splitlines()
    assert all(line in page for line in lines if line.startswith("#"))


def test_the_summary_fails_on_a_case_that_we_got_wrong_and_on_another_kind_of_file(tmp_path):
    path = tmp_path / "results.json"
    path.write_text(json.dumps(results_of(("gather", {"best": 0.001}), ("sddmm", {"failure": "wrong"}))))
    done = run("benchmarks", "--summary", path)
    assert done.returncode == 1 and "sddmm (ms_ops_gnn): wrong" in done.stderr
    path.write_text("{}")
    assert run("benchmarks", "--summary", path).stderr.startswith(f"Cannot read {path}")


def test_converted_edges_go_both_ways_once_and_have_no_loops():
    pairs = np.array([[2, 0], [0, 2], [1, 1], [1, 0], [1, 0]])
    assert convert.edge_index(pairs).tolist() == [[0, 0, 1, 2], [1, 2, 0, 0]]


def test_the_converter_reads_only_the_published_files(tmp_path):
    (tmp_path / "ind.cora.graph").write_bytes(pickle.dumps({0: [1], 1: [0]}))
    done = run("benchmarks.convert", tmp_path)
    assert done.returncode == 1 and not list(tmp_path.glob("*.npz"))
    assert "ind.cora.graph is not the published file" in done.stderr and "git_edges.csv" in done.stderr
