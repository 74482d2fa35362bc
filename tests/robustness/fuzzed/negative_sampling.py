import numpy as np
from fuzz_oracle import _need, _size, _tensor, _within
from support import INDEX_DTYPES


def arguments(fuzzer):
    nodes = fuzzer.length() + 1
    return {
        "edge_index": fuzzer.index((2, fuzzer.length()), nodes),
        "seed": fuzzer.index(fuzzer.pick((), 1), 99),
        "num_nodes": nodes,
        "num_targets": fuzzer.pick(None, None, nodes, 99),
        "num_neg_samples": fuzzer.pick(None, 0, 3, 400),
        "size": fuzzer.pick(None, None, 3, 400),
    }


def verdict(edge_index, seed, num_nodes, num_targets, num_neg_samples, size):
    _tensor(edge_index, INDEX_DTYPES, [2])
    _tensor(seed, INDEX_DTYPES)
    _need(len(edge_index) == 2 and seed.size == 1)
    sides = num_nodes, num_nodes if num_targets is None else num_targets
    for ends, nodes in zip(edge_index, sides):
        _need(isinstance(nodes, int) and 0 <= nodes <= np.iinfo(ends.dtype).max)
        _within(ends, nodes)
    wanted = edge_index.shape[1] if num_neg_samples is None else num_neg_samples
    _need(isinstance(wanted, int) and wanted >= 0)
    edges = {(a, b) for a, b in edge_index.T.tolist() if a != b or num_targets is not None}
    count = _size(min(wanted, sides[0] * (sides[1] - (num_targets is None)) - len(edges)))
    _need(size is None or count <= _size(size))
    return (2, count if size is None else size)
