"""MindIR files with dynamic sizes, run by a process that did not export them."""

import re
from pathlib import Path

import exported_model
from support import run_python

# Never export this file again: that today's code opens it is the test. A release that adds a primitive adds a file.
RELEASED = Path(__file__).with_name("release_0_1.mindir")

LOAD = """
import sys
sys.path.insert(0, sys.argv[1])
import exported_model, mindspore as ms
exported_model.check(sys.argv[2])
ms.set_context(mode=ms.GRAPH_MODE)
exported_model.check(sys.argv[2])
"""


def test_a_new_process_runs_an_export_on_other_sizes(tmp_path):
    exported_model.export(tmp_path / "model.mindir")
    run_python("-c", LOAD, Path(__file__).parent, tmp_path / "model.mindir")


def test_a_released_file_still_runs():
    exported_model.check(RELEASED)


def test_the_released_file_holds_twelve_primitives_and_no_path():
    content = RELEASED.read_bytes()
    assert len(set(re.findall(rb"REF::(Gnn[A-Za-z]+)", content))) == 12
    assert not re.search(rb"\.py\b|site-packages", content)
