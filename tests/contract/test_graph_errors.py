"""Bad input in a graph: shapes and dtypes fail while it compiles, index values when it runs."""

import mindspore as ms
import numpy as np
import pytest
from support import array, assert_close, ints, raises
from support.calls import make_call
from support.graphs import Program


def program_of(label, changes):
    return Program({label: make_call(label).replace(**changes)}, "package", with_derivatives=False)


@pytest.mark.any_route
@pytest.mark.parametrize(
    ("label", "changes", "kind", "parts"),
    [
        ("segment_max_csr", {"indptr": array([0, 7])}, TypeError, ["indptr", "float32"]),
        ("segment_sum_csr", {"src": np.zeros(7, bool)}, TypeError, ["src", "bool"]),
        ("segment_sum_csr", {"src": 3}, TypeError, ["src", "Tensor"]),
        ("segment_sum_csr", {"indptr": [0, 7]}, TypeError, ["indptr", "Tensor"]),
        ("scatter_softmax", {"src": ints([0] * 7)}, TypeError, ["src", "int64"]),
        ("segment_sum_csr", {"indptr": ints([[0, 1], [0, 1]])}, ValueError, ["indptr", "[2, 2]"]),
        ("segment_sum_csr-start", {"optional_out": array([0])}, ValueError, ["optional_out", "[1]"]),
        ("segment_csr", {"reduce": "median"}, ValueError, ["reduce", "median"]),
        ("scatter_sum", {"dim": 2}, ValueError, ["dim = 2"]),
        ("scatter_sum", {"dim_size": -1}, ValueError, ["dim_size = -1"]),
        ("scatter_sum", {"dim_size": 2.5}, TypeError, ["dim_size"]),
        ("spmm_csr-sum", {"weight": array([1])}, ValueError, ["weight", "[1]"]),
        ("sddmm_csr-dot", {"op": "pow"}, ValueError, ["op", "pow"]),
        ("gat_attention_csr", {"score_dst": array([[1]])}, ValueError, ["score_dst", "[1, 1]"]),
        ("add_sample", {"src2": array([1])}, ValueError, ["src2", "[1]"]),
    ],
)
def test_refused_at_compile_time(graph_mode, label, changes, kind, parts):
    program = program_of(label, changes)
    with raises(kind, program.calls[label].name, *parts):
        program.cell("values").compile(*program.arguments)


# Few cases, because MindSpore takes seconds to give up on a graph that has raised.
@pytest.mark.any_route
@pytest.mark.parametrize(
    ("mode", "label", "changes", "message"),
    [
        ("jit", "segment_max_csr", {"indptr": ints([0, 2, 3, 9])}, "indptr[3] = 9 is past the 7 rows of src"),
        ("GRAPH_MODE", "segment_sum_coo", {"index": ints([0, 2, 1, 2, 2, 2, 2])}, "index[2] = 1 is below the 2"),
        ("jit", "scatter_add", {"index": ints([0, -1, 0, 0, 0, 0, 0])}, "index[1] = -1 is negative"),
        ("GRAPH_MODE", "spmm_csr-sum", {"indices": ints([0, 4, 0, 0, 0, 0, 0])}, "indices[1] = 4 is out of range"),
        ("jit", "scatter_sum", {"src": array([[]]), "index": ints([5])}, "index[0] = 5 is out of range for size 5"),
    ],
)
def test_refused_at_run_time(request, mode, label, changes, message):
    if mode == "GRAPH_MODE":
        request.getfixturevalue("graph_mode")
    bad, good = program_of(label, changes), program_of(label, {})
    compiled = (lambda p: p.cell("values")) if mode == "GRAPH_MODE" else (lambda p: ms.jit(p.function("values")))
    with raises((ValueError, RuntimeError), bad.calls[label].name, message):
        bad.run(compiled(bad))
    assert_close(good.run(compiled(good))[0], good.calls[label].expected())


def test_a_misfit_between_dynamic_shapes_is_refused_at_run_time(graph_mode):
    program = program_of("scatter_sum", {"index": ints([0, 1])})
    net = program.cell("values")
    net.set_inputs(*(ms.Tensor(shape=[None] * tensor.ndim, dtype=tensor.dtype) for tensor in program.arguments))
    with raises((ValueError, RuntimeError), "scatter_sum", "index has 2 entries for the 7 rows"):
        program.run(net)
