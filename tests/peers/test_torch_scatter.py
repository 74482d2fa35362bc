"""Compares ms_ops_gnn.compat with the real torch_scatter, which MS_OPS_GNN_TEST_PEER_PYTHON must have."""

import inspect

import mindspore as ms
import numpy as np
import pytest
from numpy import inf, nan
from support import array, ints, to_arrays, to_tensors

from ms_ops_gnn import compat

NAMES = [name for name in compat.__all__ if name.startswith(("scatter", "segment", "gather"))]


def random_call(name, rng):
    """A call on which the two agree by design. DIFFERENCES has the others."""
    before, after = (tuple(rng.integers(1, 4, rng.integers(3)).tolist()) for _ in range(2))
    axis, segments = len(before), int(rng.integers(1, 6))
    length = 2 * segments + int(rng.integers(6))
    statistic = name.endswith(("std", "softmax", "logsumexp"))
    lanes = before if name.startswith(("segment", "gather")) else (before, before + after)[rng.integers(2)]
    index = rng.integers(0, segments, (*lanes, length))
    if statistic:
        index[..., : 2 * segments] = np.arange(2 * segments) % segments
    if name.endswith("csr"):
        cuts = np.sort(rng.integers(0, length + 1, (*before, segments + 1)))
        cuts[..., 0], cuts[..., -1] = 0, length
        arguments = {"indptr": cuts}
    elif name.endswith("coo"):
        index[..., 0] = 0
        arguments = {"index": np.sort(index)}
    else:
        index = index.reshape(-1, length)[0] if rng.integers(3) == 0 else np.moveaxis(index, -1, axis).copy()
        arguments = {"index": index, "dim": axis - (len(before + after) + 1) * int(rng.integers(2))}

    reduce = name if name not in ("scatter", "segment_coo", "segment_csr") else None
    if reduce is None:
        reduce = arguments["reduce"] = str(rng.choice(["sum", "add", "mean", "min", "max"]))
    dtype = np.float64 if statistic or rng.integers(4) else np.int64
    if dtype is np.int64 and "mean" in reduce and name.startswith("segment"):
        dtype = np.float64

    def values(rows):
        shape = (*before, rows, *after)
        # Small whole numbers tie.
        return (
            rng.normal(size=shape)
            if statistic
            else (rng.integers(1, 5, shape) * rng.choice([-1, 1], shape)).astype(dtype)
        )

    gathers = name.startswith("gather")
    arguments["src"] = values(segments if gathers else length)
    if "softmax" not in name and rng.integers(3) == 0:
        arguments["out"] = values(length if gathers else segments) * (name != "scatter_std")
        if name.endswith(("min_coo", "max_coo")):  # so that `out` never wins
            arguments["out"] += 10 if "min" in name else -10
    elif not gathers and not name.endswith("csr") and rng.integers(2):
        arguments["dim_size"] = segments
    if name == "scatter_std":
        arguments["unbiased"] = bool(rng.integers(2))
    return name, arguments


def scattered(*values, **options):
    return {"src": array(values), "index": ints([0] * len(values)), **options}


