import numpy as np
from support.inputs import named


def _neighbors(inputs):
    """Each is a row, so that a walk can go on from it."""
    return inputs.col % max(inputs.rows, 1)


def _edge_index(inputs):
    return np.stack([inputs.row, inputs.col.astype(inputs.row.dtype)])


def _nodes(inputs):
    return max(inputs.rows, inputs.cols)


# With this seed, the walk from node 0 takes the first edge, which the tests of errors damage.
_WALK = {**named(indptr="indptr", indices=_neighbors, start="nodes"), "walk_length": 3, "seed": 7}
_NEGATIVES = {**named(edge_index=_edge_index), "seed": 7}

STRUCTURE = {
    "random_walk": _WALK,
    "random_walk-biased": {**_WALK, "p": 0.3, "q": 2.0},
    "negative_sampling": {**_NEGATIVES, **named(num_nodes=_nodes), "num_neg_samples": 100},
    "negative_sampling-bipartite": {**_NEGATIVES, "num_nodes": (10**4, 2 * 10**9), "num_neg_samples": 9, "size": 11},
}
