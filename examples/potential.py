"""Trains a SchNet-like potential on the energies and forces of periodic Lennard-Jones cells.

Forces are a gradient, so their loss needs a second derivative. Compiled, that takes static shapes, and so padding.
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable
from typing import Any

import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops
from tqdm import tqdm

import ms_ops_gnn as gnn
from examples.lennard_jones import CUTOFF, make_cell
from ms_ops_gnn.data import GraphLoader, collate
from ms_ops_gnn.nn import global_add_pool

ATTRIBUTES: dict[str, Any] = {"node": ["pos", "forces"], "edge": ["offset"], "graph": ["energy", "atoms"]}
INPUTS = ["pos", "edge_index", "offset", "edge_mask", "batch"]
COLUMNS = [*INPUTS, "energy", "atoms", "forces", "node_mask", "graph_mask"]
CENTRES, SPREAD = np.linspace(0.8, CUTOFF, 12, dtype=np.float32)[None], 0.15
# Forces are the larger numbers, and would drown the energies.
ENERGY_WEIGHT = 10.0


class Interaction(nn.Cell):
    """Each atom adds up its neighbours' features, each times a learned function of their distance."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.filter = nn.Dense(CENTRES.size, width, has_bias=False)
        self.before = nn.Dense(width, width, has_bias=False)
        self.after = nn.SequentialCell(nn.Dense(width, width), nn.Tanh(), nn.Dense(width, width))

    def construct(self, features: Tensor, basis: Tensor, source: Tensor, target: Tensor) -> Tensor:
        sent, filters = self.before(features), self.filter(basis)
        return features + self.after(gnn.spmm_coo(sent, target, source, filters, sent.shape[0], ignore_negative=True))


class Potential(nn.Cell):
    """Each cell's energy. All atoms are of one kind, so they start with the same features."""

    def __init__(self, width: int = 16, depth: int = 2) -> None:
        super().__init__()
        self.width, self.centres = width, Tensor(CENTRES)
        self.interactions = nn.CellList([Interaction(width) for _ in range(depth)])
        self.readout = nn.Dense(width, 1)

    def construct(
        self, pos: Tensor, edge_index: Tensor, offset: Tensor, edge_mask: Tensor, batch: Tensor, cells: int
    ) -> Tensor:
        source, target = ops.unstack(edge_index)
        vectors = gnn.sddmm_coo(pos, pos, source, target, "sub", ignore_negative=True) + offset
        # A padded edge gets the length 1, because the square root has no gradient at 0.
        distance = ops.sqrt((vectors * vectors).sum(1) + (1 - edge_mask.astype(pos.dtype))).reshape(-1, 1)
        gaps, fade = (distance - self.centres) * (1 / SPREAD), ops.cos(distance * (np.pi / 2 / CUTOFF))
        basis = ops.exp(-gaps * gaps) * (fade * fade)
        features = ops.ones((pos.shape[0], self.width), pos.dtype)
        for interaction in self.interactions:
            features = interaction(features, basis, source, target)
        return global_add_pool(self.readout(features), batch, cells, ignore_negative=True).reshape(-1)


def predict(model: Potential, inputs: tuple[Tensor, ...], cells: int) -> tuple[Tensor, Tensor]:
    """The energies, and the forces: ms.grad adds up the energies, and differentiates by the first argument."""
    pos, edge_index, offset, edge_mask, batch = inputs
    energies = model(pos, edge_index, offset, edge_mask, batch, cells)
    return energies, -ms.grad(model)(pos, edge_index, offset, edge_mask, batch, cells)


def make_step(model: Potential, optimizer: nn.Optimizer) -> Callable[..., Any]:
    def loss(*batch: Tensor) -> Tensor:
        energy, atoms, forces, node_mask, graph_mask = batch[5:]
        own_energy, own_forces = predict(model, batch[:5], energy.shape[0])
        is_atom, is_cell = node_mask.astype(ms.float32), graph_mask.astype(ms.float32)
        # Padding has no energy and no force on either side. The masks keep it out of the divisors.
        energy_error, force_error = (own_energy - energy) / (atoms + 1 - is_cell), own_forces - forces
        energy_loss = (energy_error * energy_error).sum() / is_cell.sum().clip(1)
        return ENERGY_WEIGHT * energy_loss + (force_error * force_error).sum() / (3 * is_atom.sum().clip(1))

    differentiate = ms.value_and_grad(loss, None, optimizer.parameters)

    def step(*batch: Tensor) -> tuple[Tensor, tuple[Tensor, ...]]:
        value, gradients = differentiate(*batch)
        optimizer(gradients)
        return value, gradients

    return step


def report(model: Potential, cells: list[dict[str, Any]]) -> None:
    """Eagerly, which needs no padding."""
    batch = collate(cells, **ATTRIBUTES)
    energy, forces = predict(model, tuple(Tensor(batch[name]) for name in INPUTS), len(cells))
    for name, own, true in (
        ("energy per atom", energy.asnumpy() / batch["atoms"], batch["energy"] / batch["atoms"]),
        ("force", forces.asnumpy(), batch["forces"]),
    ):
        error, guess = np.abs(own - true).mean(), np.abs(true - true.mean()).mean()
        print(f"{name}: mean test error {error:.4f}; guessing the mean gives {guess:.4f}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m examples.potential", description=__doc__)
    parser.add_argument("--cells", type=int, default=800, help="how many to train on (default: 800)")
    parser.add_argument("--batch-size", type=int, default=8, help="cells to a step (default: 8)")
    parser.add_argument("--epochs", type=int, default=20, help="default: 20")
    parser.add_argument("--eager", action="store_true", help="do not compile the step")
    arguments = parser.parse_args()
    if min(arguments.cells, arguments.batch_size, arguments.epochs) < 1:
        parser.error("--cells, --batch-size and --epochs must be at least 1")

    ms.set_seed(1)
    rng, model = np.random.default_rng(1), Potential()
    unseen, cells = ([make_cell(rng) for _ in range(count)] for count in (100, arguments.cells))
    loader = GraphLoader(cells, arguments.batch_size, **ATTRIBUTES, shuffle=True, buckets=3)
    dataset, steps = loader.dataset().project(COLUMNS), arguments.epochs * len(loader)
    print(f"Atoms and edges are padded to {loader.buckets}", flush=True)

    step = make_step(model, nn.Adam(model.trainable_params(), nn.cosine_decay_lr(0.0, 0.02, steps, 1, steps)))
    step, start = step if arguments.eager else ms.jit(step), time.perf_counter()
    with tqdm(dataset.repeat(arguments.epochs), total=steps, unit="step", leave=False) as bar:
        for batch in bar:
            bar.set_postfix_str(f"loss {float(step(*batch)[0]):.4f}", refresh=False)
    print(f"{steps} steps in {time.perf_counter() - start:.1f} s")
    report(model, unseen)


if __name__ == "__main__":
    main()
