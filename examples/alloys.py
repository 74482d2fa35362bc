"""Cells of copper, silver and gold, labelled by the effective-medium theory (EMT) of ASE."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from ase import Atoms
from ase.build import bulk
from ase.calculators.emt import EMT
from mindspore import Tensor

import ms_ops_gnn as gnn
from examples.calculator import arrays_of
from examples.nequip import CUTOFF, ELEMENTS

_LATTICE_CONSTANTS = np.array([3.59, 4.06, 4.06])


def crystal(species: np.ndarray, repeats: Sequence[int]) -> Atoms:
    """Face-centred cubic, four atoms to a repeat, with the mean of their lattice constants."""
    atoms = bulk("Cu", a=_LATTICE_CONSTANTS[species].mean(), cubic=True).repeat(repeats)
    atoms.symbols = [ELEMENTS[number] for number in species]
    return atoms


def random_alloy(rng: np.random.Generator) -> Atoms:
    """Up to 16 atoms, strained and shaken, and perhaps a vacancy. The cell may be thinner than the cutoff."""
    repeats = rng.permutation([1, *rng.integers(1, 3, 2)]).tolist()
    atoms = crystal(rng.choice(len(ELEMENTS), 4 * np.prod(repeats), p=rng.dirichlet(np.ones(len(ELEMENTS)))), repeats)
    atoms.set_cell(atoms.cell @ (rng.uniform(0.97, 1.04) * np.eye(3) + rng.uniform(-0.03, 0.03, (3, 3))), True)
    atoms.positions += rng.normal(0, rng.uniform(0.02, 0.15), (len(atoms), 3))
    return atoms[int(rng.random() < 0.3) :]


def labelled(atoms: Atoms) -> dict[str, Any]:
    """A graph for `collate`, in eV and Å."""
    sample, atoms.calc = arrays_of(atoms), EMT()
    edge_index, shifts = gnn.radius_graph_pbc(Tensor(sample["pos"]), CUTOFF, Tensor(sample["cell"]))
    labels = {"energy": atoms.get_potential_energy(), "forces": atoms.get_forces(), "atoms": len(atoms)}
    labels |= {"stress": atoms.get_stress(voigt=False), "volume": atoms.get_volume(), "shifts": shifts.asnumpy()}
    floats = {name: np.array(value, np.float32) for name, value in labels.items()}
    return {"edge_index": edge_index.asnumpy().astype(np.int32), **sample, **floats}
