"""Under the GE backend, which can run neither route, the error says which setting to change."""

from pathlib import Path

import mindspore as ms
import pytest
from support import raises, run_python

import ms_ops_gnn

ARGUMENTS = ms.Tensor([1.0, 2.0, 6.0]), ms.Tensor([0, 3])


def largest(src, indptr):
    return ms_ops_gnn.segment_max_csr(src, indptr)


class Largest(ms.nn.Cell):
    def construct(self, src, indptr):
        return src.segment_max_csr(indptr)


def test_jit():
    with raises(RuntimeError, "segment_max_csr", 'Replace backend="GE" with "ms_backend"'):
        ms.jit(largest, backend="GE")(*ARGUMENTS)
    assert ms.jit(largest, backend="ms_backend")(*ARGUMENTS).tolist() == [6]


@pytest.mark.parametrize(
    ("config", "advice"), [({"jit_level": "O2"}, 'jit_level="O2" with "O0"'), ({"backend": "GE"}, 'backend="GE" with')]
)
def test_a_cells_config(graph_mode, config, advice):
    net = Largest()
    net.set_jit_config(ms.JitConfig(**config))
    with raises(RuntimeError, "segment_max_csr", advice):
        net(*ARGUMENTS)


CONTEXT = f"""
import sys, mindspore as ms
ms.set_device("Ascend")
ms.set_context(mode=ms.GRAPH_MODE, jit_config={{"jit_level": "O2"}})
sys.path.append({str(Path(__file__).parent)!r})
from test_ge import ARGUMENTS, Largest
try:
    Largest()(*ARGUMENTS)
except RuntimeError as error:
    print(error)
"""


def test_the_context():
    assert 'Replace jit_level="O2" with "O0" in ms.set_context' in run_python("-c", CONTEXT)
