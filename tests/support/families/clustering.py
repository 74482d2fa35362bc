import numpy as np
from support import array
from support.inputs import named


def _points(inputs):
    """On a lattice, so that distances tie, and are exact on every device."""
    return array(np.random.default_rng(0).integers(-8, 9, (inputs.edges, inputs.width)) / 4, inputs.dtype)


def _paths(inputs):
    """The first few edges, since a hub's triplets are quadratic."""
    return np.stack([inputs.row, inputs.col.astype(inputs.row.dtype)])[:, :500].copy()


def _nodes(inputs):
    return max(inputs.rows, inputs.cols)


STRUCTURE = {
    "fps": {**named(x=_points, batch="sorted_row"), "count": 3, "seed": 7},
    "grid_cluster": named(pos=_points, size=lambda inputs: array(np.full(inputs.width, 0.75), inputs.dtype)),
    "graclus_cluster": {**named(row="row", col="col", weight="edge_chances", num_nodes=_nodes), "seed": 7},
    "triplets": named(edge_index=_paths, num_nodes=_nodes),
}
