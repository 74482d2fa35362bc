"""A training step on forces, through one of NequIP's layers, beside the same model on e3nn.

The atoms' features stand for what earlier layers give: they are learned, and scaled by a density so that they depend on
the positions. The energy is the mean square of the layer's result, so that every path counts.
"""

from __future__ import annotations

import pickle
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from benchmarks import probe
from benchmarks.figures import OURS, Row, best, speedup
from benchmarks.operators.reference import step_mismatch
from benchmarks.probe import Form
from benchmarks.race import Arena, Contender
from benchmarks.section import Section, Verdict, each
from benchmarks.worker import Worker

_PEER, _JIT, _HARMONICS = "e3nn", f"{OURS} jit", "0e+1o+2e"
_FORMS = {"compiled": _JIT, "eager": OURS}
_LATTICE, _CUTOFF, _BASIS, _HIDDEN, _LEARNING_RATE = 3.6, 4.0, 8, 64, 1e-3
_CENTRES = np.linspace(0, _CUTOFF, _BASIS, dtype=np.float32)[None]


class Case(NamedTuple):
    """`irreps` is sorted, so that both libraries lay out a linear map's weights alike."""

    name: str
    irreps: str
    graph: None = None


class _Crystal(NamedTuple):
    pos: np.ndarray
    cell: np.ndarray
    edge_index: np.ndarray
    shifts: np.ndarray
    forces: np.ndarray


def _copper(shrink: int) -> _Crystal:
    """400 shaken atoms, each with 18 neighbours."""
    rng, repeats = np.random.default_rng(0), np.array([4, 5, 5] if shrink == 1 else [3, 3, 3])
    basis, sides = np.r_[np.zeros((1, 3)), (1 - np.eye(3)) / 2], _LATTICE * repeats
    sites = (np.indices(repeats.tolist()).reshape(3, -1).T[:, None] + basis).reshape(-1, 3)
    pos = (_LATTICE * sites + rng.uniform(-0.08, 0.08, sites.shape)) % sides
    neighbors = cKDTree(pos, boxsize=sides).query_ball_point(pos, _CUTOFF)
    edges = np.array([(j, i) for i, near in enumerate(neighbors) for j in near if j != i]).T.copy()
    shifts = np.rint((pos[edges[1]] - pos[edges[0]]) / sides)
    pos, cell, shifts = (array.astype(np.float32) for array in (pos, np.diag(sides), shifts))
    return _Crystal(pos, cell, edges, shifts, 0.1 * rng.standard_normal(pos.shape, np.float32))


def _initial(sizes: list[int]) -> list[np.ndarray]:
    """Flat, for the features, the two linear maps, and the radial network's three layers."""
    return [np.random.default_rng(seed).standard_normal(size, np.float32) for seed, size in enumerate(sizes)]


