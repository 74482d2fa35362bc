from fuzz_oracle import _need, _size, _tensor, _within
from support import FLOATS, INDEX_DTYPES, array


def arguments(fuzzer):
    nodes, edges = fuzzer.length() + 1, fuzzer.length()
    weight = array(fuzzer.rng.choice([-1, 0, 2, float("inf"), float("nan")], edges), fuzzer.pick(*FLOATS))
    return {
        "row": fuzzer.index(edges, nodes),
        "col": fuzzer.index(edges, nodes),
        "seed": fuzzer.index(fuzzer.pick((), 1), 99),
        "weight": fuzzer.pick(None, weight),
        "num_nodes": fuzzer.pick(None, nodes),
    }


def verdict(row, col, seed, weight, num_nodes):
    for ends in (row, col):
        _tensor(ends, INDEX_DTYPES, [1])
    _tensor(seed, INDEX_DTYPES)
    _need(row.shape == col.shape and seed.size == 1)
    if weight is not None:
        _tensor(weight, FLOATS)
        _need(weight.shape == row.shape)
    nodes = _size(max([-1, *row.tolist(), *col.tolist()]) + 1 if num_nodes is None else num_nodes)
    for ends in (row, col):
        _within(ends, nodes)
    return (nodes,)
