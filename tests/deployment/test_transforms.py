"""ms.jvp, ms.vjp and recomputation against finite differences of the reference."""

import mindspore as ms
import numpy as np
import pytest
from programs import Block, FloatProgram, groups
from support import to_arrays
from support.derivatives import directions, float_result
from support.graphs import calls_of
from support.inputs import Inputs


@pytest.fixture(params=groups(), ids=lambda labels: labels[0])
def program(request):
    return FloatProgram(calls_of(request.param, Inputs(width=2)))


def expected_tangent(call, step=1e-6):
    def moved(distance):
        floats = {k: call.arguments[k] + distance * d.astype(np.float64) for k, d in zip(call.floats, directions(call))}
        out = float_result(call.replace(**floats).expected())
        return np.where(np.isfinite(out), out, 0)

    return (moved(step) - moved(-step)) / (2 * step)


def test_jvp(program):
    along = tuple(ms.Tensor(direction) for call in program.calls.values() for direction in directions(call))
    results, tangents = to_arrays(ms.jvp(program.of_floats(), program.floats, along))
    program.check_results(results)
    for (label, call), tangent in zip(program.calls.items(), tangents):
        np.testing.assert_allclose(tangent, expected_tangent(call), 1e-4, 1e-4, err_msg=label)


def test_vjp(program):
    results, backward = ms.vjp(program.of_floats(), *program.floats)
    gradients = backward(program.cotangents)
    program.check_results(to_arrays(results))
    program.check_gradients(to_arrays(gradients))


@pytest.mark.parametrize("way", ["function", "reentrant_function", "cell", "graph_cell"])
def test_recompute(request, program, way):
    if way == "graph_cell":
        request.getfixturevalue("graph_mode")
    block = Block(program.of_floats())
    if way.endswith("cell"):
        block.recompute()
        function = block
    else:

        def function(*floats):
            return ms.recompute(block, *floats, use_reentrant=way == "reentrant_function")

    differentiate = ms.ops.GradOperation(get_all=True, sens_param=True)
    program.check_gradients(to_arrays(differentiate(function)(*program.floats, program.cotangents)))