def _ours(case: Case, crystal: _Crystal, compiled: bool) -> Form:
    import mindspore as ms
    from mindspore import ops

    import ms_ops_gnn as gnn
    from benchmarks.operators.libraries import _mindspore  # noqa: F401  It sets the device and threads.
    from examples.nequip import Dense, Linear
    from ms_ops_gnn.nn import TensorProductConv
    from ms_ops_gnn.utils import edge_vectors, spherical_harmonics

    class Layer(ms.nn.Cell):
        def __init__(self) -> None:
            super().__init__()
            self.conv, self.centres = TensorProductConv(case.irreps, _HARMONICS, case.irreps), ms.Tensor(_CENTRES)
            self.before, self.after = Linear(case.irreps, case.irreps), Linear(self.conv.irreps_out, case.irreps)
            self.features = ms.Parameter(ops.zeros((len(crystal.pos), sum(self.before.widths))))
            self.target = ms.Tensor(crystal.edge_index[1])
            widths = _BASIS, _HIDDEN, _HIDDEN, self.conv.weight_numel
            self.radial = ms.nn.CellList([Dense(*pair) for pair in zip(widths, widths[1:])])

        def construct(self, pos: ms.Tensor, cell: ms.Tensor, edge_index: ms.Tensor, shifts: ms.Tensor) -> ms.Tensor:
            vectors = edge_vectors(pos, edge_index, shifts, cell)
            gaps = ops.sqrt((vectors * vectors).sum(1, keepdims=True)) - self.centres
            hidden = ops.exp(-gaps * gaps)
            density = gnn.scatter_mean(hidden.sum(1, keepdims=True), self.target, 0, None, pos.shape[0])
            weight = self.radial[2](ops.tanh(self.radial[1](ops.tanh(self.radial[0](hidden)))))
            x = self.before(self.features * density)
            out = self.after(self.conv(x, edge_index, spherical_harmonics(vectors, 2), weight))
            return (out * out).sum() * (1 / out.shape[1])

    layer = Layer()
    groups = [[layer.features], *(cell.trainable_params() for cell in (layer.before, layer.after, *layer.radial))]
    for group, values in zip(groups, _initial([sum(parameter.size for parameter in group) for group in groups])):
        for parameter in group:
            own, values = np.split(values, [parameter.size])
            parameter.set_data(ms.Tensor(own.reshape(parameter.shape)))
    parameters = [parameter for group in groups for parameter in group]

    def loss(pos: ms.Tensor, cell: ms.Tensor, edge_index: ms.Tensor, shifts: ms.Tensor, forces: ms.Tensor) -> Any:
        errors = ms.grad(layer)(pos, cell, edge_index, shifts) + forces
        return (errors * errors).mean()

    optimizer, differentiate = ms.nn.Adam(parameters, _LEARNING_RATE), ms.value_and_grad(loss, None, parameters)

    def step(*inputs: ms.Tensor) -> Any:
        value, gradients = differentiate(*inputs)
        optimizer(gradients)
        return value, gradients

    def run() -> Any:
        value, gradients = chosen(*inputs)
        parameters[-1].asnumpy()
        return value.asnumpy(), gradients

    def read(result: Any) -> list[np.ndarray]:
        flat = (gradient.asnumpy().ravel() for gradient in result[1])
        return [result[0], *(np.concatenate([next(flat) for _ in group]) for group in groups)]

    inputs, chosen = [ms.Tensor(array) for array in crystal], ms.jit(step) if compiled else step
    return Form(run, read)


def _e3nn(case: Case, crystal: _Crystal) -> Form:
    import torch
    from e3nn import o3

    irreps, harmonics = o3.Irreps(case.irreps), o3.Irreps(_HARMONICS)
    pairs = [(i, j, node, edge) for i, node in enumerate(irreps) for j, edge in enumerate(harmonics)]
    found = [(i, j, (node.mul, ir)) for i, j, node, edge in pairs for ir in node.ir * edge.ir if ir in irreps]
    middle, places, _ = o3.Irreps([block for _, _, block in found]).sort()
    instructions = [(i, j, place, "uvu", True) for (i, j, _), place in zip(found, places)]
    product = o3.TensorProduct(irreps, harmonics, middle, instructions, shared_weights=False, internal_weights=False)
    before, after = (o3.Linear(given, irreps, internal_weights=False) for given in (irreps, middle.simplify()))
    spherical = o3.SphericalHarmonics(harmonics, True, "component")
    pos, cell, (source, target), shifts, forces = map(torch.from_numpy, crystal)
    sizes = [len(pos) * irreps.dim, before.weight_numel, after.weight_numel]
    sizes += [_BASIS * _HIDDEN, _HIDDEN * _HIDDEN, _HIDDEN * product.weight_numel]
    parameters = [torch.tensor(values, requires_grad=True) for values in _initial(sizes)]
    optimizer, centres = torch.optim.Adam(parameters, _LEARNING_RATE), torch.from_numpy(_CENTRES)

    def dense(rows: Any, weight: Any) -> Any:
        return rows @ (weight.view(rows.shape[1], -1) * rows.shape[1] ** -0.5)

    def energy(pos: Any) -> Any:
        features, of_before, of_after, first, second, third = parameters
        vectors = pos[source] + shifts @ cell - pos[target]
        hidden = torch.exp(-((vectors.norm(dim=1, keepdim=True) - centres) ** 2))
        density = torch.zeros(len(pos)).index_add(0, target, hidden.sum(1)) / torch.bincount(target)
        weight = dense(dense(dense(hidden, first).tanh(), second).tanh(), third)
        x = before(features.view(len(pos), -1) * density[:, None], of_before)
        messages = product(x.index_select(0, source), spherical(vectors), weight)
        summed = torch.zeros(len(pos), middle.dim).index_add(0, target, messages)
        return after(summed, of_after).square().sum() / irreps.dim

    def step() -> list[Any]:
        optimizer.zero_grad()
        moved = pos.clone().requires_grad_()
        loss = (torch.autograd.grad(energy(moved), moved, create_graph=True)[0] + forces).square().mean()
        loss.backward(inputs=parameters)
        optimizer.step()
        return [loss.detach(), *(parameter.grad for parameter in parameters)]

    return Form(step, lambda results: [result.numpy() for result in results])


