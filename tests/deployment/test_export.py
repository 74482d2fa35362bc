"""MindIR files with dynamic sizes, run by a process that did not export them."""

import re

import mindspore as ms
import pytest
import released
from ops import ASCEND_ONLY
from support import assert_close, ints, reference, run_python, to_arrays, to_tensors

import ms_ops_gnn
from ms_ops_gnn._generated.tables import PRIMITIVES

LOAD = """
import sys, mindspore as ms
from deployment.released import check
check("release_0_1", sys.argv[1])
ms.set_context(mode=ms.GRAPH_MODE)
check("release_0_1", sys.argv[1])
"""


def test_a_new_process_runs_an_export_on_other_sizes(tmp_path):
    released.export("release_0_1", tmp_path)
    run_python("-c", LOAD, tmp_path)


@pytest.mark.parametrize("name", sorted(path.stem for path in released.FOLDER.glob("release_*.mindir")))
def test_a_released_file_still_runs(name):
    released.check(name)


def test_the_released_files_hold_every_primitive_and_no_path():
    content = b"".join(path.read_bytes() for path in released.FOLDER.glob("release_*.mindir"))
    assert set(re.findall(rb"REF::(Gnn[A-Za-z]+)", content)) == {
        PRIMITIVES[op].encode() for op in PRIMITIVES.keys() - ASCEND_ONLY
    }
    assert not re.search(rb"\.py\b|site-packages", content)


class Sampled(ms.nn.Cell):
    def construct(self, indptr, indices, seeds):
        return ms_ops_gnn.neighbor_sample(indptr, indices, seeds, [2, 1], seed=0)


def test_an_exported_sample_of_two_hops(tmp_path, graph_mode):
    """num_neighbors is a tuple, which a graph passes whole only while its primitive keeps an attribute."""
    graph = ints([0, 2, 4, 4, 7, 8]), ints([3, 1, 0, 3, 4, 1, 2, 0])
    ms.export(Sampled(), *to_tensors((*graph, ints([1]))), file_name=str(tmp_path / "hops"), file_format="MINDIR")
    loaded = ms.nn.GraphCell(ms.load(str(tmp_path / "hops.mindir")))
    for seeds in ints([[3], [2]]):
        sample = to_arrays(tuple(loaded(*to_tensors((*graph, seeds)))))
        assert_close(sample, reference.neighbor_sample(*graph, seeds, [2, 1], seed=0))
