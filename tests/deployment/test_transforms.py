"""ms.jvp, ms.vjp and recomputation of every op, against finite differences of the reference."""

import mindspore as ms
import numpy as np
import pytest
from layers.layer_reference import CHANNELS, EDGES, X, gcn, normal, parameters_of, slopes, tensor
from ops import ASCEND_ONLY, STORED_ONLY, dropout
from programs import SAMPLE, SIZED, Block, FloatProgram, groups
from shares import IN_FULL
from support import to_arrays
from support.calls import SAMPLES, STRUCTURE, make_call, parts_of, with_sizes
from support.derivatives import directions, float_result
from support.graphs import Program, calls_of, compiled_nodes
from support.inputs import Inputs

from ms_ops_gnn import nn
from ms_ops_gnn._generated import primitives, tables

CALLED = {op: name for op, name in tables.PRIMITIVES.items() if op not in ASCEND_ONLY | STORED_ONLY}
SERVING = {op: name for op, name in CALLED.items() if tables.SERVES[op]}
WITH_GRADIENTS = {name for op, name in SERVING.items() if tables.DIFFERENTIABLE[op]}
WITHOUT_GRADIENTS = set(SERVING.values()) - WITH_GRADIENTS
BACKWARD = {name for name in WITH_GRADIENTS if name.endswith("Grad")}
RECOMPUTES = ["function", "reentrant_function", "cell", "graph_cell"]


@pytest.fixture(params=groups(), ids=lambda labels: labels[0])
def program(request):
    return FloatProgram(calls_of(request.param, Inputs(width=2)))


def expected_tangent(call, step=1e-6):
    def moved(distance):
        floats = {k: call.arguments[k] + distance * d.astype(np.float64) for k, d in zip(call.floats, directions(call))}
        out = float_result(call.replace(**floats).expected())
        return np.where(np.isfinite(out), out, 0)

    return (moved(step) - moved(-step)) / (2 * step)


@pytest.mark.parametrize("labels", groups([label for label in SAMPLE if label in SIZED], SIZED), ids=lambda v: v[0])
def test_jvp(labels):
    inputs = Inputs(width=2)
    program = FloatProgram({label: with_sizes(call, inputs) for label, call in calls_of(labels, inputs).items()})
    along = tuple(ms.Tensor(direction) for call in program.calls.values() for direction in directions(call))
    with compiled_nodes() as kinds:
        results, tangents = to_arrays(ms.jvp(program.of_floats(), program.floats, along))
    assert IN_FULL or WITH_GRADIENTS - BACKWARD <= set(kinds), "the samples leave a primitive out"
    program.check_results(results)
    for (label, call), tangent in zip(program.calls.items(), tangents):
        np.testing.assert_allclose(tangent, expected_tangent(call), 1e-4, 1e-4, err_msg=label)


def test_vjp(program):
    results, backward = ms.vjp(program.of_floats(), *program.floats)
    gradients = backward(program.cotangents)
    program.check_results(to_arrays(results))
    program.check_gradients(to_arrays(gradients))


def recomputed(request, function, way):
    block = Block(function)
    if way == "graph_cell":
        request.getfixturevalue("graph_mode")
    if way.endswith("cell"):
        block.recompute()
        return block
    return lambda *floats: ms.recompute(block, *floats, use_reentrant=way == "reentrant_function")


@pytest.mark.parametrize("way", RECOMPUTES)
def test_recompute(request, program, way):
    differentiate = ms.ops.GradOperation(get_all=True, sens_param=True)(recomputed(request, program.of_floats(), way))
    with compiled_nodes() as kinds:
        program.check_gradients(to_arrays(differentiate(*program.floats, program.cotangents)))
    assert way != "graph_cell" or IN_FULL or BACKWARD <= set(kinds)


@pytest.mark.parametrize("way", ["jvp", "vjp", *RECOMPUTES])
def test_ops_with_no_gradient_pass_none_on(request, way):
    """The function is `scale` times the sum of their results, and their floats are among its arguments."""
    calls = {label: with_sizes(make_call(label), Inputs()) for label in SAMPLES if label in STRUCTURE}
    program = Program(calls | calls_of(["coalesce_edges", "ptr2ind"]), "package")
    values, arguments = program.function("values"), tuple(program.arguments)
    positions = [i for i, argument in enumerate(arguments) if argument.is_floating_point()]
    slots = tuple(positions.index(i) if i in positions else None for i in range(len(arguments)))

    def function(scale, *floats):
        total = 0
        for result in values(*[arguments[i] if slots[i] is None else floats[slots[i]] for i in range(len(slots))]):
            for part in result if isinstance(result, tuple) else (result,):
                total = total if part is None else total + part.sum()
        return scale * total.float()

    inputs = ms.Tensor(2.0), *(arguments[i] for i in positions)
    parts = [part for call in program.calls.values() for part in parts_of(call.expected())]
    total = sum(part.sum() for part in parts if part is not None)
    if way == "jvp":
        assert to_arrays(ms.jvp(function, inputs, tuple(map(ms.ops.ones_like, inputs)))) == (2 * total, total)
        return
    with compiled_nodes() as kinds:
        if way == "vjp":
            slope, *others = to_arrays(ms.vjp(function, *inputs)[1](ms.Tensor(1.0)))
        else:
            slope, *others = to_arrays(ms.ops.GradOperation(get_all=True)(recomputed(request, function, way))(*inputs))
    assert slope == total and not any(other.any() for other in others)
    assert way != "graph_cell" or WITHOUT_GRADIENTS <= set(kinds)


@pytest.mark.parametrize("way", ["jvp", "vjp", "function", "graph_cell"])
def test_the_primitives_that_only_layers_call(request, way):
    conv, norm, edges = nn.GCNConv(CHANNELS, 3), nn.MaskedBatchNorm(3), ms.Tensor(EDGES)
    dense = ms.nn.Dense(3, 4)
    gin, cotangent = nn.GINConv(ms.nn.SequentialCell(dense, ms.nn.ReLU())), normal(1, len(X), 4)
    norm.update_parameters_name("norm.")
    seed = ms.Tensor([5])

    def function(x):
        return primitives.dropout(gin(norm(conv(x, edges)), edges), seed, 0.25, "test")

    def expected(values):
        rows, p = gcn(parameters_of(conv), values[0]) / np.sqrt(1 + 1e-5), parameters_of(dense)
        np.add.at(rows, EDGES[1], rows[EDGES[0]])
        return (dropout.expected(np.maximum(rows @ p["weight"].T + p["bias"], 0), 5, 0.25) * cotangent).sum()

    (slope,) = slopes(expected, [X])
    with compiled_nodes() as kinds:
        if way == "jvp":
            tangent = ms.jvp(function, tensor(X), tensor(X + 1))[1].asnumpy()
            actual, slope = (tangent * cotangent).sum(), (slope * (X + 1)).sum()
        elif way == "vjp":
            actual = ms.vjp(function, tensor(X))[1](tensor(cotangent))[0].asnumpy()
        else:
            differentiate = ms.ops.GradOperation(sens_param=True)(recomputed(request, function, way))
            actual = differentiate(tensor(X), tensor(cotangent)).asnumpy()
    np.testing.assert_allclose(actual, slope, atol=1e-4)
    assert way not in ("jvp", "graph_cell") or set(CALLED.values()) - set(SERVING.values()) <= set(kinds)
