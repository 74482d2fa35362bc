"""The gather, tensor product and sum of an equivariant layer, forward and backward, beside e3nn's.

The floor is the time of PyTorch's matrix product for as many multiply-adds, on matrices that stay in the cache.
"""

from __future__ import annotations

import math
import pickle
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np

from benchmarks import probe
from benchmarks.figures import LIMIT, OURS, Row, best, speedup
from benchmarks.probe import Form
from benchmarks.race import Arena, Contender
from benchmarks.section import Section, Verdict, each
from benchmarks.worker import Worker

PEER = "e3nn"


class Case(NamedTuple):
    """The nodes' irreps are also those wanted."""

    name: str
    irreps: str
    harmonics: str = "1x0e+1x1o+1x2e"
    has_targets: bool = False
    graph: str | None = None


class Layer(NamedTuple):
    """Plain data, so that no process but ours imports MindSpore."""

    irreps: tuple[str, str, str]
    instructions: list[tuple[int, int, int]]
    paths: tuple[tuple[int, ...], ...]
    coefficients: np.ndarray
    widths: tuple[int, int, int, int]


class Inputs(NamedTuple):
    row: np.ndarray
    col: np.ndarray
    x: np.ndarray
    y: np.ndarray
    weight: np.ndarray
    grad: np.ndarray


def _layer(case: Case) -> Layer:
    from ms_ops_gnn.nn._irreps import nequip_product, parse, spell, starts, to_paths

    nodes, edges = (parse("benchmark", "irreps", text) for text in (case.irreps, case.harmonics))
    product = nequip_product(nodes, edges, nodes)
    paths, coefficients, columns = to_paths(product)
    widths = starts(nodes)[-1], starts(edges)[-1], len(columns), starts(product.irreps_out)[-1]
    irreps = spell(nodes), spell(edges), spell(product.irreps_out)
    return Layer(irreps, [one[:3] for one in product.instructions], paths, coefficients.astype(np.float32), widths)


def _inputs(layer: Layer, shrink: int) -> Inputs:
    """A face-centred cubic crystal of 400 atoms, each with its two nearest shells: 18 neighbours."""
    cells = np.array([5, 5, 4] if shrink == 1 else [2, 2, 1])
    basis = np.array([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]) / 2
    atoms = (np.indices(cells.tolist()).reshape(3, -1, 1).transpose(1, 2, 0) + basis).reshape(-1, 3)
    distances = np.linalg.norm((atoms[:, None] - atoms + cells / 2) % cells - cells / 2, axis=-1)
    row, col = np.ascontiguousarray(np.nonzero((distances > 0) & (distances < 1.1)))
    rng, lengths = np.random.default_rng(0), (len(atoms), len(row), len(row), len(atoms))
    return Inputs(row, col, *(rng.random(shape, np.float32) - 0.5 for shape in zip(lengths, layer.widths)))


def _sample(inputs: Inputs, out: Any, by_x: Any, by_y: Any, by_weight: Any) -> list[np.ndarray]:
    """The first atom's result and gradient, and the gradients of the edges that leave it."""
    return [out[0], by_x[0], by_y[inputs.col == 0], by_weight[inputs.col == 0]]


def _expected(layer: Layer, inputs: Inputs) -> list[np.ndarray]:
    near = (inputs.row == 0) | (inputs.col == 0)
    row, col, y, weight = (values[near] for values in (inputs.row, inputs.col, inputs.y, inputs.weight))
    x, grad = inputs.x[col], inputs.grad[row]
    out, by_x, by_y, by_weight = (np.zeros(values.shape) for values in (grad, x, y, weight))
    w = first = 0
    for a, i, b, j, o, k, u in layer.paths:
        c = layer.coefficients[first : first + i * j * k].reshape(i, j, k).astype(np.float64)
        sent, received = x[:, a : a + u * i].reshape(-1, u, i), grad[:, o : o + u * k].reshape(-1, u, k)
        scale, matrices = weight[:, w : w + u, None], np.einsum("ijk,ej->eik", c, y[:, b : b + j])
        pulled = received @ matrices.swapaxes(1, 2)
        out[:, o : o + u * k] += (scale * sent @ matrices).reshape(len(row), -1)
        by_x[:, a : a + u * i] += (scale * pulled).reshape(len(row), -1)
        by_y[:, b : b + j] += np.einsum("ijk,eik->ej", c, (scale * sent).swapaxes(1, 2) @ received)
        by_weight[:, w : w + u] = (sent * pulled).sum(-1)
        w, first = w + u, first + c.size
    return [out[row == 0].sum(0), by_x[col == 0].sum(0), by_y[col == 0], by_weight[col == 0]]


