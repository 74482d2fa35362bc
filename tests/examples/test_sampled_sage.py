import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from examples import dataset, sampled_sage

ROOT = Path(__file__).parents[2]
CORA = ROOT.parent / "shared" / "data" / "cora.npz"


def accuracy_in(printed):
    return float(re.findall(r"test accuracy (\S+)%", printed)[0])


@pytest.fixture
def graph(tmp_path):
    """A node's class is that of most of its sources, and shows in their features but not in its own."""
    rng, nodes = np.random.default_rng(0), 200
    y, shown = rng.integers(2, size=(2, nodes))
    sources = [rng.choice(np.flatnonzero(shown == label), 8, replace=False) for label in y]
    edge_index = np.stack([np.concatenate(sources), np.arange(nodes).repeat(8)])
    np.savez(tmp_path / "graph.npz", edge_index=edge_index, x=np.eye(2)[shown], y=y)
    return tmp_path / "graph.npz"


def test_it_learns_from_the_sources(monkeypatch, capsys, graph):
    monkeypatch.setattr(sys, "argv", ["sampled_sage", str(graph), "--batch-size", "20", "--neighbors", "3", "2"])
    sampled_sage.main()
    printed = capsys.readouterr()
    assert accuracy_in(printed.out) > 95 and "40/40" in printed.err


def test_two_workers_share_the_batches_and_keep_the_same_weights(tmp_path, graph):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        port = unused.getsockname()[1]
    settings = {"VENV": sys.prefix, "PORT": port, "GRAPH": graph, "LOG_DIR": tmp_path, "ARGS": "--batch-size 10"}
    command = ["make", "--old-file=build", "sampled-sage-distributed", *(f"{k}={v}" for k, v in settings.items())]
    subprocess.run(command, cwd=ROOT, env=os.environ | {"MAKEFLAGS": ""}, check=True, timeout=300)
    first, second = ((tmp_path / f"worker_{rank}.log").read_text() for rank in range(2))
    assert "process 1 of 2" in first and "process 2 of 2" in second and "40/40" in first
    assert re.findall(r"norm of .*", first) == re.findall(r"norm of .*", second) and accuracy_in(first) > 95


@pytest.mark.skipif(not CORA.exists(), reason=f"{CORA} is absent")
def test_on_cora_it_is_within_two_points_of_training_on_the_whole_graph():
    data, parse = dataset.load_npz(CORA), sampled_sage.make_parser().parse_args
    sampled, whole = (sampled_sage.train(data, parse(options))[1] for options in ([], ["--full-batch"]))
    assert whole > 0.77 and abs(sampled - whole) <= 0.02
