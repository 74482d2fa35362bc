import numpy as np
from fuzz_oracle import _need, _offsets, _size, _tensor, _within
from support import FLOATS, INDEX_DTYPES, array, reference


def arguments(fuzzer):
    nodes, edges = fuzzer.length() + 1, fuzzer.length()
    weight = array(fuzzer.rng.integers(fuzzer.pick(-1, 0, 0, 0), 4, edges), fuzzer.pick(*FLOATS))
    return {
        "indptr": fuzzer.index(nodes + 1, edges + 1, ordered=True),
        "indices": fuzzer.index(edges, nodes),
        "seeds": fuzzer.rng.permutation(nodes)[: fuzzer.length()].astype(fuzzer.pick(*INDEX_DTYPES)),
        "seed": fuzzer.index(fuzzer.pick((), 1), 99),
        "weight": fuzzer.pick(None, weight),
        "num_neighbors": tuple(fuzzer.pick(-2, *[-1, 0, 1, 3, 40] * 4) for _ in range(fuzzer.pick(0, 1, 2, 3))),
        "replace": fuzzer.pick(False, True),
        "node_size": fuzzer.pick(None, None, 3, 99),
        "edge_size": fuzzer.pick(None, None, 9, 99),
    }


def verdict(indptr, indices, seeds, seed, weight, num_neighbors, replace, node_size, edge_size):
    for index in (indptr, indices, seeds):
        _tensor(index, INDEX_DTYPES, [1])
    _tensor(seed, INDEX_DTYPES)
    _need(len(indptr) > 0 and seed.size == 1 and isinstance(num_neighbors, tuple))
    _need(min(num_neighbors, default=0) >= -1 and len(np.unique(seeds)) == len(seeds))
    if weight is not None:
        _tensor(weight, FLOATS)
        _need(weight.shape == indices.shape)
    node_size, edge_size = (None if size is None else _size(size) for size in (node_size, edge_size))
    node_id, edge_id = seeds, ()
    for hops in range(1, len(num_neighbors) + 1):
        _within(node_id, len(indptr) - 1)
        for node in node_id:
            _offsets(indptr[node : node + 2], len(indices))
            _need(weight is None or (weight[indptr[node] : indptr[node + 1]].astype(float) >= 0).all())
        sample = reference.neighbor_sample(indptr, indices, seeds, num_neighbors[:hops], replace, weight, seed.item())
        node_id, edge_id = sample[2:4]
    _within(node_id, len(indptr) - 1)
    _need((node_size is None or len(node_id) <= node_size) and (edge_size is None or len(edge_id) <= edge_size))
    return (len(edge_id) if edge_size is None else edge_size,)
