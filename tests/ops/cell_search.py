import itertools

import numpy as np
from support import FLOATS, array, bits_of, need, padded
from support.inputs import named

from ops.padded_search import PADDING, batch_of, check_cloud, chosen, clouds_of, few, points, radius_of, rows_of

TIE_SHARES = {"float64": 2**-46, "float32": 2**-20, "float16": 2**-9, "bfloat16": 2**-6}


def _cell_of(cloud, cell, pbc):
    """A cloud's lattice vectors, of which those that do not repeat are 0, and its flags."""
    flags = np.array(pbc[cloud] if np.ndim(pbc) == 2 else pbc, bool) & np.ones(3, bool)
    return (cell if cell.ndim == 2 else cell[cloud]).astype(np.float64) * flags[:, None], flags


def _last_tie(share, atoms, lattice):
    extent = np.abs(atoms).max() + np.abs(lattice).max(1).sum()
    return lambda distance: distance + share * (distance + extent)


def radius_graph_pbc(
    pos,
    r,
    cell,
    pbc=(True, True, True),
    batch=None,
    max_num_neighbors=None,
    size=None,
    keep_ties=False,
    ignore_negative=False,
):
    share = max(TIE_SHARES[pos.dtype.name], TIE_SHARES[cell.dtype.name])
    pos, numbers, edges = rows_of(pos, batch), clouds_of(batch, pos), [np.zeros((0, 5), int)]
    for target in np.flatnonzero(numbers >= 0):
        cloud = numbers[target]
        lattice, flags = _cell_of(cloud, cell, pbc)
        inverse = np.linalg.pinv(lattice) * flags
        steps = np.ceil(r * np.linalg.norm(inverse, axis=0) + 0.6 * flags).astype(int)
        around = np.array(list(itertools.product(*(range(-step, step + 1) for step in steps))))
        (atoms,) = np.nonzero(numbers == cloud)
        shifts = (np.round((pos[target] - pos[atoms]) @ inverse).astype(int)[:, None] + around).reshape(-1, 3)
        sources = np.repeat(atoms, len(around))
        squares = ((pos[sources] - pos[target] + shifts @ lattice) ** 2).sum(1)
        last_tie = _last_tie(share, pos[atoms], lattice) if keep_ties else None
        found = chosen(squares, (sources != target) | shifts.any(1), max_num_neighbors, r, last_tie)
        edges.append(np.c_[sources[found], np.full_like(found, target), shifts[found]])
    edges = np.concatenate(edges).astype(numbers.dtype)
    return padded(edges[:, :2].T, size), padded(edges[:, 2:].T, size, 0).T


def _atoms(inputs):
    return inputs.values(12, len(few("sorted_row")(inputs)), 3)


def _cells(inputs):
    sides = 2 + np.arange(inputs.rows) % 5
    return array(np.multiply.outer(sides, [[1, 0, 0], [0.5, 1, 0], [0, -0.25, 1]]), inputs.dtype)


_CRYSTALS = {**named(pos=_atoms), "r": 2.25, **named(cell=_cells)}
STRUCTURE = {
    "radius_graph_pbc": {**_CRYSTALS, **named(batch=few("sorted_row"))},
    "radius_graph_pbc-ties": {
        **_CRYSTALS,
        "pbc": (True, False, True),
        "max_num_neighbors": 3,
        "keep_ties": True,
        **PADDING,
    },
}


def arguments(fuzzer, may_pad=True):
    has_padding = may_pad and fuzzer.flag()
    atoms, cells = fuzzer.pick(0, 1, 2, 3, 5), fuzzer.pick((), (1,), (3,))
    lattice = np.triu(fuzzer.rng.integers(0, 2, (*cells, 3, 3))) + np.eye(3) * fuzzer.pick(0, 2, 2, 2)
    batch = batch_of(fuzzer, atoms, cells[0] if cells else 3, has_padding)
    batch = batch if cells == (3,) else fuzzer.pick(None, batch)
    clouds = cells or (1 if batch is None else 3,)
    return {
        "pos": points(fuzzer, (atoms, 3), fuzzer.pick(*FLOATS)),
        "cell": array(lattice, fuzzer.pick(*FLOATS)),
        "batch": batch,
        "pbc": fuzzer.pick(None, fuzzer.rng.random(3) < 0.7, fuzzer.rng.random((*clouds, 3)) < 0.7),
        "r_bits": bits_of(fuzzer.pick(0, 1, 1.5, 2)),
        "periodic": fuzzer.pick(7, 7, *range(7)),
        "k": fuzzer.pick(None, None, 0, 1, 3),
        "size": fuzzer.pick(None, None, 9, 99),
        "keep_ties": fuzzer.flag(),
        "ignore_negative": has_padding,
    }


def verdict(pos, cell, batch, pbc, r_bits, periodic, k, size, keep_ties, ignore_negative):
    check_cloud(pos, batch, ignore_negative)
    need.tensor(cell, FLOATS, [2, 3])
    need.that(pos.shape[1:] == (3,) and cell.shape[-2:] == (3, 3) and np.isfinite(cell.astype(float)).all())
    need.that(periodic in range(8) and (k is None or (isinstance(k, int) and k >= 0)))
    flags = np.array([bool(periodic >> axis & 1) for axis in range(3)])
    if pbc is not None:
        need.tensor(pbc, ["bool"], [1, 2])
        need.that(pbc.shape[-1] == 3 and (pbc.ndim == 1 or cell.ndim == 2 or len(pbc) == len(cell)))
        flags = flags & pbc
    numbers = clouds_of(batch, pos)[clouds_of(batch, pos) >= 0]
    for clouds in cell.shape[:-2] + flags.shape[:-1]:
        need.that(clouds == 1) if batch is None else need.within(numbers, clouds)
    for number in set(numbers):
        lattice, own = _cell_of(number, cell, flags)
        need.that(np.linalg.matrix_rank(lattice) == own.sum())
    count = len(radius_graph_pbc(pos, radius_of(r_bits), cell, flags, batch, k, None, keep_ties)[1])
    return (2, need.room(count, size))
