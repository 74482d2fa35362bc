import numpy as np
from fuzz_oracle import _need, _tensor, _within
from fuzzed.neighbor_search import bits_of, check_cloud, length_of, points, radius_of
from support import FLOATS, array, reference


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
    _tensor(cell, FLOATS, [2, 3])
    _need(pos.shape[1:] == (3,) and cell.shape[-2:] == (3, 3) and np.isfinite(cell.astype(float)).all())
    _need(periodic in range(8) and (k is None or (isinstance(k, int) and k >= 0)))
    pbc, numbers = [bool(periodic >> axis & 1) for axis in range(3)], [0] * len(pos) if batch is None else batch
    if cell.ndim == 3:
        _need(len(cell) == 1) if batch is None else _within(batch, len(cell))
    for number in set(numbers) if periodic else ():
        rows = (cell if cell.ndim == 2 else cell[number]).astype(float)[pbc]
        _need(np.linalg.matrix_rank(rows) == len(rows))
    count = len(reference.radius_graph_pbc(pos, radius_of(r_bits), cell, pbc, batch, k)[1])
    return (2, length_of(count, size))
