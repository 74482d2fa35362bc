"""A sample of several hops, one node at a time."""

import numpy as np
from support.references.sampling import _key, _row

__all__ = ["neighbor_sample"]


def neighbor_sample(indptr, indices, seeds, num_neighbors, replace=False, weight=None, seed=None, size=None):
    numbers = {int(node): number for number, node in enumerate(seeds)}
    row, col, edge_id, node_ends, edge_ends = [], [], [], [0, len(numbers)], [0]
    for fanout in num_neighbors:
        for node, number in list(numbers.items())[node_ends[-2] :]:
            first, end = int(indptr[node]), int(indptr[node + 1])
            weights = None if weight is None else weight[first:end].astype(np.float64).tolist()
            for edge in _row(_key(int(seed), number), range(first, end), int(fanout), replace, weights):
                row.append(number)
                col.append(numbers.setdefault(int(indices[edge]), len(numbers)))
                edge_id.append(edge)
        node_ends.append(len(numbers))
        edge_ends.append(len(edge_id))
    nodes, edges = (len(numbers), len(edge_id)) if size is None else np.broadcast_to(size, 2)

    def padded(values, length, like):
        return np.array([*values, *[-1] * (length - len(values))], like.dtype)

    counts = (np.diff(ends).astype(indptr.dtype) for ends in (node_ends, edge_ends))
    row, col = padded(row, edges, indices), padded(col, edges, indices)
    return row, col, padded(numbers, nodes, indices), padded(edge_id, edges, indptr), *counts
