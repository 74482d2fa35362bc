"""edge_index_to_csr: literal cases, errors, and any small graph against NumPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import INDEX_DTYPES, array, check, ints, raises, run

pytestmark = pytest.mark.eager


def lists(*arguments, **options):
    return [part.tolist() for part in run("edge_index_to_csr", *arguments, **options)]


def test_new_loops_end_their_rows_and_dropped_edges_follow_the_last():
    edges = ints([[2, 1, -1, 0, 1], [0, 1, 2, -4, 0]])
    assert lists(edges, 3, ignore_negative=True) == [[0, 2, 3, 3], [2, 1, 1, -1, -1], [0, 4, 1, 2, 3]]
    assert lists(edges, 3, True, True) == [[0, 3, 4, 5], [2, 1, 0, 1, 2, 1, -1, -1], [0, 4, 5, 6, 7, 1, 2, 3]]


@given(st.tuples(*[st.integers(1, 6)] * 2), st.booleans(), st.booleans(), st.sampled_from(INDEX_DTYPES), st.data())
def test_any_small_graph(sizes, add_self_loops, ignore_negative, dtype, data):
    pairs = data.draw(st.lists(st.tuples(*(st.integers(-2 * ignore_negative, size - 1) for size in sizes))))
    check("edge_index_to_csr", np.array(pairs, dtype).reshape(-1, 2).T.copy(), sizes, add_self_loops, ignore_negative)


@pytest.mark.parametrize(
    ("arguments", "kind", "message"),
    [
        ((ints([[0, 3], [0, 1]]), 3), ValueError, "edge_index[0, 1] = 3 is out of range for size 3"),
        ((ints([[0, 2], [0, 2]]), (3, 2)), ValueError, "edge_index[1, 1] = 2 is out of range for size 2"),
        ((ints([[0, 1], [-1, 1]]), 3), ValueError, "edge_index[1, 0] = -1 is negative"),
        ((ints([[-1], [3]]), 3, False, True), ValueError, "edge_index[1, 0] = 3 is out of range for size 3"),
        ((ints([[0, 1]] * 3), 3), ValueError, "edge_index must have shape [2, edges], got [3, 2]"),
        ((array([[0], [1]]), 3), TypeError, "edge_index must be"),
        ((ints([[0], [1]]), -1), ValueError, "num_nodes"),
        ((ints([[0], [1]]), (2, 2, 2)), ValueError, "num_nodes must be an int or a pair"),
    ],
)
def test_errors(arguments, kind, message):
    with raises(kind, "edge_index_to_csr", message):
        run("edge_index_to_csr", *arguments)