VALUES, ARG, GRADIENT = 0, 1, 2
# The table in docs/porting.md: name, arguments, what is compared, torch_scatter's, ours
DIFFERENCES = [
    ("scatter_max", scattered(1, nan), VALUES, [1], [nan]),
    ("scatter_max", scattered(-inf), VALUES, [0], [-inf]),
    ("scatter_max", {"src": array([-128], "int8"), "index": ints([0])}, VALUES, [0], [-128]),
    ("scatter_mul", scattered(0, 2, 3), GRADIENT, [0, 0, 0], [6, 0, 0]),
    ("scatter_softmax", scattered(-inf, -inf), VALUES, [nan, nan], [0, 0]),
    ("scatter_logsumexp", scattered(3, dim_size=2), VALUES, [3, 0], [3, -inf]),
    ("scatter_std", scattered(7, 7), GRADIENT, [nan, nan], [0, 0]),
    ("scatter_std", scattered(7, 7, out=array([4])), VALUES, [2], [0]),
    ("scatter_mean", {"src": array([100, 100], "int8"), "index": ints([0, 0])}, VALUES, [-28], [100]),
    ("segment_mean_csr", {"src": ints([-3, -4]), "indptr": ints([0, 2])}, VALUES, [-3], [-4]),
    ("segment_sum_coo", {"src": array([1]), "index": ints([1]), "out": array([10, 20])}, VALUES, [10, 11], [10, 21]),
    ("segment_mean_coo", {"src": ints([-3, -4]), "index": ints([0, 0])}, VALUES, [-3], [-4]),
    ("segment_max_coo", {"src": array([5, 1]), "index": ints([0, 1]), "out": array([0, 9])}, ARG, [0, 0], [0, 2]),
    ("scatter_logsumexp", scattered(0, eps=1.0), VALUES, [np.log(2)], [0]),
    ("gather_csr", {"src": array([5]), "indptr": ints([0, 1]), "out": array([9, 9])}, VALUES, [5, 9], [5, 0]),
]
RANDOM = [random_call(name, np.random.default_rng([seed, *name.encode()])) for name in NAMES for seed in range(40)]
FLAGS = {"src": np.array([[True, True, False, False, True]]), "index": ints([0, 0, 1, 1, 3])}
BOOLS = [
    (name, FLAGS | options)
    for name in ("scatter", "scatter_sum", "scatter_add")
    for options in ({}, {"dim_size": 6}, {"out": np.array([[False, True, False, False]])})
]
NO_OFFSETS = [
    (name, {"src": np.zeros(src, np.int64), "indptr": np.zeros(indptr, np.int64)})
    for name in NAMES
    if name.endswith("csr")
    for src, indptr in ((0, 0), ((0, 0, 0, 16), 0), ((2, 0, 3), (2, 0)), ((2, 0, 3), (1, 0)))
]
AGREED = RANDOM + BOOLS + NO_OFFSETS
CALLS = AGREED + [difference[:2] for difference in DIFFERENCES]


@pytest.fixture(scope="module")
def peer(ask_peer):
    """torch_scatter's signatures, and its outcome for each of CALLS."""
    signatures, *outcomes = ask_peer(
        "torch_scatter", [("scatter_signatures",), *(("scatter", *call) for call in CALLS)]
    )
    return signatures, outcomes


def evaluate(name, arguments):
    """As `scatter` of worker.py."""

    def results_of(src):
        results = getattr(compat, name)(**to_tensors(arguments) | {"src": src})
        return results if isinstance(results, tuple) else (results,)

    src, gradient = ms.Tensor(arguments["src"]), None
    results = to_arrays(results_of(src))
    if src.is_floating_point() and "out" not in arguments:
        weights = np.cos(np.arange(results[0].size)).reshape(results[0].shape).astype(results[0].dtype)
        gradient = ms.ops.GradOperation(sens_param=True)(lambda x: results_of(x)[0])(src, ms.Tensor(weights))
    return results, to_arrays(gradient)


def test_signatures(peer):
    parameters = {name: inspect.signature(getattr(compat, name)).parameters.values() for name in NAMES}
    assert {name: [(p.name, p.default) for p in each] for name, each in parameters.items()} == peer[0]


@pytest.mark.parametrize("name", NAMES)
def test_values_args_and_gradients(peer, name):
    for call, (results, gradient) in zip(AGREED, peer[1]):
        if call[0] == name:
            our_results, our_gradient = evaluate(*call)
            for ours, theirs in zip((*our_results, our_gradient), (*results, gradient), strict=True):
                if theirs is not None:
                    assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape), call
                    # torch_scatter's std adds 1e-6 to its divisor.
                    np.testing.assert_allclose(
                        ours, theirs, 2e-6 if name == "scatter_std" else 1e-9, 1e-9, err_msg=str(call)
                    )


@pytest.mark.parametrize("number", range(len(DIFFERENCES)))
def test_deliberate_difference(peer, number):
    name, arguments, part, theirs, ours = DIFFERENCES[number]
    for (results, gradient), expected in ((peer[1][len(AGREED) + number], theirs), (evaluate(name, arguments), ours)):
        np.testing.assert_allclose(gradient if part == GRADIENT else results[part], expected, 1e-5)