def _with_peak(form: str, case: Case, shrink: int) -> Form:
    """Its result comes with the growth of the process since the model was built, compiling included."""
    crystal = _copper(shrink)
    run, read = _e3nn(case, crystal) if form == _PEER else _ours(case, crystal, form == _JIT)
    growth = probe.watch_peak()
    return Form(run, lambda result: (growth(), read(result)))


def _job(form: str, case: Case, shrink: int) -> dict[str, Any]:
    if form == _PEER:
        import e3nn  # noqa: F401  A peer that cannot be imported here is skipped.
    return {form: partial(_with_peak, form, case, shrink)}


def _measure(arena: Arena, case: Case) -> Row:
    peaks: dict[str, int] = {}
    first: list[np.ndarray] = []

    def check(form: str, outcome: tuple[int, list[np.ndarray]]) -> str | None:
        peaks[form], results = outcome
        first[:] = first or results
        return step_mismatch(results, first)

    # Pools keep their pages, so a peak needs a new process. The eager form is not the first in the race's.
    arena.close()
    jobs = {form: partial(_job, form, case, arena.source.shrink) for form in (_PEER, _JIT, OURS)}
    times = arena.race(Contender(form.split()[0], job, partial(check, form)) for form, job in jobs.items())
    with Worker(arena.threads) as worker:
        peaks[OURS] = worker.call(probe.peak_growth, pickle.dumps(jobs[OURS]), OURS)
    return {"times": times, "peak_bytes": peaks}


def _megabytes(row: Row, form: str) -> float:
    return row["peak_bytes"].get(form, np.nan) / 1e6


def _share_of_memory(form: str, row: Row) -> float:
    return _megabytes(row, form) / _megabytes(row, _PEER)


def _cells(row: Row) -> Row:
    forms = _FORMS | {_PEER: _PEER}
    cells = {f"{title}, ms": 1e3 * best(row, form) for title, form in forms.items()}
    cells |= {f"{title} over e3nn": speedup(row, ours=form) for title, form in _FORMS.items()}
    return cells | {f"{title}, MB": _megabytes(row, form) for title, form in forms.items()}


def _targets(rows: list[Row]) -> Iterator[Verdict]:
    for title, form in _FORMS.items():
        yield from each(f"A step on forces, {title}, over e3nn", rows, partial(speedup, ours=form), 10)
        yield from each("Its peak memory over e3nn's", rows, partial(_share_of_memory, form), 0.2, at_most=True)


CASES = [Case("forces/64 channels, 30 paths", "64x0o+64x0e+64x1o+64x1e+64x2o+64x2e")]
SECTION = Section("A training step on forces", CASES, _measure, _cells, _targets)
