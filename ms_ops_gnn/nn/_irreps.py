"""Irreducible representations in e3nn's notation, and the paths of `tensor_product_coo` that couple them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate
from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from ms_ops_gnn.utils._coupling import coupling

_TERM = re.compile(r"\s*(?:(\d+)\s*x\s*)?(\d+)([eoy])\s*")
# A path of `tensor_product_coo` has at most 32 components.
_HIGHEST_DEGREE = 15


class Block(NamedTuple):
    """One term of an irreps string. Its features lie channel by channel."""

    channels: int
    degree: int
    parity: int

    @property
    def components(self) -> int:
        return 2 * self.degree + 1


class Instruction(NamedTuple):
    """Block `node` of the nodes' features, times block `edge` of the edges', times `scale`, adds to block `out`."""

    node: int
    edge: int
    out: int
    scale: float


class Product(NamedTuple):
    irreps_in: Sequence[Block]
    irreps_edge: Sequence[Block]
    irreps_out: Sequence[Block]
    instructions: Sequence[Instruction]


class Paths(NamedTuple):
    """What `tensor_product_coo` takes, and for each of its weights the column in e3nn's order."""

    paths: tuple[tuple[int, ...], ...]
    coefficients: np.ndarray
    weight_columns: np.ndarray


def parse(caller: str, name: str, irreps: Any) -> list[Block]:
    """From a string, or from an `Irreps` of e3nn or MindScience, which prints as one."""
    blocks = []
    for term in str(irreps).split("+"):
        match = _TERM.fullmatch(term)
        if match is None:
            error = ValueError if isinstance(irreps, str) else TypeError
            raise error(f"{caller}: {name} must be irreps such as '64x0e+32x1o', not {irreps!r}")
        degree = int(match[2])
        if degree > _HIGHEST_DEGREE:
            raise ValueError(f"{caller}: {name} has degree {degree}, but the highest is {_HIGHEST_DEGREE}")
        blocks.append(Block(int(match[1] or 1), degree, {"e": 1, "o": -1, "y": (-1) ** degree}[match[3]]))
    return blocks


def spell(blocks: Sequence[Block]) -> str:
    return "+".join(f"{block.channels}x{block.degree}{'e' if block.parity == 1 else 'o'}" for block in blocks)


def starts(blocks: Sequence[Block]) -> list[int]:
    """Each block's first column, and then the number of columns."""
    return [0, *accumulate(block.channels * block.components for block in blocks)]


def nequip_product(irreps_in: Sequence[Block], irreps_edge: Sequence[Block], wanted: Sequence[Block]) -> Product:
    """A block of its own for each coupling that gives a wanted kind, sorted by degree, and odd before even."""
    kinds = {(block.degree, block.parity) for block in wanted if block.channels}
    found = [
        (i, j, Block(node.channels, degree, node.parity * edge.parity))
        for i, node in enumerate(irreps_in)
        for j, edge in enumerate(irreps_edge)
        for degree in range(abs(node.degree - edge.degree), node.degree + edge.degree + 1)
        if node.channels and edge.channels and (degree, node.parity * edge.parity) in kinds
    ]
    order = sorted(range(len(found)), key=lambda n: (found[n][2].degree, found[n][2].parity))
    instructions = [
        Instruction(i, j, order.index(n), sqrt(out.components / irreps_edge[j].channels))
        for n, (i, j, out) in enumerate(found)
    ]
    return Product(irreps_in, irreps_edge, [found[n][2] for n in order], instructions)


def to_paths(product: Product) -> Paths:
    """A path takes one channel of the edge, so an instruction has as many paths as that block has channels."""
    node_starts, edge_starts, out_starts = (starts(blocks) for blocks in product[:3])
    paths, coefficients, columns, first = [], [], [], 0
    for i, j, k, scale in product.instructions:
        node, edge, out = product.irreps_in[i], product.irreps_edge[j], product.irreps_out[k]
        for v in range(edge.channels):
            a, b, o = node_starts[i], edge_starts[j] + v * edge.components, out_starts[k]
            paths.append((a, node.components, b, edge.components, o, out.components, node.channels))
            coefficients.append(scale * coupling(node.degree, edge.degree, out.degree).ravel())
            columns.append(first + v + edge.channels * np.arange(node.channels))
        first += node.channels * edge.channels
    return Paths(tuple(paths), np.concatenate(coefficients), np.concatenate(columns))
