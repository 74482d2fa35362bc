"""Floats that round to one float32, in one graph."""

import mindspore as ms
import numpy as np
from support import assert_close, run_python, to_arrays

import ms_ops_gnn as gnn
from ms_ops_gnn import utils


def calls(x, edge_index, number, tenth):
    return (
        gnn.radius_graph(x, number),
        gnn.radius_graph_pbc(x, number, x[2:])[0],
        gnn.grid_cluster(x, number),
        gnn.fps(x, None, tenth, False),
        utils.add_self_loops(edge_index, x[0], number, 2)[1],
    )


def both(x, edge_index):
    return calls(x, edge_index, 1.0, 0.2), calls(x, edge_index, 1.00000001, 0.200000005)


def test_each_call_gets_its_own_float():
    arguments = ms.Tensor(np.r_[[[0.0, 0, 0], [1, 0, 0]], 9 * np.eye(3)]), ms.Tensor([[0, 1, 1], [1, 0, 1]])
    eager, compiled = to_arrays(both(*arguments)), to_arrays(ms.jit(both)(*arguments))
    assert not any(np.array_equal(one, other) for one, other in zip(*eager))
    assert all(np.array_equal(*pair) for pair in zip(eager[0] + eager[1], compiled[0] + compiled[1]))
    assert_close(compiled[1][0], np.array([[1, 0], [0, 1]]))


def test_a_float_argument_compiles_again():
    @ms.jit
    def graph(x, r):
        return gnn.radius_graph(x, r)

    x = ms.Tensor(np.array([0.0, 1.0]))
    assert [graph(x, r).asnumpy().shape[1] for r in (1.0, 1.0 + 1e-8)] == [0, 2]


STOCK = """
import mindspore as ms

text = ms.ops.constexpr(lambda number: repr(number), reuse_result=False)

def passed_on(number):
    return text(number)

@ms.jit
def both(x):
    return passed_on(1.0), passed_on(1.00000001)

print(*both(ms.Tensor(0)))
"""


def test_mindspore_still_needs_it(tmp_path):
    (tmp_path / "stock.py").write_text(STOCK)
    assert run_python(tmp_path / "stock.py").split() == ["1.0", "1.0"]
