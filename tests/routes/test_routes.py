"""What only the choice of a route, or the py_method route, can get wrong. docs/routes.md states each."""

import ast
import inspect
from pathlib import Path

import mindspore as ms
import numpy as np
import pytest
from support import array, assert_close, ints, raises, to_arrays, to_tensors
from support.calls import make_call
from support.graphs import Program

import ms_ops_gnn
from ms_ops_gnn._dispatch import _routing
from ms_ops_gnn._enums import COO, SCATTER, SUM
from ms_ops_gnn._fallback import reductions
from ms_ops_gnn._generated import primitives, routes

pytestmark = pytest.mark.filterwarnings("ignore:ms_ops_gnn is taking its slow route")


@pytest.fixture
def py_method(monkeypatch):
    monkeypatch.setattr(_routing, "_FORCED", "py_method")


def test_only_constants_reach_a_route_by_keyword():
    """MindSpore compiles no other keyword in a bprop, from which a user may call any function."""
    calls = [
        node
        for path in Path(ms_ops_gnn.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call) and ast.unparse(node.func).startswith("routes.")
    ]
    assert calls
    for call in calls:
        parameters = inspect.signature(getattr(routes, call.func.attr)).parameters
        for keyword in call.keywords:
            is_constant = isinstance(keyword.value, ast.Constant)
            assert is_constant or parameters[keyword.arg].kind == inspect.Parameter.KEYWORD_ONLY, ast.unparse(call)


def test_py_method_refuses_an_argument_that_numpy_makes_inside_a_graph(py_method):
    def function(x, counts):
        return ms_ops_gnn.segment_csr(x, ms.Tensor(np.cumsum(counts.asnumpy())))

    with raises(TypeError, "segment_csr", "call NumPy outside the compiled function"):
        ms.jit(function)(ms.Tensor([1.0, 2.0, 6.0]), ms.Tensor([0, 3])).asnumpy()


@pytest.mark.parametrize("words", ["Layer", "Layer: ends[1, {}] = {}", "Layer: node {}", "Layer: {a} {}: {} {}"])
@pytest.mark.parametrize(
    ("index", "layout", "size"),
    [([0, -4, 1], SCATTER, 2), ([[0, 0], [0, 0], [0, 7]], SCATTER, 2), ([0, 1, 0], COO, 2), ([0, 0, 0], SCATTER, -1)],
    ids=["negative", "out_of_range", "unsorted", "size"],
)
def test_a_callers_own_words_are_the_same_on_both_routes(words, index, layout, size):
    messages = set()
    for reduce in primitives.segment_reduce, reductions.segment_reduce:
        with pytest.raises(ValueError, match="Layer: ") as error:
            to_arrays(reduce(ms.ops.ones((3, 2)), ms.Tensor(index), None, layout, 0, size, SUM, False, words))
        messages.add(str(error.value).partition("Layer: ")[2].splitlines()[0])
    assert len(messages) == 1, messages


def with_open_lengths(program, name):
    net = program.cell(name)
    net.set_inputs(*(ms.Tensor(shape=[None] * tensor.ndim, dtype=tensor.dtype) for tensor in program.arguments))
    return net


@pytest.mark.parametrize(
    ("label", "name"), [("add_sample", "src2"), ("scatter_sum", "src"), ("spmm_csr-sum-weight", "weight")]
)
def test_an_open_length_of_one_is_not_broadcast(graph_mode, py_method, label, name):
    good = make_call(label)
    bad = good.replace(**{name: good.arguments[name][:1].copy()})
    with pytest.raises(ValueError) as eager:
        bad.run()
    programs = [Program({label: call}, "package", with_derivatives=False) for call in (good, bad)]
    net = with_open_lengths(programs[0], "values")
    assert_close(programs[0].run(net)[0], good.expected())
    with raises((ValueError, RuntimeError), good.name, str(eager.value).partition(": ")[2].splitlines()[0]):
        programs[1].run(net)


def cubes(x, index):
    out = ms_ops_gnn.scatter_sum(x, index)
    return (out * out * out).sum()


def slope(x, index):
    return ms.grad(cubes)(x, index).sum()


def test_a_length_that_data_decides_has_one_derivative_in_a_graph_and_two_outside(py_method):
    arguments = to_tensors((array([1, 2, 6]), ints([0, 0, 1])))
    assert_close(to_arrays(ms.grad(slope)(*arguments)), [36, 36, 36])
    assert_close(to_arrays(ms.jit(ms.grad(cubes))(*arguments)), [27, 27, 108])
    with raises(RuntimeError, "ms_ops_gnn", "no second derivative through a length that it leaves open"):
        ms.jit(ms.grad(slope))(*arguments)


def test_an_eager_third_derivative(py_method):
    third = ms.grad(lambda x, index: ms.grad(slope)(x, index).sum())
    assert_close(to_arrays(third(*to_tensors((array([1, 2, 6]), ints([0, 0, 1]))))), [24, 24, 6])


def test_an_example_under_vmap_takes_the_host_route(py_method):
    def best(x):
        return ms_ops_gnn.segment_topk_csr(x, ms.Tensor([0, 3]), 1, True, 1)[1]

    assert ms.vmap(best)(ms.Tensor(array([[1, 5, 2], [7, 0, 3]]))).tolist() == [[1], [0]]


def test_an_open_rank_is_refused(graph_mode, py_method):
    program = Program({"": make_call("scatter_sum")}, "package", with_derivatives=False)
    net = program.cell("values")
    with raises(TypeError, "scatter_sum", "must know each tensor's rank"):
        net.set_inputs(*(ms.Tensor(shape=None, dtype=tensor.dtype) for tensor in program.arguments))
        program.run(net)
