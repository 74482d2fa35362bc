import itertools

import numpy as np
from support import FLOATS, array, bits_of, need, padded
from support.inputs import named

from ops.neighbor_search import check_cloud, chosen, clouds_of, few, points, radius_of, rows_of


def radius_graph_pbc(pos, r, cell, pbc=(True, True, True), batch=None, max_num_neighbors=None, size=None):
    pos, numbers, edges = rows_of(pos), clouds_of(batch, pos), [np.zeros((0, 5), int)]
    for target, cloud in enumerate(numbers):
        lattice = (cell if cell.ndim == 2 else cell[cloud]).astype(np.float64) * np.array(pbc)[:, None]
        inverse = np.linalg.pinv(lattice) * np.array(pbc)
        steps = np.ceil(r * np.linalg.norm(inverse, axis=0) + 0.6 * np.array(pbc)).astype(int)
        around = np.array(list(itertools.product(*(range(-step, step + 1) for step in steps))))
        (atoms,) = np.nonzero(numbers == cloud)
        shifts = (np.round((pos[target] - pos[atoms]) @ inverse).astype(int)[:, None] + around).reshape(-1, 3)
        sources = np.repeat(atoms, len(around))
        squares = ((pos[sources] - pos[target] + shifts @ lattice) ** 2).sum(1)
        found = chosen(squares, (sources != target) | shifts.any(1), max_num_neighbors, r)
        edges.append(np.c_[sources[found], np.full_like(found, target), shifts[found]])
    edges = np.concatenate(edges).astype(numbers.dtype)
    return padded(edges[:, :2].T, size), padded(edges[:, 2:].T, size, 0).T


def _atoms(inputs):
    return inputs.values(12, len(few("sorted_row")(inputs)), 3)


def _cells(inputs):
    sides = 2 + np.arange(inputs.rows) % 5
    return array(np.multiply.outer(sides, [[1, 0, 0], [0.5, 1, 0], [0, -0.25, 1]]), inputs.dtype)


STRUCTURE = {"radius_graph_pbc": {**named(pos=_atoms), "r": 2.25, **named(cell=_cells, batch=few("sorted_row"))}}


def arguments(fuzzer):
    atoms, cells = fuzzer.pick(0, 1, 2, 3, 5), fuzzer.pick((), (1,), (3,))
    lattice = np.triu(fuzzer.rng.integers(0, 2, (*cells, 3, 3))) + np.eye(3) * fuzzer.pick(0, 2, 2, 2)
    batch = fuzzer.index(atoms, cells[0] if cells else 3, ordered=True)
    return {
        "pos": points(fuzzer, (atoms, 3), fuzzer.pick(*FLOATS)),
        "cell": array(lattice, fuzzer.pick(*FLOATS)),
        "batch": batch if cells == (3,) else fuzzer.pick(None, batch),
        "r_bits": bits_of(fuzzer.pick(0, 1, 1.5, 2)),
        "periodic": fuzzer.pick(7, 7, *range(7)),
        "k": fuzzer.pick(None, None, 0, 1, 3),
        "size": fuzzer.pick(None, None, 9, 99),
    }


def verdict(pos, cell, batch, r_bits, periodic, k, size):
    check_cloud(pos, batch)
    need.tensor(cell, FLOATS, [2, 3])
    need.that(pos.shape[1:] == (3,) and cell.shape[-2:] == (3, 3) and np.isfinite(cell.astype(float)).all())
    need.that(periodic in range(8) and (k is None or (isinstance(k, int) and k >= 0)))
    pbc, numbers = [bool(periodic >> axis & 1) for axis in range(3)], [0] * len(pos) if batch is None else batch
    if cell.ndim == 3:
        need.that(len(cell) == 1) if batch is None else need.within(batch, len(cell))
    for number in set(numbers) if periodic else ():
        rows = (cell if cell.ndim == 2 else cell[number]).astype(float)[pbc]
        need.that(np.linalg.matrix_rank(rows) == len(rows))
    count = len(radius_graph_pbc(pos, radius_of(r_bits), cell, pbc, batch, k)[1])
    return (2, need.room(count, size))
