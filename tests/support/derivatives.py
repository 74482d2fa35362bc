"""Derivatives of a Call: by MindSpore, and by finite differences of the float64 reference."""

import mindspore as ms
import numpy as np

import ms_ops_gnn
from support import array, to_arrays, to_tensors

_TOLERANCE = {"float32": 1e-4, "float64": 2e-6, "float16": 1e-2, "bfloat16": 6e-2}


def float_position(results):
    return next(i for i, part in enumerate(results) if "float" in str(part.dtype).lower())


def float_result(result):
    """The one result that has a gradient."""
    return result[float_position(result)] if isinstance(result, tuple) else result


def _expected(call, floats):
    out = float_result(call.replace(**dict(zip(call.floats, floats))).expected())
    return np.where(np.isfinite(out), out, 0)


def _floats(call, dtype=None):
    return tuple(call.arguments[key].astype(dtype) if dtype else call.arguments[key] for key in call.floats)


def cotangent(call):
    """A seeded weight for each element of the result, 0 where that is not finite."""
    out = float_result(call.expected())
    return array(np.random.default_rng(0).uniform(-1, 1, out.shape) * np.isfinite(out), call.dtype)


def directions(call):
    rng = np.random.default_rng(1)
    return tuple(array(rng.uniform(-1, 1, value.shape), call.dtype) for value in _floats(call))


def as_function(call):
    """The call as a function of its float arguments."""
    function, names = getattr(ms_ops_gnn, call.name), call.floats
    fixed = to_tensors({key: value for key, value in call.arguments.items() if key not in names})
    return lambda *floats: float_result(function(**dict(zip(names, floats)), **fixed))


def gradients(call, weights):
    """The gradient of sum(weights * result) for each float argument."""
    differentiate = ms.ops.GradOperation(get_all=True, sens_param=True)
    return to_arrays(differentiate(as_function(call))(*to_tensors(_floats(call)), ms.Tensor(weights)))


def curved_loss(out, weights):
    """Not linear in `out`, so that a second derivative also passes through the incoming gradient."""
    out = ms.ops.select(weights != 0, out, ms.ops.zeros(out.shape, out.dtype))
    return (weights * (out + out * out * 0.5)).sum()


def second_gradients(call, weights, along):
    """The Hessian of curved_loss times `along`."""
    function, weights, along = as_function(call), ms.Tensor(weights), to_tensors(along)
    differentiate = ms.ops.GradOperation(get_all=True)

    def slope(*floats):
        # The products put an op between ours and the leaves, as in a model.
        first = differentiate(lambda *inner: curved_loss(function(*(x * 1 for x in inner)), weights))(*floats)
        return sum((gradient * direction).sum() for gradient, direction in zip(first, along))

    return to_arrays(differentiate(slope)(*to_tensors(_floats(call))))


def _finite_differences(function, floats, step):
    results = tuple(np.zeros(value.shape) for value in floats)
    for value, result in zip(floats, results):
        for position in np.ndindex(value.shape):
            original = value[position]
            value[position] = original + step
            above = function(floats)
            value[position] = original - step
            result[position] = (above - function(floats)) / (2 * step)
            value[position] = original
    return results


def _slope(function, floats, along, step):
    above, below = ([x + s * d.astype(np.float64) for x, d in zip(floats, along)] for s in (step, -step))
    return (function(above) - function(below)) / (2 * step)


def expected_gradients(call, weights):
    weights = weights.astype(np.float64)
    return _finite_differences(lambda x: (weights * _expected(call, x)).sum(), _floats(call, np.float64), 1e-6)


def expected_second_gradients(call, weights, along):
    def loss(floats):
        out = _expected(call, floats)
        return (weights * (out + out * out * 0.5)).sum()

    return _finite_differences(lambda x: _slope(loss, x, along, 1e-4), _floats(call, np.float64), 1e-4)


def assert_gradients_close(call, actual, expected):
    assert len(actual) == len(expected)
    for key, one, other in zip(call.floats, actual, expected):
        label, tolerance = f"{call.name}, gradient for {key}", _TOLERANCE[call.dtype]
        assert (one.dtype.name, one.shape) == (call.dtype, other.shape), label
        atol = tolerance * np.abs(other).max(initial=1)
        np.testing.assert_allclose(one.astype(np.float64), other, 0, atol, equal_nan=False, err_msg=label)


def check_gradients(call):
    weights = cotangent(call)
    assert_gradients_close(call, gradients(call, weights), expected_gradients(call, weights))


def check_second_gradients(call):
    weights, along = cotangent(call), directions(call)
    actual = second_gradients(call, weights, along)
    assert_gradients_close(call, actual, expected_second_gradients(call, weights, along))


def check_slopes(call):
    """Checks each gradient along one random direction, which is affordable at any size."""
    weights, along, floats = cotangent(call), directions(call), _floats(call, np.float64)
    for chosen, gradient in enumerate(gradients(call, weights)):
        assert gradient.shape == floats[chosen].shape
        only = [direction if i == chosen else np.zeros(()) for i, direction in enumerate(along)]
        expected = (weights * _slope(lambda x: _expected(call, x), floats, only, 1e-7)).sum()
        terms = gradient.astype(np.float64) * along[chosen]
        tolerance = _TOLERANCE[call.dtype] * max(np.linalg.norm(terms), 1)
        assert abs(terms.sum() - expected) <= tolerance, f"{call.name}, gradient for {call.floats[chosen]}"
