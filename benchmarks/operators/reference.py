"""Float64 NumPy results that every contender is checked against.

NaN marks what libraries may disagree on: the maximum of an empty segment, and the gradient at a tie.
"""

from __future__ import annotations

import numpy as np
import scipy.sparse

from benchmarks.operators.problem import NEGATIVE_SLOPE, Problem

Results = tuple[np.ndarray, list[np.ndarray]]
# Ours is held to these in every element. Peers, some of which sum in half precision, are held to ten times these
# on average, so that only a wrong result, not an inexact one, takes a peer out of the comparison.
_TOLERANCE = {"float32": 1e-3, "float16": 1e-2, "bfloat16": 3e-2}
_STEP_TOLERANCE = 1e-2


def _sum(values: np.ndarray, index: np.ndarray, size: int) -> np.ndarray:
    columns = values.reshape(len(index), -1).T
    return np.stack([np.bincount(index, column, size) for column in columns], 1).reshape(size, *values.shape[1:])


def _max(values: np.ndarray, index: np.ndarray, size: int) -> np.ndarray:
    columns = values.reshape(len(index), -1).T
    out = np.full((len(columns), size), -np.inf)
    for top, column in zip(out, columns):
        np.maximum.at(top, index, column)
    return np.where(np.isinf(out), np.nan, out).T.reshape(size, *values.shape[1:])


def _reduce(src: np.ndarray, index: np.ndarray, size: int, reduce: str, dout: np.ndarray) -> Results:
    if reduce == "max":
        out = _max(src, index, size)
        wins = src == out[index]
        return out, [np.where(wins, np.where(_sum(wins, index, size) > 1, np.nan, dout)[index], 0)]
    count = np.bincount(index, minlength=size).clip(1) if reduce == "mean" else np.ones(size)
    count = count.reshape(size, *[1] * (src.ndim - 1))
    return _sum(src, index, size) / count, [(dout / count)[index]]


def _softmax(src: np.ndarray, index: np.ndarray, size: int, dout: np.ndarray) -> Results:
    out = np.exp(src) / _sum(np.exp(src), index, size)[index]
    return out, [out * (dout - _sum(out * dout, index, size)[index])]


def _matrix(problem: Problem, values: np.ndarray) -> scipy.sparse.coo_array:
    return scipy.sparse.coo_array((values, (problem.index, problem.neighbour)), shape=(problem.graph.nodes,) * 2)


def _edge_dot(problem: Problem, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    chunks = zip(np.array_split(problem.index, 256), np.array_split(problem.neighbour, 256))
    return np.concatenate([np.einsum("ef,ef->e", a[row], b[col]) for row, col in chunks])


def _attention(problem: Problem, x: np.ndarray, source: np.ndarray, target: np.ndarray, dout: np.ndarray) -> Results:
    row, col, size = problem.graph.row, problem.graph.col, problem.graph.nodes
    score = target[row] + source[col]
    slope = np.where(score > 0, 1, NEGATIVE_SLOPE)
    weight, [dscore] = _softmax(score * slope, row, size, _edge_dot(problem, dout, x))
    matrix = _matrix(problem, weight)
    dscore = np.where(score == 0, np.nan, dscore * slope)
    return matrix @ x, [matrix.T @ dout, _sum(dscore, col, size), _sum(dscore, row, size)]


def _segment_matmul(problem: Problem, x: np.ndarray, weight: np.ndarray, dout: np.ndarray) -> Results:
    rows, douts = (np.split(array, problem.graph.indptr[1:-1]) for array in (x, dout))
    dx = np.concatenate([part @ matrix.T for part, matrix in zip(douts, weight)])
    dweight = np.stack([left.T @ right for left, right in zip(rows, douts)])
    return np.concatenate([part @ matrix for part, matrix in zip(rows, weight)]), [dx, dweight]


def _solve(problem: Problem, floats: list[np.ndarray], dout: np.ndarray) -> Results:
    case, index, size, x = problem.case, problem.index, problem.graph.nodes, floats[0]
    if case.op.endswith("softmax"):
        return _softmax(x, index, size, dout)
    if case.family in ("segment", "scatter"):
        return _reduce(x, index, size, case.reduce, dout)
    if case.family == "matmul":
        return _segment_matmul(problem, x, floats[1], dout)
    if case.family == "gather":
        return x[index], [_sum(dout, index, size)]
    if case.weighted:
        matrix = _matrix(problem, floats[1])
        return matrix @ x, [matrix.T @ dout, _edge_dot(problem, dout, x)]
    if case.family == "spmm":
        out, [dedge] = _reduce(x[problem.graph.col], index, size, case.reduce, dout)
        return out, [_sum(dedge, problem.graph.col, size)]
    if case.family == "sddmm":
        matrix = _matrix(problem, dout)
        return _edge_dot(problem, *floats), [matrix @ floats[1], matrix.T @ x]
    x, source, target = (array[:, 0] for array in floats)
    out, gradients = _attention(problem, x, source, target, dout[:, 0])
    return out[:, None], [gradient[:, None] for gradient in gradients]


def expected(problem: Problem) -> list[np.ndarray]:
    """The checked lanes of the output or, for a backward case, of each gradient."""
    lanes = problem.checked_lanes
    dout, *floats = (
        (array if lanes is None else array[:, lanes]).astype(np.float64)
        for array in [problem.cotangent(), *problem.floats()]
    )
    out, gradients = _solve(problem, floats, dout)
    return gradients if problem.case.backward else [out]


def mismatch(got: list[np.ndarray], wanted: list[np.ndarray], dtype: str, strict: bool) -> str | None:
    """Says how `got` is wrong, or None if it is right."""
    if [array.shape for array in got] != [array.shape for array in wanted]:
        return f"wrong shapes {[array.shape for array in got]}"
    for actual, ideal in zip(got, wanted):
        known = ~np.isnan(ideal)
        size = np.abs(ideal[known])
        errors = np.abs(actual[known] - ideal[known]) / (size + size.mean())
        error = errors.max() if strict else errors.mean() / 10
        if not error <= _TOLERANCE[dtype]:
            return f"wrong result (largest relative error {errors.max():.2g})"
    return None


def step_mismatch(got: list[np.ndarray], wanted: list[np.ndarray]) -> str | None:
    """As `mismatch`, for a model's loss and gradients beside another library's, each as a whole.

    Single elements may differ, as a ReLU at 0 falls either way. A gradient that is 0 but for rounding, as that of the
    bias of attention's keys is, is measured against the others.
    """
    if [array.shape for array in got] != [array.shape for array in wanted]:
        return f"wrong shapes {[array.shape for array in got]}"
    sizes = [np.linalg.norm(array.astype(np.float64)) for array in wanted]
    floor = 1e-3 * np.median(sizes)
    for number, (actual, ideal, size) in enumerate(zip(got, wanted, sizes)):
        error = np.linalg.norm((actual - ideal).astype(np.float64)) / (size + floor)
        if not error <= _STEP_TOLERANCE:
            return f"wrong result (relative error {error:.2g} in number {number})"
    return None
