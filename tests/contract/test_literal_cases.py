"""Worked examples. Each is also asked of the reference, which keeps that honest."""

import itertools

import numpy as np
import pytest
from support import DTYPES, INDEX_DTYPES, array, assert_close, assert_equal, ints, reference, run

pytestmark = pytest.mark.eager

SRC = [[1, 6], [3, 2], [5, 4], [2, 8], [5, 3]]
INDPTR, INDEX = [0, 2, 2, 5], [0, 0, 2, 2, 2]
START = [[4, 2], [7, 7], [3, 9]]
REDUCED = {
    "sum": ([[4, 8], [0, 0], [12, 15]], [[8, 10], [7, 7], [15, 24]]),
    "add": ([[4, 8], [0, 0], [12, 15]], [[8, 10], [7, 7], [15, 24]]),
    "mean": ([[2, 4], [0, 0], [4, 5]], [[4, 5], [7, 7], [5, 8]]),
    "mul": ([[3, 12], [1, 1], [50, 96]], [[12, 24], [7, 7], [150, 864]]),
    "min": ([[1, 2], [0, 0], [2, 3]], [[1, 2], [7, 7], [2, 3]]),
    "max": ([[3, 6], [0, 0], [5, 8]], [[4, 6], [7, 7], [5, 9]]),
}
ARGS = {
    "min": ([[0, 1], [5, 5], [3, 4]], [[0, 5], [5, 5], [3, 4]]),
    "max": ([[1, 0], [5, 5], [2, 3]], [[5, 0], [5, 5], [2, 5]]),
}
FAMILIES = [("segment_{}_csr", INDPTR), ("segment_{}_coo", INDEX), ("scatter_{}", INDEX)]


@pytest.mark.parametrize("reduce", REDUCED)
@pytest.mark.parametrize(("pattern", "index"), FAMILIES)
def test_reductions(pattern, index, reduce):
    generic = pattern.replace("_{}", "")
    for dtype, index_dtype in zip(DTYPES, itertools.cycle(INDEX_DTYPES)):
        arguments = array(SRC, dtype), array(index, index_dtype)
        for start, expected in zip((None, array(START, dtype)), REDUCED[reduce]):
            expected = np.array(expected).astype(dtype) if "int" in dtype else expected
            assert_equal(run(pattern.format(reduce), *arguments, optional_out=start), expected, dtype)
            assert_equal(getattr(reference, generic)(*arguments, optional_out=start, reduce=reduce), expected)
            if dtype == "float32":
                assert_equal(run(generic, *arguments, optional_out=start, reduce=reduce), expected, dtype)


@pytest.mark.parametrize("index_dtype", INDEX_DTYPES)
@pytest.mark.parametrize("reduce", ARGS)
@pytest.mark.parametrize(("pattern", "index"), FAMILIES)
def test_arg(pattern, index, reduce, index_dtype):
    name, arguments = pattern.format(reduce), (array(SRC), array(index, index_dtype))
    for start, values, arg in zip((None, array(START)), REDUCED[reduce], ARGS[reduce]):
        expected = values, array(arg, index_dtype)
        assert_close(run(name, *arguments, optional_out=start, return_arg=True), expected)
        assert_equal(getattr(reference, name)(*arguments, optional_out=start, return_arg=True)[1], arg, index_dtype)


ROW = array([1, 2, 3, 4])
GRID = array([[1, 2, 3, 4], [5, 6, 7, 8]])
CUBE = array(np.arange(8).reshape(2, 2, 2))
X = array([[1, 2], [3, 4], [5, 6]])
GRAPH = ints([0, 2, 2, 3]), ints([2, 0, 1])
LOG3, LOG4 = np.log(3), np.log(4)
SCORES = array([0, LOG3, 5])
THIRDS = [[[2, 3]], [[0, 0]], [[3, 4]]]

