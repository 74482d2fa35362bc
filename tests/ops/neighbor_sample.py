"""A sample of several hops, one node at a time."""

import numpy as np
from support import FLOATS, INDEX_DTYPES, array, need, padded
from support.inputs import named
from support.streams import key_of

from ops.sample_neighbors import drawn_edges


def neighbor_sample(indptr, indices, seeds, num_neighbors, replace=False, weight=None, seed=None, size=None):
    numbers = {int(node): number for number, node in enumerate(seeds)}
    row, col, edge_id, node_ends, edge_ends = [], [], [], [0, len(numbers)], [0]
    for fanout in num_neighbors:
        for node, number in list(numbers.items())[node_ends[-2] :]:
            first, end = int(indptr[node]), int(indptr[node + 1])
            weights = None if weight is None else weight[first:end].astype(np.float64).tolist()
            for edge in drawn_edges(key_of(int(seed), number), range(first, end), int(fanout), replace, weights):
                row.append(number)
                col.append(numbers.setdefault(int(indices[edge]), len(numbers)))
                edge_id.append(edge)
        node_ends.append(len(numbers))
        edge_ends.append(len(edge_id))
    nodes, edges = (len(numbers), len(edge_id)) if size is None else np.broadcast_to(size, 2)

    counts = (np.diff(ends).astype(indptr.dtype) for ends in (node_ends, edge_ends))
    row, col = padded(np.array(row, indices.dtype), edges), padded(np.array(col, indices.dtype), edges)
    node_id, edge_id = np.array([*numbers], indices.dtype), np.array(edge_id, indptr.dtype)
    return row, col, padded(node_id, nodes), padded(edge_id, edges), *counts


_GRAPH = named(indptr="indptr", indices="neighbors", seeds=lambda inputs: inputs.nodes[::2].copy())
_PADDED = named(weight="edge_chances", size=lambda inputs: (inputs.rows + 1, inputs.padded_samples))
STRUCTURE = {
    "neighbor_sample": {**_GRAPH, "num_neighbors": [2, -1, 3], "seed": 7},
    "neighbor_sample-raffle": {**_GRAPH, "num_neighbors": (3, 2), "replace": True, "seed": 7, **_PADDED},
}


def arguments(fuzzer):
    nodes, edges = fuzzer.length() + 1, fuzzer.length()
    weight = array(fuzzer.rng.integers(fuzzer.pick(-1, 0, 0, 0), 4, edges), fuzzer.pick(*FLOATS))
    return {
        "indptr": fuzzer.index(nodes + 1, edges + 1, ordered=True),
        "indices": fuzzer.index(edges, nodes),
        "seeds": fuzzer.rng.permutation(nodes)[: fuzzer.length()].astype(fuzzer.pick(*INDEX_DTYPES)),
        "seed": fuzzer.seed(),
        "weight": fuzzer.pick(None, weight),
        "num_neighbors": tuple(fuzzer.pick(-2, *[-1, 0, 1, 3, 40] * 4) for _ in range(fuzzer.pick(0, 1, 2, 3))),
        "replace": fuzzer.flag(),
        "node_size": fuzzer.pick(None, None, 3, 99),
        "edge_size": fuzzer.pick(None, None, 9, 99),
    }


def verdict(indptr, indices, seeds, seed, weight, num_neighbors, replace, node_size, edge_size):
    need.vectors(indptr, indices, seeds)
    need.seed(seed)
    need.that(len(indptr) > 0 and isinstance(num_neighbors, tuple))
    need.that(min(num_neighbors, default=0) >= -1 and len(np.unique(seeds)) == len(seeds))
    need.weights(weight, indices)
    node_size, edge_size = (None if size is None else need.size(size) for size in (node_size, edge_size))
    node_id, edge_id = seeds, ()
    for hops in range(1, len(num_neighbors) + 1):
        need.within(node_id, len(indptr) - 1)
        for node in node_id:
            need.offsets(indptr[node : node + 2], len(indices))
            need.that(weight is None or (weight[indptr[node] : indptr[node + 1]].astype(float) >= 0).all())
        sample = neighbor_sample(indptr, indices, seeds, num_neighbors[:hops], replace, weight, seed.item())
        node_id, edge_id = sample[2:4]
    need.within(node_id, len(indptr) - 1)
    need.that((node_size is None or len(node_id) <= node_size) and (edge_size is None or len(edge_id) <= edge_size))
    return (len(edge_id) if edge_size is None else edge_size,)
