"""The potential of the examples: its derivatives, its calculator, and a short run of the whole program."""

import re
import sys

import mindspore as ms
import numpy as np
import pytest
from ase import Atoms
from ase.calculators.fd import calculate_numerical_forces, calculate_numerical_stress
from support import rotations, to_arrays
from support.graphs import compiled_graphs

from examples import alloys, potential
from examples.calculator import PotentialCalculator
from examples.nequip import Potential
from ms_ops_gnn.data import Buckets, collate
from ms_ops_gnn.utils import edge_vectors


@pytest.fixture
def model():
    ms.set_seed(1)
    return Potential(2, 3)


@pytest.fixture
def atoms():
    atoms = alloys.crystal(np.array([0, 1, 2, 0]), (1, 1, 1))
    atoms.set_cell(atoms.cell @ (np.eye(3) + np.random.default_rng(0).uniform(-0.1, 0.1, (3, 3))), True)
    atoms.rattle(0.2)
    return atoms


def results(atoms, calculator):
    atoms.calc = calculator
    return atoms.get_potential_energy(), atoms.get_forces(), atoms.get_stress(voigt=False)


def assert_near(actual, expected, tolerance=1e-4):
    for one, other in zip(actual, expected):
        assert np.abs(one - other).max() < tolerance * np.abs(other).max()


def test_forces_and_stress_are_finite_differences_and_turn_with_the_cell(model, atoms):
    energy, forces, stress = results(atoms, PotentialCalculator(model, compiled=False))
    numerical = calculate_numerical_forces(atoms, 5e-3), calculate_numerical_stress(atoms, 1e-3, voigt=False)
    assert_near((forces, stress), numerical, 3e-3)
    matrix = rotations.random_orthogonal(np.random.default_rng(0), -1)
    turned = Atoms(atoms.symbols, atoms.positions @ matrix + 100, cell=atoms.cell @ matrix, pbc=True)
    assert_near(results(turned, atoms.calc), (energy, forces @ matrix, matrix.T @ stress @ matrix))


def springs(pos, cell, species, batch, edge_index, shifts):
    """A model that compiles quickly."""
    vectors = edge_vectors(pos, edge_index, shifts, cell, batch, True)
    return (vectors * vectors).sum().reshape(1)


def test_the_compiled_calculator_grows_and_outlives_an_error(atoms):
    calculator, before = PotentialCalculator(springs), compiled_graphs()
    sizes = []
    for scale in (1, 1.01, 0.8, 1.1):
        atoms.set_cell(atoms.cell * scale, True)
        assert_near(results(atoms, calculator), results(atoms, PotentialCalculator(springs, compiled=False)))
        sizes.append(calculator.size)
    assert sizes[0] == sizes[1] < sizes[2] == sizes[3] and len(compiled_graphs() - before) <= 2
    with pytest.raises(ValueError, match="radius_graph_pbc"):
        results(Atoms(atoms.symbols, np.full((4, 3), np.nan), cell=atoms.cell, pbc=True), calculator)
    assert_near(results(atoms, calculator), results(atoms, PotentialCalculator(springs, compiled=False)))


def test_clusters_and_unknown_elements(model):
    calculator = PotentialCalculator(model, compiled=False)
    assert not calculator.get_forces(Atoms("Au")).any()
    forces = calculator.get_forces(Atoms("CuAu", [[0, 0, 0], [0, 0, 2.5]]))
    assert forces[0, 2] != 0 and np.allclose(forces, [[0, 0, forces[0, 2]], [0, 0, -forces[0, 2]]], atol=1e-6)
    with pytest.raises(ValueError, match="but not Fe"):
        calculator.get_forces(Atoms("Fe"))


def test_the_weights_gradient_on_a_padded_batch_is_that_of_the_plain_loss(model):
    rng, weights = np.random.default_rng(0), model.trainable_params()
    cells = [alloys.labelled(alloys.random_alloy(rng)[:5]) for _ in range(2)]
    step = potential.make_step(model, ms.nn.SGD(weights, 0.0))

    def run(**padding):
        batch = collate(cells, **potential.ATTRIBUTES, **padding)
        return to_arrays(step(*(ms.Tensor(batch[name]) for name in potential.COLUMNS)))

    loss, gradients = run(buckets=Buckets([(12, 400)]), num_graphs=3)
    np.testing.assert_allclose(loss, run()[0], 1e-5)
    starts, lengths, losses = to_arrays(tuple(weights)), [np.linalg.norm(gradient) for gradient in gradients], []
    assert min(lengths) > 0
    for size in (0.005, -0.005):
        for weight, start, gradient, length in zip(weights, starts, gradients, lengths):
            weight.set_data(ms.Tensor(start + size * gradient / length))
        losses.append(run()[0])
    np.testing.assert_allclose((losses[0] - losses[1]) / 0.01, sum(lengths), 3e-3)


def test_it_learns_and_conserves_energy(monkeypatch, capsys, tmp_path):
    options = f"--cells 40 --epochs 25 --channels 8 --depth 1 --repeats 1 --steps 60 --plot {tmp_path}/plot.png"
    monkeypatch.setattr(sys, "argv", ["potential", *options.split()])
    potential.main()
    printed = capsys.readouterr().out

    def ratios(pattern):
        return np.array([float(one) / float(other) for one, other in re.findall(pattern, printed)])

    np.testing.assert_array_less(ratios(r"error (\S+); guessing the mean gives (\S+)"), [0.7, 0.5, 0.7])
    np.testing.assert_array_less(ratios(r"varies by (\S+); the potential by (\S+)"), [0.01])
    np.testing.assert_array_less(ratios(r"within (\S+) of finite differences; the largest is (\S+)"), [0.01, 0.01])
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
