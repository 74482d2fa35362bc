"""A potential as an ASE calculator. The neighbour search, the model and its gradient are one compiled step."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import mindspore as ms
import numpy as np
from ase import Atoms
from ase.calculators.calculator import Calculator, all_changes
from ase.stress import full_3x3_to_voigt_6_stress
from mindspore import Tensor

import ms_ops_gnn as gnn
from examples.nequip import CUTOFF, ELEMENTS, Potential, predict

ROOM = 1.25


def arrays_of(atoms: Atoms) -> dict[str, np.ndarray]:
    """Positions are wrapped first, since those of a long run would drift to where float32 is coarse."""
    if unknown := set(atoms.symbols) - set(ELEMENTS):
        raise ValueError(f"the potential knows {', '.join(ELEMENTS)}, but not {', '.join(sorted(unknown))}")
    return {
        "pos": atoms.get_positions(wrap=True).astype(np.float32),
        "cell": atoms.cell.array.astype(np.float32),
        "species": np.array([ELEMENTS.index(symbol) for symbol in atoms.symbols], np.int32),
    }


class PotentialCalculator(Calculator):
    """`size` is the number of edges that the step has room for. When there are more it grows, and compiles again."""

    implemented_properties = ["energy", "free_energy", "forces", "stress"]

    def __init__(self, model: Potential, compiled: bool = True) -> None:
        super().__init__()
        self.model, self.compiled, self.size = model, compiled, 0
        self._step = self._new_step()

    def _new_step(self) -> Any:
        model = self.model

        def step(pos: Tensor, cell: Tensor, species: Tensor, batch: Tensor, pbc: Any, size: int) -> Any:
            edge_index, shifts = gnn.radius_graph_pbc(pos, CUTOFF, cell, pbc, batch, size=size)
            return predict(model, pos, cell, species, batch, edge_index, shifts)

        return ms.jit(step) if self.compiled else step

    def _run(self, atoms: Atoms) -> list[np.ndarray]:
        pos, cell, species = arrays_of(atoms).values()
        inputs, pbc = [Tensor(a) for a in (pos, cell[None], species, 0 * species)], tuple(atoms.pbc.tolist())
        failure = None
        if self.size:
            try:
                return [result.asnumpy() for result in self._step(*inputs, pbc, self.size)]
            except (ValueError, RuntimeError) as error:
                # A graph that has raised cannot run again.
                self._step, failure = self._new_step(), error
        edges = gnn.radius_graph_pbc(inputs[0], CUTOFF, inputs[1], pbc, inputs[3])[0].shape[1]
        if failure is not None and edges <= self.size:
            raise failure
        self.size = int(ROOM * edges) + 1
        return self._run(atoms)

    def calculate(
        self, atoms: Atoms | None = None, properties: Any = None, system_changes: Sequence[str] = all_changes
    ) -> None:
        super().calculate(atoms, properties, system_changes)
        energy, forces, virial = (result.astype(float) for result in self._run(self.atoms))
        self.results = {"energy": energy[0], "free_energy": energy[0], "forces": forces}
        if self.atoms.cell.rank == 3:
            self.results["stress"] = full_3x3_to_voigt_6_stress(virial[0] / self.atoms.get_volume())
