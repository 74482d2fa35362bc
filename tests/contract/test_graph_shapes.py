"""What a graph knows of shapes while it compiles, and what it may leave open."""

import mindspore as ms
import numpy as np
import pytest
from support import assert_close, bits
from support.calls import EVERY_CALL, shared_calls, static_shapes
from support.derivatives import cotangent, gradients
from support.graphs import Program, calls_of, compiled_graphs, nodes_of
from support.inputs import Inputs


def test_static_shapes_are_exact_but_for_an_axis_sized_by_data():
    program = Program(calls_of(EVERY_CALL), "package")
    values = program.function("values")

    def flat_values(*arguments):
        """A graph's description gives the shapes of tensors, but not of those inside a tuple."""
        flat = ()
        for result in values(*arguments):
            flat += result if isinstance(result, tuple) else (result,)
        return flat

    before = compiled_graphs()
    program.run(ms.jit(flat_values))
    (phase,) = compiled_graphs() - before
    nodes = nodes_of(phase)
    shapes = {node.name: tuple(dim.size for dim in node.output_type.tensor_type.shape.dim) for node in nodes}
    outputs = iter(nodes[-1].input)
    for label in program.calls:
        for shape in static_shapes(label):
            assert shapes[next(outputs).name] == shape, label
    assert next(outputs, None) is None


def opened(argument, rank_too):
    if not isinstance(argument, ms.Tensor):
        return argument
    return ms.Tensor(shape=None if rank_too else [None] * argument.ndim, dtype=argument.dtype)


SIZES = [Inputs(), Inputs(degrees=(0, 9, 3), width=5, cols=7)]


def run_on_every_size(labels, name, rank_too):
    programs = [Program(calls_of(labels, inputs), "package", open_sizes=True) for inputs in SIZES]
    net = programs[0].cell(name)
    net.set_inputs(*(opened(argument, rank_too) for argument in programs[0].arguments))
    outcomes = [(program, program.run(net)) for program in programs]
    assert len(net.compile_cache) == 1
    ms.set_context(mode=ms.PYNATIVE_MODE)
    return outcomes


@pytest.mark.parametrize("rank_too", [False, True], ids=["dynamic_shape", "dynamic_rank"])
def test_one_graph_serves_every_size(graph_mode, rank_too):
    labels = shared_calls(EVERY_CALL, int(rank_too), 2)
    for program, (results, slopes) in run_on_every_size(labels, "values_and_gradients", rank_too):
        program.check_values(results)
        for label, actual in program.split(slopes).items():
            call = program.calls[label]
            # Ascend's fused gradient must know the width, so this graph takes the composed one.
            if call.name == "gat_attention_csr" and ms.get_context("device_target") == "Ascend":
                assert_close(actual, gradients(call, cotangent(call)))
            else:
                assert bits(actual) == bits(gradients(call, cotangent(call))), label


@pytest.mark.any_route
def test_a_sample_with_dynamic_shapes(graph_mode):
    labels = ["segment_max_csr-start", "scatter_mean", "gather_csr", "spmm_csr-sum-weight", "coo_to_csr"]
    labels.append("sample_neighbors_csr")
    for program, results in run_on_every_size(labels, "values", False):
        program.check_values(results)


def test_one_graph_serves_every_rank(graph_mode):
    program = Program(calls_of(["segment_max_csr"]), "package")
    net, call = program.cell("values"), program.calls["segment_max_csr"]
    net.set_inputs(*(opened(argument, True) for argument in program.arguments))
    src, indptr = call.arguments.values()
    for arrays in ((src[:, 0], indptr), (src, indptr), (np.stack([src, -src]), indptr[None])):
        program.arguments[:2] = (ms.Tensor(array.copy()) for array in arrays)
        assert_close(program.run(net)[0], call.replace(src=arrays[0], indptr=arrays[1]).expected())
    assert len(net.compile_cache) == 1