EXAMPLES = [
    ("segment_csr", (ROW, ints([0, 1, 4])), [1, 9]),
    ("segment_csr", (ROW, ints([0, 1, 4]), array([1, 1]), "max"), [1, 4]),
    ("segment_sum_csr", (ROW, ints([1, 2, 3])), [2, 3]),
    ("segment_max_csr", (ROW, ints([4, 4])), [0]),
    ("segment_sum_csr", (GRID, ints([[0, 1, 4], [0, 3, 3]])), [[1, 9], [18, 0]]),
    ("segment_sum_csr", (GRID, ints([[0, 1, 4]])), [[1, 9], [5, 21]]),
    ("segment_sum_csr", (CUBE, ints([[[0, 1]], [[1, 2]]])), [[[0], [2]], [[5], [7]]]),
    ("segment_sum_csr", (CUBE, ints([[[0, 1], [1, 2]]])), [[[0], [3]], [[4], [7]]]),
    ("segment_sum_csr", (CUBE, ints([0, 2])), [[[4, 6], [8, 10]]]),
    ("segment_coo", (ROW, ints([1, 1, 1, 3])), [0, 6, 0, 4]),
    ("segment_coo", (ROW, ints([0, 0, 1, 1]), None, 3, "mul"), [2, 12, 1]),
    ("segment_sum_coo", (GRID, ints([[0, 0, 0, 1], [1, 2, 2, 2]])), [[6, 4, 0], [0, 5, 21]]),
    ("segment_sum_coo", (GRID, ints([[0, 0, 0, 1]])), [[6, 4], [18, 8]]),
    ("segment_sum_coo", (ROW, ints([0, 0, 0, 0]), array([1, 1, 1])), [11, 1, 1]),
    ("scatter", (ROW, ints([2, 0, 2, 0])), [6, 0, 4]),
    ("scatter", (ROW, ints([1, 0, 1, 0]), 0, None, 3, "mean"), [3, 2, 0]),
    ("scatter_sum", (GRID, ints([1, 1])), [[0, 0, 0, 0], [6, 8, 10, 12]]),
    ("scatter_sum", (GRID, ints([1, 0, 1, 1]), 1), [[2, 8], [6, 20]]),
    ("scatter_sum", (GRID, ints([1, 0, 1, 1]), -1), [[2, 8], [6, 20]]),
    ("scatter_sum", (GRID, ints([[0, 1, 0, 1], [1, 1, 0, 0]]), 0), [[1, 0, 10, 8], [5, 8, 0, 4]]),
    ("scatter_sum", (GRID, ints([[0, 1, 0, 1], [1, 1, 0, 0]]), 1), [[4, 6], [15, 11]]),
    ("scatter_sum", (GRID, ints([[0], [1]]), 1), [[10, 0], [0, 26]]),
    ("scatter_sum", (CUBE, ints([[0, 0], [1, 0]]), 1), [[[2, 4], [0, 0]], [[6, 7], [4, 5]]]),
    ("scatter_sum", (CUBE, ints([[0, 0], [1, 0]]), 2), [[[1, 0], [5, 0]], [[0, 9], [13, 0]]]),
    ("scatter_max", (ROW, ints([1, 0, 1, 0]), 0, None, 3), [4, 3, 0]),
    ("gather_csr", (ROW, ints([0, 2, 2, 3, 4])), [1, 1, 3, 4]),
    ("gather_csr", (ROW, ints([1, 2, 2, 3, 3]), 5), [0, 1, 3, 0, 0]),
    ("gather_csr", (GRID, ints([[0, 1, 1, 1, 2], [1, 1, 3, 3, 3]])), [[1, 4, 0], [0, 6, 6]]),
    ("gather_coo", (ROW, ints([0, 0, 3])), [1, 1, 4]),
    ("gather_coo", (GRID, ints([[1, 3]])), [[2, 4], [6, 8]]),
    ("segment_softmax_csr", (SCORES, ints([0, 2, 2, 3])), [0.25, 0.75, 1]),
    ("segment_softmax_csr", (SCORES, ints([1, 2])), [0, 1, 0]),
    ("segment_log_softmax_csr", (SCORES, ints([0, 2])), [-LOG4, LOG3 - LOG4, 0]),
    ("segment_logsumexp_csr", (SCORES, ints([0, 2, 2, 3])), [LOG4, -np.inf, 5]),
    ("segment_std_csr", (ROW, ints([0, 3, 3, 4])), [1, 0, 0]),
    ("segment_std_csr", (ROW, ints([0, 2, 3]), False), [0.5, 0]),
    ("scatter_softmax", (SCORES, ints([2, 2, 0])), [0.25, 0.75, 1]),
    ("scatter_log_softmax", (SCORES, ints([2, 2, 0])), [-LOG4, LOG3 - LOG4, 0]),
    ("scatter_logsumexp", (SCORES, ints([2, 2, 0]), 0, 4), [5, -np.inf, LOG4, -np.inf]),
    ("scatter_std", (ROW, ints([2, 2, 2, 0])), [0, 0, 1]),
    ("scatter_std", (ROW, ints([0, 1, 0, 1]), 0, 3, False), [1, 1, 0]),
    ("spmm_csr", (X, *GRAPH), [[6, 8], [0, 0], [3, 4]]),
    ("spmm_csr", (X, *GRAPH, None, "add"), [[6, 8], [0, 0], [3, 4]]),
    ("spmm_csr", (X, *GRAPH, array([1, -1, 2]), "mean"), [[2, 2], [0, 0], [6, 8]]),
    ("spmm_csr", (X, *GRAPH, array([-1, 1, 2]), "min"), [[-5, -6], [0, 0], [6, 8]]),
    ("spmm_csr", (X, *GRAPH, array([-1, -1, -2]), "max"), [[-1, -2], [0, 0], [-6, -8]]),
    ("spmm_csr", (X[:, :, None], *GRAPH, array([[1, 0], [0, 1], [2, 3]])), [[[5], [2]], [[0], [0]], [[6], [12]]]),
    ("spmm_csr", (X, ints([1, 2]), ints([-7, 1, 99])), [[3, 4]]),
    ("sddmm_csr", (X, X, *GRAPH), [17, 5, 39]),
    ("sddmm_csr", (X, X, *GRAPH, "add"), [[6, 8], [2, 4], [8, 10]]),
    ("sddmm_csr", (X, X, *GRAPH, "sub"), [[-4, -4], [0, 0], [2, 2]]),
    ("sddmm_csr", (X, X, *GRAPH, "mul"), [[5, 12], [1, 4], [15, 24]]),
    ("sddmm_csr", (X[:1], X, ints([1, 2]), ints([-7, 1, 99])), [0, 11, 0]),
    ("gat_attention_csr", (X[:, None], array([[LOG3], [9], [0]]), array([[1], [1], [1]]), *GRAPH), THIRDS),
    ("gat_attention_csr", (X[:, None], array([[5 * LOG3], [9], [0]]), array([[-9], [1], [1]]), *GRAPH), THIRDS),
    ("gat_attention_csr", (X[:, None], array([[2 * LOG3], [9], [0]]), array([[-9], [1], [1]]), *GRAPH, 0.5), THIRDS),
    (
        "gat_attention_csr",
        (X[:, None], array([[0], [0], [0]]), array([[0], [0], [0]]), *GRAPH, 0.2, array([[2], [0], [3]])),
        [[[5, 6]], [[0, 0]], [[9, 12]]],
    ),
    (
        "coo_to_csr",
        (ints([2, 0, 2, 0]), ints([7, 6, 5, 4]), 4),
        (ints([0, 2, 2, 4, 4]), ints([6, 4, 7, 5]), ints([1, 3, 0, 2])),
    ),
    (
        "csr_transpose",
        (ints([0, 2, 2, 4]), ints([2, 0, 2, 2]), 4),
        (ints([0, 1, 1, 4, 4]), ints([0, 0, 2, 2]), ints([1, 0, 2, 3])),
    ),
    (
        "csr_transpose",
        (ints([1, 2, 3]), ints([-7, 1, 0, 99]), 2),
        (ints([0, 1, 2]), ints([1, 0, 0, 0]), ints([2, 1, 0, 3])),
    ),
    ("ind2ptr", (ints([1, 1, 3]), 5), ints([0, 0, 2, 2, 3, 3])),
    ("ptr2ind", (ints([0, 0, 2, 2, 3, 3]),), ints([1, 1, 3])),
    ("ptr2ind", (ints([1, 1, 3]), 4), ints([0, 1, 1, 0])),
    ("coalesce_edges", (ints([1, 0, 1, 1]), ints([2, 5, 0, 2])), (ints([0, 1, 1]), ints([5, 0, 2]), None)),
    ("coalesce_edges", (ints([1, 0, 1, 1]), ints([2, 5, 0, 2]), ROW), (ints([0, 1, 1]), ints([5, 0, 2]), [2, 3, 5])),
    ("coalesce_edges", (ints([3, 3, 3, 3]), ints([2, 2, 2, 2]), ROW, "mean"), (ints([3]), ints([2]), [2.5])),
    (
        "coalesce_edges",
        (ints([2**40, 2**40 + 1, 2**40]), ints([2**62, 0, 2**62])),
        (ints([2**40, 2**40 + 1]), ints([2**62, 0]), None),
    ),
    ("add_sample", (ROW, ROW), [2, 4, 6, 8]),
    ("add_sample", (array(1), array(2)), 3.0),
    ("add_sample", (array([200, 255], "uint8"), array([100, 1], "uint8")), array([44, 0], "uint8")),
]


def _as_float32(result):
    if isinstance(result, tuple):
        return tuple(map(_as_float32, result))
    return array(result) if result is not None and result.dtype.kind == "f" else result


@pytest.mark.parametrize(("name", "arguments", "expected"), EXAMPLES, ids=[example[0] for example in EXAMPLES])
def test_example(name, arguments, expected):
    assert_close(_as_float32(getattr(reference, name)(*arguments)), expected, label="the reference")
    assert_close(run(name, *arguments), expected)
