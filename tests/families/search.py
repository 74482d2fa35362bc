import numpy as np
from inputs import named
from support import array


def _cells(inputs):
    """A cloud's cell grows with its number."""
    return array(
        np.multiply.outer(np.arange(2, 2 + inputs.rows), [[1, 0, 0], [0.5, 1, 0], [0, -0.25, 1]]), inputs.dtype
    )


_PAIR = named(x="edge_features", y="row_features")
_BATCHES = named(batch_x="sorted_row", batch_y=lambda inputs: np.arange(inputs.rows, dtype=inputs.indptr.dtype))

STRUCTURE = {
    "knn": {**_PAIR, "k": 2, **_BATCHES},
    "knn_graph": {**named(x="edge_features"), "k": 3},
    "radius": {**_PAIR, "r": 7.0, **_BATCHES, "max_num_neighbors": 3, **named(size="padded_samples")},
    "radius_graph": {**named(x="edge_features"), "r": 7.0, **named(batch="sorted_row")},
    "radius_graph_pbc": {
        **named(pos=lambda inputs: inputs.values(12, inputs.edges, 3)),
        "r": 2.25,
        **named(cell=_cells, batch="sorted_row"),
    },
    "nearest": named(x="edge_features", y="row_features"),
}
