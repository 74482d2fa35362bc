"""Every call in PyNative, under ms.jit and in GRAPH_MODE: the same values, gradients and bits."""

import mindspore as ms
import numpy as np
import pytest
from shares import IN_FULL
from support import assert_close, available, to_arrays
from support.calls import (
    ANY_DTYPE,
    DIFFERENTIABLE,
    EVERY_CALL,
    FUNCTIONS,
    RECIPES,
    alias_of,
    function_of,
    make_call,
    shared_calls,
)
from support.graphs import Program, calls_of, compiled_nodes
from support.inputs import Inputs

import ms_ops_gnn
from ms_ops_gnn._mindspore import jit_trace, set_jit_context

SMALL = Inputs(width=2)
# MindSpore keeps a kernel from one run to the next, so a later run can be wrong where the first is right.
RUNS = 3
# One call for each path through a primitive or a gradient rule.
SAMPLE = [
    "segment_max_csr-start",
    "segment_mul_csr",
    "segment_mean_coo-start",
    "scatter_add",
    "gather_csr",
    "segment_log_softmax_csr",
    "scatter_std-biased",
    "spmm_csr-max-heads",
    "sddmm_csr-dot",
    "gat_attention_csr-scaled",
    "spmm_coo-mean",
    "coalesce_edges-weight",
    "coo_to_csr",
    "csr_transpose",
    "ptr2ind",
    "sample_neighbors_csr-weight",
    "add_sample",
]
EVERY_FUNCTION = list({function_of(label): label for label in EVERY_CALL}.values())


def half_of_sample(half):
    return SAMPLE if IN_FULL else SAMPLE[half::2]


@pytest.fixture(autouse=True)
def traceable(monkeypatch):
    """Trace capture reads the source of every caller, which `python -m` lacks, and stays switched on if it fails."""
    monkeypatch.setattr(jit_trace, "_get_caller_lines", lambda: ([__file__], [1]))
    yield
    set_jit_context(None)


def run_natively(program, function):
    """Runs a function that compiles, and checks that our primitives are nodes of its graph and Python is not."""
    with compiled_nodes() as kinds:
        result = program.run(function)
    assert "GnnSegmentReduce" in kinds and not set(kinds) & {"PyExecute", "PyInterpret", "Custom"}
    return result


def in_mode(request, mode, program, name):
    if mode == "GRAPH_MODE":
        request.getfixturevalue("graph_mode")
        return program.cell(name)
    return ms.jit(program.function(name))


def test_the_spellings_name_one_function():
    """So only a graph, which looks a method up in its own way, can tell them apart."""
    for name in FUNCTIONS:
        assert getattr(ms.ops, alias_of(name)) is getattr(ms.Tensor, alias_of(name)) is getattr(ms_ops_gnn, name)


@pytest.mark.eager
def test_pynative():
    program = Program(calls_of(EVERY_FUNCTION, SMALL), "method")
    for _ in range(RUNS):
        program.check(*program.run(program.function("values_and_gradients")))


@pytest.mark.parametrize(("mode", "spelling"), [("jit", "method"), ("GRAPH_MODE", "ops")])
def test_graph(request, mode, spelling):
    program = Program(calls_of(shared_calls(EVERY_CALL, int(mode == "jit"), 2), SMALL), spelling)
    outcome = run_natively(program, in_mode(request, mode, program, "values_and_gradients"))
    ms.set_context(mode=ms.PYNATIVE_MODE)
    program.check(*outcome)
    program.check_eager_bits(*outcome)


@pytest.mark.any_route
@pytest.mark.parametrize("mode", ["jit", "GRAPH_MODE"])
def test_a_sample_in_a_graph(request, mode):
    program = Program(calls_of(half_of_sample(int(mode == "jit")), SMALL), "method")
    function = in_mode(request, mode, program, "values_and_gradients")
    for _ in range(RUNS):
        program.check(*program.run(function))


class _OwnGradient(ms.nn.Cell):
    def construct(self, x, indptr):
        return x * 2

    def bprop(self, x, indptr, out, dout):
        return ms_ops_gnn.segment_sum_csr(dout, indptr, x), indptr


def test_a_function_inside_a_users_bprop():
    gradient = ms.jit(ms.grad(_OwnGradient()))(ms.Tensor([1.0, 2.0]), ms.Tensor([0, 0, 2]))
    assert_close(to_arrays(gradient), [1, 4])


def test_second_derivatives_under_jit():
    """One call for each gradient rule. Sizes are given: stock ops have no second derivative on a dynamic shape."""
    labels = [
        *(f"segment_{reduce}_csr-start" for reduce in ("mean", "mul", "max")),
        *(f"scatter_{kind}" for kind in ("sum", "softmax", "log_softmax", "logsumexp", "std")),
        "gather_coo",
        "spmm_csr-mean-weight",
        "spmm_csr-max-heads",
        "sddmm_csr-sub",
        "gat_attention_csr-scaled",
        "add_sample",
    ]
    program = Program(calls_of(labels, SMALL), "package")
    program.check_second_gradients(run_natively(program, ms.jit(program.function("second_gradients"))))


