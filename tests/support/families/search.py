"""The reference compares every pair, so the points of a large input are thinned. test_search.py has large clouds."""

import numpy as np
from support import array
from support.inputs import named


def _few(name):
    return lambda inputs: (values := getattr(inputs, name))[:: 1 + len(values) // 48].copy()


def _atoms(inputs):
    return inputs.values(12, len(_few("sorted_row")(inputs)), 3)


def _clouds(inputs):
    return np.arange(0, inputs.rows, 1 + inputs.rows // 48, inputs.indptr.dtype)


def _cells(inputs):
    sides = 2 + np.arange(inputs.rows) % 5
    return array(np.multiply.outer(sides, [[1, 0, 0], [0.5, 1, 0], [0, -0.25, 1]]), inputs.dtype)


_POINTS, _BATCH = named(x=_few("edge_features")), named(batch=_few("sorted_row"))
_PAIR = {**_POINTS, **named(y=_few("row_features"))}
_BATCHES = named(batch_x=_few("sorted_row"), batch_y=_clouds)

STRUCTURE = {
    "knn": {**_PAIR, "k": 2, **_BATCHES},
    "knn_graph": {**_POINTS, "k": 3},
    "radius": {**_PAIR, "r": 7.0, **_BATCHES, "max_num_neighbors": 3, **named(size="padded_samples")},
    "radius_graph": {**_POINTS, "r": 7.0, **_BATCH},
    "radius_graph_pbc": {**named(pos=_atoms), "r": 2.25, **named(cell=_cells), **_BATCH},
    "nearest": _PAIR,
}