def _ours(layer: Layer, inputs: Inputs) -> Form:
    import mindspore as ms

    import ms_ops_gnn

    row, col, x, y, weight, grad = map(ms.Tensor, inputs)
    coefficients, results = ms.Tensor(layer.coefficients), []

    def forward(x: Any, y: Any, weight: Any) -> Any:
        results.append(ms_ops_gnn.tensor_product_coo(x, y, weight, row, col, layer.paths, coefficients, len(x)))
        return results[-1]

    backward = ms.ops.GradOperation(get_all=True, sens_param=True)(forward)

    def run() -> Any:
        grads = backward(x, y, weight, grad)
        return results.pop(), *grads

    return Form(run, lambda parts: _sample(inputs, *(part.asnumpy() for part in parts)))


def _e3nn(layer: Layer, inputs: Inputs) -> Form:
    import torch
    from e3nn import o3

    instructions = [(*instruction, "uvu", True) for instruction in layer.instructions]
    product = o3.TensorProduct(*layer.irreps, instructions, shared_weights=False, internal_weights=False)
    row, col, x, y, weight, grad = map(torch.from_numpy, inputs)
    leaves = [leaf.requires_grad_() for leaf in (x, y, weight)]

    def run() -> Any:
        out = torch.zeros_like(grad).index_add_(0, row, product(x.index_select(0, col), y, weight))
        return out.detach(), *torch.autograd.grad(out, leaves, grad)

    return Form(run, lambda parts: _sample(inputs, *(part.numpy() for part in parts)))


def _floor(layer: Layer, inputs: Inputs) -> Form:
    """For a channel, I * K multiply-adds forward and twice as many backward, and 4 * I more for the weight."""
    import torch

    count, side = len(inputs.row) * sum(u * (3 * i * k + 4 * i) for _, i, _, _, _, k, u in layer.paths), 512
    square, out, rows = torch.ones(side, side), torch.empty(side, side), -(-count // side**2)

    def run() -> None:
        for first in range(0, rows, side):
            torch.mm(square[: rows - first], square, out=out[: rows - first])

    return Form(run)


_LIBRARIES = {OURS: _ours, PEER: _e3nn, LIMIT: _floor}


def _job(library: str, layer: Layer, shrink: int) -> dict[str, Callable[[], Form]]:
    if library == LIMIT and find_spec("torch") is None:
        return {}
    form = _LIBRARIES[library](layer, _inputs(layer, shrink))
    return {library: lambda: form}


def _measure(arena: Arena, case: Case) -> Row:
    with Worker(arena.threads) as worker:
        layer = worker.call(_layer, case)
        jobs = {library: partial(_job, library, layer, arena.source.shrink) for library in _LIBRARIES}
        peaks = {OURS: worker.call(probe.peak_growth, pickle.dumps(jobs[OURS]), OURS)}
    inputs = _inputs(layer, arena.source.shrink)
    expected = _expected(layer, inputs)

    def check(got: list[np.ndarray]) -> str | None:
        is_right = all(np.abs(one - other).max() < 1e-4 * np.abs(other).max() for one, other in zip(got, expected))
        return None if is_right else "wrong result"

    times = arena.race(
        [Contender(name, job, (lambda _: None) if name == LIMIT else check) for name, job in jobs.items()]
    )
    if case.has_targets and "best" in times.get(PEER, {}):
        with Worker(arena.threads) as worker:
            peaks[PEER] = worker.call(probe.peak_growth, pickle.dumps(jobs[PEER]), PEER)
    sizes = {"paths": len(layer.paths), "edges": len(inputs.row)}
    return {**sizes, "has_targets": case.has_targets, "peak_bytes": peaks, "times": times}


def _over_floor(row: Row) -> float:
    return best(row) / best(row, LIMIT)


def _share_of_memory(row: Row) -> float:
    return row["peak_bytes"][OURS] / (row["peak_bytes"].get(PEER) or math.nan)


def _cells(row: Row) -> Row:
    times = {"ours, ms": 1e3 * best(row), "e3nn, ms": 1e3 * best(row, PEER), "over e3nn": speedup(row)}
    peaks = {"ours, MB": row["peak_bytes"][OURS] / 1e6, "e3nn, MB": row["peak_bytes"].get(PEER, math.nan) / 1e6}
    return {"paths": row["paths"], "edges": row["edges"], **times, "times the floor": _over_floor(row), **peaks}


def _targets(rows: list[Row]) -> Iterator[Verdict]:
    rows = [row for row in rows if row["has_targets"]]
    yield from each("NequIP's tensor product over e3nn's", rows, speedup, 25)
    yield from each("Its time over the floor of its arithmetic", rows, _over_floor, 2, at_most=True)
    yield from each("Its peak memory over e3nn's", rows, _share_of_memory, 0.2, at_most=True)


CASES = [
    Case("NequIP, 64 channels", "64x0e+64x0o+64x1e+64x1o+64x2e+64x2o", has_targets=True),
    Case("128x0e+64x1o+32x2e", "128x0e+64x1o+32x2e"),
    Case("40x0e+24x1o+12x2e+6x3o", "40x0e+24x1o+12x2e+6x3o", "1x0e+1x1o+1x2e+1x3o"),
]
SECTION = Section("Tensor products", CASES, _measure, _cells, _targets)
