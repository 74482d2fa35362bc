"""MindIR files with dynamic sizes, run by a process that did not export them."""

import re
from pathlib import Path

import exported_messages
import exported_model
import exported_points
import exported_sampling
import exported_triplets
from support import run_python

from ms_ops_gnn._generated.tables import PRIMITIVES

# Never export these files again: that today's code opens them is the test. A release that adds a primitive adds a file.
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


def test_a_released_sampler_still_draws_the_same():
    exported_model.check_sampler(RELEASED.with_name("release_0_2.mindir"))


def test_released_message_passing_still_runs():
    exported_messages.check(RELEASED.with_name("release_0_2_messages.mindir"))


def test_released_operators_on_points_still_run():
    exported_points.check(RELEASED.with_name("release_0_2_points.mindir"))


def test_released_triplets_still_run():
    exported_triplets.check(RELEASED.with_name("release_0_3_triplets.mindir"))


def test_released_sampling_and_sparse_products_still_run():
    exported_sampling.check(RELEASED.with_name("release_0_2_sampling.mindir"))


def test_the_released_files_hold_every_primitive_and_no_path():
    content = b"".join(path.read_bytes() for path in RELEASED.parent.glob("release_*.mindir"))
    assert set(re.findall(rb"REF::(Gnn[A-Za-z]+)", content)) == {name.encode() for name in PRIMITIVES.values()}
    assert not re.search(rb"\.py\b|site-packages", content)
