"""The checks of the benchmark's section on points. No time is asserted."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from benchmarks.points import checks, report
from benchmarks.points.cases import PointCase
from benchmarks.points.libraries import LIBRARIES, OURS


def test_a_small_run_checks_each_operator_and_reports(tmp_path):
    options = [
        "--points",
        "--without",
        "torch",
        "--threads",
        "1",
        "--shrink",
        "100",
        "--only",
        "cube/1x100000x|fps/far",
    ]
    command = [sys.executable, "-m", "benchmarks", *options, "--output", tmp_path / "results.json"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    results = json.loads((tmp_path / "points.json").read_text())
    assert (len(results["peers"]), len(results["growth"])) == (4, 4)
    assert report.summary(results) in done.stdout


@pytest.mark.parametrize(("op", "amount"), [("knn", 4), ("radius", 0.3), ("periodic", 0.3), ("fps", 9)])
def test_a_wrong_or_short_result_is_caught(op, amount):
    case = PointCase(op, "cube", 2, 100, amount)
    result = LIBRARIES[OURS](case, case.make())[OURS].run()
    assert checks.is_right(case, case.make(), result)
    assert not checks.is_right(case, case.make(), result[..., ::2])
    moved = result ^ 1 if op == "fps" else np.stack([result[0], result[1] ^ 1])
    assert not checks.is_right(case, case.make(), moved)


def test_the_ratio_is_to_the_fastest_peer_that_finished():
    def row(ours):
        return {
            "name": "n",
            "times": {OURS: {"best": ours}, "a": {"failure": "wrong"}, "b": {"best": 4}, "c": {"best": 9}},
        }

    growth = [{"name": "g", "times": {"10": {"best": 1}, "100": {"best": 16}}}]
    verdicts = report.summary({"machine": {}, "peers": [row(0.25), row(8)], "growth": growth}).splitlines()[-3:]
    assert [(line.split()[0], line.partition("Measured: ")[2][:4]) for line in verdicts] == [
        ("met", "2.83"),
        ("MISSED", "0.50"),
        ("MISSED", "1.60"),
    ]
