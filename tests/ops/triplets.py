import numpy as np
from support import INDEX_DTYPES, need, padded
from support.inputs import named


def triplets(edge_index, num_nodes, size=None, ignore_negative=False):
    source, target = edge_index
    is_real = (edge_index >= 0).all(0)
    arriving = {}
    for edge in np.flatnonzero(is_real):
        arriving.setdefault(target[edge], []).append(edge)
    pairs = [
        (first, second)
        for second in np.flatnonzero(is_real)
        for first in arriving.get(source[second], [])
        if source[first] != target[second]
    ]
    return padded(np.array(pairs, edge_index.dtype).reshape(-1, 2).T, size)


# The first few edges, since a hub's triplets are quadratic.
STRUCTURE = {"triplets": named(edge_index=lambda inputs: inputs.edge_index[:, :500].copy(), num_nodes="num_nodes")}


def arguments(fuzzer):
    nodes, is_padded = fuzzer.length() + 1, fuzzer.flag()
    edge_index = fuzzer.index((2, fuzzer.length()), nodes)
    return {
        "edge_index": fuzzer.padded(edge_index, nodes) if is_padded else edge_index,
        "num_nodes": nodes,
        "size": fuzzer.pick(None, None, 3, 300),
        "ignore_negative": is_padded,
    }


def verdict(edge_index, num_nodes, size, ignore_negative):
    need.tensor(edge_index, INDEX_DTYPES, [2])
    need.that(len(edge_index) == 2)
    need.that((edge_index < need.size(num_nodes)).all() and (ignore_negative or (edge_index >= 0).all()))
    count = triplets(edge_index, num_nodes).shape[1]
    return (2, need.room(count, size))
