"""The frame of the benchmark's section on mini-batches, with cases that need no library. No time is asserted."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.minibatch import report
from benchmarks.turns import OURS

CASES = """
from benchmarks.minibatch.case import Growth, Versus
from benchmarks.turns import Form

def make(size):
    return lambda source: size // source.shrink

def gives(extra):
    return lambda size: Form(lambda: sum(range(size)) + extra)

def is_right(size, total):
    return total == size * (size - 1) // 2

PEERS = {"right": gives(0), "wrong": gives(1), "SciPy": gives(0)}
CASES = [
    Versus("toy/sum", make(1000), gives(0), PEERS, is_right, target=2, seconds=0),
    Versus("toy/broken", make(1000), gives(1), {}, is_right, seconds=0),
    Versus("toy/real", make(1000), gives(0), {}, is_right, graph="absent"),
    Versus("other", make(1000), gives(0), {}, is_right),
    Growth("toy/growth", make(1000), make(10_000), gives(0), is_right, lambda size, _: size, seconds=0),
]
"""


def test_a_new_file_of_cases_is_found_checked_and_reported(tmp_path):
    for folder in ("benchmarks", "examples"):
        shutil.copytree(Path(__file__).parents[2] / folder, tmp_path / folder)
    (tmp_path / "benchmarks/minibatch/cases/toy.py").write_text(CASES)
    options = ["--minibatch", "--only", "^toy/", "--shrink", "10", "--without", "scipy", "--threads", "1"]
    command = [sys.executable, "-m", "benchmarks", *options]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert done.stderr.endswith("leave out:\ntoy/broken: a wrong result\n"), done.stderr
    results = json.loads((tmp_path / "build/bench/minibatch.json").read_text())
    assert [row["name"] for row in results["peers"]] == ["toy/sum", "toy/broken"]
    finished = {name: "best" in times for name, times in results["peers"][0]["times"].items()}
    assert finished == {OURS: True, "right": True, "wrong": False}
    assert [times["count"] for times in results["growth"][0]["times"].values()] == [100, 1000]
    assert "Skipping toy/real" in done.stdout
    assert report.summary(results) in done.stdout


def test_each_case_is_held_to_its_own_target():
    def versus(target, peer):
        return {"name": "v", "target": target, "tuned": False, "times": {OURS: {"best": 1}, "peer": peer}}

    sizes = {"small": {"best": 1, "count": 10}, "large": {"best": 16, "count": 100}}
    peers = [versus(2, {"best": 3}), versus(5, {"best": 3}), versus(None, {"best": 3}), versus(2, {"failure": "late"})]
    growth = [{"name": "g", "target": target, "times": sizes} for target in (1.5, 2)]
    lines = report.summary({"machine": {}, "peers": peers, "growth": growth}).splitlines()
    assert [line.split(" | ")[-1][:-2] for line in lines if line.startswith(("| v", "| g"))] == [
        "at least 2: met",
        "at least 5: MISSED",
        "none",
        "at least 2: not measured",
        "at most 1.5: MISSED",
        "at most 2: met",
    ]
