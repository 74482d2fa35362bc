"""A small potential after NequIP (Batzner et al., 2022), with its forces and its stress."""

from __future__ import annotations

import re

import mindspore as ms
import numpy as np
from mindspore import Parameter, Tensor, nn, ops
from mindspore.common.initializer import Normal, initializer

import ms_ops_gnn as gnn
from ms_ops_gnn.nn import Graph, TensorProductConv, global_add_pool
from ms_ops_gnn.utils import edge_vectors, spherical_harmonics

ELEMENTS = ("Cu", "Ag", "Au")
CUTOFF, BASIS, NEIGHBORS = 5.0, 8, 30
HARMONICS = "0e+1o+2e"


def columns_of(irreps: str) -> dict[str, np.ndarray]:
    """For each kind, such as "1o", the columns of its features as [components, channels]."""
    blocks: dict[str, list[np.ndarray]] = {}
    start = 0
    for channels, kind in re.findall(r"(\d+)x(\d+[eo])", irreps):
        block = np.arange(int(channels) * (2 * int(kind[:-1]) + 1), dtype=np.int32).reshape(int(channels), -1)
        blocks.setdefault(kind, []).append(start + block.T)
        start += block.size
    return {kind: np.hstack(parts) for kind, parts in blocks.items()}


class Dense(nn.Cell):
    """Its weights have variance 1 whatever their number, so that one learning rate suits all."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight, self.scale = Parameter(initializer(Normal(1.0), (1, inputs, outputs))), inputs**-0.5

    def construct(self, rows: Tensor) -> Tensor:
        # On CPU this is quicker than the stock product, whose threads would compete with the tensor product's.
        return gnn.segment_matmul(rows, Tensor([0, rows.shape[0]]), self.weight * self.scale)


class Linear(nn.Cell):
    """Mixes the channels of each kind, with the same weights for all its components."""

    def __init__(self, irreps_in: str, irreps_out: str) -> None:
        super().__init__()
        given, made = columns_of(irreps_in), columns_of(irreps_out)
        self.maps = nn.CellList([Dense(given[kind].shape[1], made[kind].shape[1]) for kind in made])
        self.widths = tuple(given[kind].size for kind in made)
        self.by_kind = Tensor(np.concatenate([given[kind].ravel() for kind in made]))
        self.by_channel = Tensor(np.argsort(np.concatenate([columns.ravel() for columns in made.values()])))

    def construct(self, x: Tensor) -> Tensor:
        rows, mixed = gnn.gather_rows(x, self.by_kind, 1), []
        for part, dense in zip(ops.split(rows, self.widths, 1) if len(self.widths) > 1 else [rows], self.maps):
            mixed.append(dense(part.reshape(-1, dense.weight.shape[1])).reshape(x.shape[0], -1))
        return gnn.gather_rows(ops.cat(mixed, 1) if len(mixed) > 1 else mixed[0], self.by_channel, 1)


class Interaction(nn.Cell):
    """Couples each neighbour's features to its direction, by weights that depend on its distance. Then a gate."""

    def __init__(self, irreps_in: str, irreps_out: str, hidden: int) -> None:
        super().__init__()
        self.conv = TensorProductConv(irreps_in, HARMONICS, irreps_out)
        self.first, self.second = Dense(BASIS, hidden), Dense(hidden, self.conv.weight_numel)
        self.mix = Linear(f"{self.conv.irreps_out}+{irreps_in}", irreps_out)
        columns = columns_of(irreps_out)
        components = np.concatenate([np.full(block.shape[1], len(block)) for block in columns.values()])
        self.scalars, self.gates = Tensor(columns["0e"][0]), Dense(columns["0e"].size, len(components))
        self.channel = Tensor(np.repeat(np.arange(len(components)), components))

    def construct(self, x: Tensor, graph: Graph, harmonics: Tensor, basis: Tensor) -> Tensor:
        # With no bias, the weights vanish where the basis does.
        messages = self.conv(x, graph, harmonics, self.second(ops.tanh(self.first(basis)) * NEIGHBORS**-0.5))
        x = self.mix(ops.cat((messages, x), 1))
        gates = ops.tanh(self.gates(gnn.gather_rows(x, self.scalars, 1))) + 1
        return x * gnn.gather_rows(gates, self.channel, 1)


def radial_basis(vectors: Tensor, centres: Tensor) -> Tensor:
    """Gaussians of the length, which fade smoothly to 0 at the cutoff."""
    square = (vectors * vectors).sum(1, keepdims=True) * CUTOFF**-2
    # A padded edge has the length 0, where the square root has no gradient.
    gaps, fade = (ops.sqrt(square + 1e-9) - centres) * BASIS, 1 - square
    return ops.exp(-gaps * gaps) * (4 * fade * fade)


class Potential(nn.Cell):
    """Each cell's energy in eV, from positions in Å. `species` counts in ELEMENTS. Atoms and edges may be padded."""

    def __init__(self, channels: int = 16, depth: int = 3) -> None:
        super().__init__()
        scalars = f"{channels}x0e"
        irreps = [scalars, *[f"{scalars}+{channels}x1o+{channels}x2e"] * (depth - 1), scalars]
        self.centres = Tensor(np.linspace(0.3, 1, BASIS, dtype=np.float32)[None])
        self.embedding = Parameter(initializer(Normal(1.0), (len(ELEMENTS), channels)))
        self.interactions = nn.CellList([Interaction(*pair, 2 * channels) for pair in zip(irreps, irreps[1:])])
        self.readout = Dense(channels, 1)

    def construct(
        self, pos: Tensor, cell: Tensor, species: Tensor, batch: Tensor, edge_index: Tensor, shifts: Tensor
    ) -> Tensor:
        vectors = edge_vectors(pos, edge_index, shifts, cell, batch, ignore_negative=True)
        harmonics, basis = spherical_harmonics(vectors, 2), radial_basis(vectors, self.centres)
        graph = Graph(edge_index, pos.shape[0], ignore_negative=True)
        x = gnn.gather_rows(self.embedding, species)
        for interaction in self.interactions:
            x = interaction(x, graph, harmonics, basis)
        return global_add_pool(self.readout(x) * 0.1, batch, cell.shape[0], ignore_negative=True).reshape(-1)


def predict(
    model: Potential, pos: Tensor, cell: Tensor, species: Tensor, batch: Tensor, edge_index: Tensor, shifts: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """Energies [B], forces [N, 3], and the stress times the volume [B, 3, 3]. A strain moves atoms and cell alike."""
    energy, (by_pos, by_cell) = ms.value_and_grad(model, (0, 1))(pos, cell, species, batch, edge_index, shifts)
    of_atoms = gnn.scatter_sum(pos.reshape(-1, 3, 1) * by_pos.reshape(-1, 1, 3), batch, 0, None, cell.shape[0], True)
    return energy, -by_pos, of_atoms + (cell.reshape(-1, 3, 3, 1) * by_cell.reshape(-1, 3, 1, 3)).sum(1)