@pytest.mark.any_route
def test_second_derivatives_in_graph_mode(graph_mode):
    program = Program(
        calls_of(["segment_max_csr", "scatter_mul", "segment_softmax_csr", "sddmm_csr-dot"], SMALL), "method"
    )
    cell = program.cell("second_gradients")
    for _ in range(RUNS):
        program.check_second_gradients(program.run(cell))


@pytest.mark.parametrize(
    ("options", "spelling", "half"),
    [
        ({}, "method", 0),
        ({"fullgraph": True}, "method", 1),
        pytest.param({"jit_level": "O1"}, "package", None, marks=pytest.mark.needs_cann("fusion compiler")),
        ({"capture_mode": "bytecode"}, "ops", 0),
        ({"capture_mode": "bytecode"}, "method", 1),
        ({"capture_mode": "trace"}, "ops", 1),
        ({"capture_mode": "trace"}, "method", 0),
    ],
    ids=str,
)
def test_an_eager_gradient_of_a_jitted_function(options, spelling, half):
    program = Program(calls_of(SAMPLE if half is None else half_of_sample(half), SMALL), spelling)
    program.module.values = ms.jit(program.function("values"), **options)
    for _ in range(2):  # the first call of a trace runs eagerly
        program.check(*program.run(program.function("values_and_gradients")))


@pytest.mark.parametrize("capture", ["ast", "trace", "bytecode"])
def test_a_captured_graph_follows_new_values(capture):
    """The second graph has the same shapes, but implies other sizes."""
    # Only "ast" looks a method up in the compiler's own table, so there every function is called as one.
    labels = shared_calls(RECIPES, int(capture == "trace"), 2)
    if capture == "ast" and not IN_FULL:
        labels = {function_of(label): label for label in RECIPES}.values()
    first, second = (
        Program(calls_of(labels, Inputs(degrees=degrees)), "method" if capture == "ast" else "package")
        for degrees in ((2, 0, 4, 1, 0), (1, 3, 0, 0, 3))
    )
    function = ms.jit(first.function("values"), capture_mode=capture)
    for program in (first, second, first):
        program.check_values(program.run(function))


@pytest.mark.parametrize(("dtype", "labels"), [("bfloat16", DIFFERENTIABLE), ("int8", ANY_DTYPE)], ids=["bf16", "int8"])
def test_other_dtypes_in_a_graph(dtype, labels):
    program = Program(calls_of([label for label in SAMPLE if label in labels], Inputs(dtype, "int32")), "package")
    program.check_values(run_natively(program, ms.jit(program.function("values"))))


@pytest.mark.parametrize("dtype", available("float16", "float64"))
def test_other_float_gradients_in_a_graph(dtype):
    labels = half_of_sample(1) if dtype == "float64" else SAMPLE
    program = Program(calls_of(labels, Inputs(dtype, "int32")), "package")
    program.check_eager_bits(*run_natively(program, ms.jit(program.function("values_and_gradients"))))


@pytest.mark.parametrize("sizes", [{"degrees": (0, 0)}, {"width": 0}], ids=["no_edges", "no_features"])
def test_zero_sizes_in_a_graph(sizes):
    program = Program(calls_of(SAMPLE, Inputs(**sizes)), "package")
    program.check(*program.run(ms.jit(program.function("values_and_gradients"))))


@pytest.mark.needs_cann("StridedSlice")
def test_views_into_and_inside_a_graph():
    @ms.jit
    def function(src, indptr):
        return ms_ops_gnn.segment_max_csr(src, indptr), ms_ops_gnn.segment_max_csr(src.transpose(1, 0)[::2].T, indptr)

    call = make_call("segment_max_csr")
    src, indptr = call.arguments.values()
    whole, part = to_arrays(function(ms.Tensor(src.T.copy()).permute(1, 0), ms.Tensor(np.repeat(indptr, 2))[::2]))
    assert_close((whole, part), (call.expected(), call.expected()[:, ::2]))


class _Namesake(ms.nn.Cell):
    def segment_sum_csr(self, src):
        return src * 100


class _Receivers(_Namesake):
    def __init__(self):
        super().__init__()
        self.weight, self.other = ms.Parameter(ms.Tensor([1.0, 2.0, 4.0])), _Namesake()

    def construct(self, src, indptr):
        tensors = self.weight.segment_sum_csr(indptr) + (src * 2).segment_max_csr(indptr).add_sample(src[:2])
        return tensors + self.segment_sum_csr(src[0]) + self.other.segment_sum_csr(src[1])


@pytest.mark.needs_cann("StridedSlice")
def test_methods_of_parameters_and_temporaries_beside_a_cells_own(graph_mode):
    net, arguments = _Receivers(), (ms.Tensor([1.0, 3.0, 2.0]), ms.Tensor([0, 1, 3]))
    assert_close(to_arrays(net(*arguments)), [404, 415])
    slopes = ms.grad(net, 0, net.trainable_params())(*arguments)
    assert_close(to_arrays(slopes), ([203, 203, 0], ([1, 1, 1],)))
