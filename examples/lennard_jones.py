"""Periodic cells of Lennard-Jones atoms, with their energies and forces, in units of epsilon and sigma."""

from __future__ import annotations

from typing import Any

import numpy as np
from mindspore import Tensor

import ms_ops_gnn as gnn

CUTOFF = 2.0
_FACE_CENTRED = np.array([[0, 0, 0], [0, 0.5, 0.5], [0.5, 0, 0.5], [0.5, 0.5, 0]])


def _pair(distance: Any) -> tuple[Any, Any]:
    """A pair's energy and its slope."""
    return 4 * (distance**-12 - distance**-6), 24 * (distance**-7 - 2 * distance**-13)


def _energy_and_forces(vectors: np.ndarray, targets: np.ndarray, atoms: int) -> tuple[float, np.ndarray]:
    """Both are shifted to reach 0 at the cutoff. Each pair has an edge in each direction."""
    distance = np.linalg.norm(vectors, axis=1)
    (energy, slope), (last_energy, last_slope) = _pair(distance), _pair(CUTOFF)
    forces = np.zeros((atoms, 3))
    np.add.at(forces, targets, ((slope - last_slope) / distance)[:, None] * vectors)
    return (energy - last_energy - (distance - CUTOFF) * last_slope).sum() / 2, forces


def make_cell(rng: np.random.Generator) -> dict[str, Any]:
    """Up to 16 atoms of a strained and shaken crystal with vacancies. The cell may be thinner than the cutoff."""
    repeats = rng.permutation([1, *rng.integers(1, 3, 2)])
    sites = ((np.indices(repeats.tolist()).reshape(3, -1).T[:, None] + _FACE_CENTRED) / repeats).reshape(-1, 3)
    sites = rng.permutation(sites)[: len(sites) - rng.integers(len(sites) // 4 + 1)]
    cell = np.diag(repeats * rng.uniform(1.58, 1.75)) @ (np.eye(3) + rng.uniform(-0.04, 0.04, (3, 3)))
    pos = sites @ cell + rng.uniform(-0.08, 0.08, sites.shape)

    edge_index, shifts = (part.asnumpy() for part in gnn.radius_graph_pbc(Tensor(pos), CUTOFF, Tensor(cell)))
    offset = shifts @ cell
    energy, forces = _energy_and_forces(pos[edge_index[0]] + offset - pos[edge_index[1]], edge_index[1], len(pos))
    floats = {"pos": pos, "cell": cell, "offset": offset, "energy": energy, "forces": forces, "atoms": len(pos)}
    return {"edge_index": edge_index.astype(np.int32), **{k: np.array(v, np.float32) for k, v in floats.items()}}
