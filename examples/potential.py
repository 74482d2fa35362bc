"""Trains a NequIP-like potential on the energies, forces and stress of alloys, and runs molecular dynamics with it.

Forces are a gradient, so their loss needs a second derivative. Compiled, that takes static shapes, and so padding.
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import mindspore as ms
import numpy as np
from ase import Atoms, units
from ase.calculators.fd import calculate_numerical_forces, calculate_numerical_stress
from ase.md.verlet import VelocityVerlet
from matplotlib.figure import Figure
from mindspore import Tensor, nn
from tqdm import tqdm

from examples.alloys import crystal, labelled, random_alloy
from examples.calculator import PotentialCalculator
from examples.nequip import ELEMENTS, Potential, predict
from ms_ops_gnn.data import GraphLoader, collate

ATTRIBUTES: dict[str, Any] = {
    "node": ["pos", "species", "forces"],
    "edge": ["shifts"],
    "graph": ["cell", "energy", "stress", "volume", "atoms"],
}
INPUTS = ["pos", "cell", "species", "batch", "edge_index", "shifts"]
COLUMNS = [*INPUTS, "energy", "forces", "stress", "volume", "atoms"]
# Of the squared errors of energy and virial, both for each atom, beside that of the forces.
ENERGY_WEIGHT, VIRIAL_WEIGHT = 10.0, 0.3
FEMTOSECONDS, KELVIN = 2.0, 1200


def make_step(model: Potential, optimizer: nn.Optimizer) -> Callable[..., Any]:
    def loss(*batch: Tensor) -> Tensor:
        energy, forces, stress, volume, atoms = batch[6:]
        own_energy, own_forces, own_virial = predict(model, *batch[:6])
        # Padding has no atoms, and zeros on both sides of each difference.
        by_energy, by_force = (own_energy - energy) / atoms.clip(1), own_forces - forces
        by_virial = (own_virial - stress * volume.reshape(-1, 1, 1)) / atoms.clip(1).reshape(-1, 1, 1)
        of_cells = ENERGY_WEIGHT * (by_energy * by_energy).sum() + VIRIAL_WEIGHT / 9 * (by_virial * by_virial).sum()
        return of_cells / atoms.clip(0, 1).sum().clip(1) + (by_force * by_force).sum() / (3 * atoms.sum().clip(1))

    differentiate = ms.value_and_grad(loss, None, optimizer.parameters)

    def step(*batch: Tensor) -> tuple[Tensor, tuple[Tensor, ...]]:
        value, gradients = differentiate(*batch)
        optimizer(gradients)
        return value, gradients

    return step


def train(model: Potential, cells: list[dict[str, Any]], batch_size: int, epochs: int, compiled: bool) -> None:
    loader = GraphLoader(cells, batch_size, **ATTRIBUTES, shuffle=True, buckets=1)
    dataset, steps = loader.dataset().project(COLUMNS), epochs * len(loader)
    print(f"Atoms and edges are padded to {loader.buckets}", flush=True)
    step = make_step(model, nn.Adam(model.trainable_params(), nn.cosine_decay_lr(0.0, 0.03, steps, 1, steps)))
    step, start = ms.jit(step) if compiled else step, time.perf_counter()
    with tqdm(dataset.repeat(epochs), total=steps, unit="step", leave=False) as bar:
        for batch in bar:
            bar.set_postfix_str(f"loss {float(step(*batch)[0]):.4f}", refresh=False)
    print(f"{steps} steps in {time.perf_counter() - start:.1f} s")


def report(model: Potential, cells: list[dict[str, Any]]) -> None:
    """Eagerly, which needs no padding."""
    batch = collate(cells, **ATTRIBUTES)
    energy, forces, virial = (result.asnumpy() for result in predict(model, *(Tensor(batch[name]) for name in INPUTS)))
    for name, own, true in (
        ("energy, meV/atom", 1e3 * energy / batch["atoms"], 1e3 * batch["energy"] / batch["atoms"]),
        ("force, meV/Å", 1e3 * forces, 1e3 * batch["forces"]),
        ("stress, GPa", virial / batch["volume"][:, None, None] / units.GPa, batch["stress"] / units.GPa),
    ):
        error, guess = np.abs(own - true).mean(), np.abs(true - true.mean(0)).mean()
        print(f"{name}: mean test error {error:.3g}; guessing the mean gives {guess:.3g}")


def compare_with_finite_differences(atoms: Atoms) -> None:
    """The steps are long enough for energies in float32."""
    for name, own, numerical in (
        ("force, meV/Å", 1e3 * atoms.get_forces(), 1e3 * calculate_numerical_forces(atoms, 5e-3)),
        ("stress, GPa", atoms.get_stress() / units.GPa, calculate_numerical_stress(atoms, 1e-3) / units.GPa),
    ):
        gap = np.abs(own - numerical).max()
        print(f"{name}: within {gap:.2g} of finite differences; the largest is {np.abs(own).max():.3g}")


def run_dynamics(atoms: Atoms, steps: int, rng: np.random.Generator) -> np.ndarray:
    """At constant energy. Gives the potential and the kinetic energy at each step, in meV for each atom."""
    atoms.set_momenta(rng.normal(0, np.sqrt(atoms.get_masses() * units.kB * KELVIN)[:, None], (len(atoms), 3)))
    run, start = VelocityVerlet(atoms, FEMTOSECONDS * units.fs).irun(steps), time.perf_counter()
    bar = tqdm(run, total=steps + 1, unit="step", leave=False)
    energies = 1e3 / len(atoms) * np.array([(atoms.get_potential_energy(), atoms.get_kinetic_energy()) for _ in bar])
    print(f"{steps} steps of dynamics on {len(atoms)} atoms in {time.perf_counter() - start:.1f} s")
    total, potential = np.ptp(energies.sum(1)), np.ptp(energies[:, 0])
    print(f"energy, meV/atom: the total varies by {total:.2g}; the potential by {potential:.3g}")
    return energies


def plot(energies: np.ndarray, path: Path) -> None:
    figure, changes = Figure((7, 4.2), layout="constrained"), energies - energies[0]
    (parts, total), picoseconds = figure.subplots(2, sharex=True), np.arange(len(energies)) * FEMTOSECONDS / 1e3
    parts.plot(picoseconds, changes, label=["potential", "kinetic"], linewidth=1)
    for axes in (parts, total):
        axes.plot(picoseconds, changes.sum(1), "black", label="total", linewidth=1)
    parts.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)
    parts.set(ylabel="change, meV/atom")
    total.set(xlabel="time, ps", ylabel="total alone, meV/atom")
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path)
    print(f"Wrote {path}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m examples.potential", description=__doc__)
    counts = {
        "--cells": (400, "how many to train on"),
        "--batch-size": (4, "cells to a step"),
        "--epochs": (15, "passes over the cells"),
        "--channels": (16, "features of each degree"),
        "--depth": (3, "interactions"),
        "--repeats": (2, "the dynamics has 4 atoms times its cube"),
        "--steps": (2000, f"steps of dynamics, each of {FEMTOSECONDS:g} fs"),
    }
    for option, (default, meaning) in counts.items():
        parser.add_argument(option, type=int, default=default, help=f"{meaning} (default: {default})")
    parser.add_argument("--plot", type=Path, default=Path("build/dynamics.png"), help="default: %(default)s")
    parser.add_argument("--eager", action="store_true", help="compile nothing")
    arguments = parser.parse_args()
    for option in counts:
        if (count := getattr(arguments, option[2:].replace("-", "_"))) < 1:
            parser.error(f"{option} must be at least 1, not {count}")

    ms.set_seed(1)
    rng, model = np.random.default_rng(1), Potential(arguments.channels, arguments.depth)
    cells = [labelled(random_alloy(rng)) for _ in range(arguments.cells + -(-arguments.cells // 4))]
    train(model, cells[: arguments.cells], arguments.batch_size, arguments.epochs, not arguments.eager)
    report(model, cells[arguments.cells :])

    atoms = crystal(rng.integers(len(ELEMENTS), size=4 * arguments.repeats**3), [arguments.repeats] * 3)
    atoms.calc = PotentialCalculator(model, not arguments.eager)
    plot(run_dynamics(atoms, arguments.steps, rng), arguments.plot)
    compare_with_finite_differences(atoms)


if __name__ == "__main__":
    main()
