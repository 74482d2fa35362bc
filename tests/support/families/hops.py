from support.inputs import named

_GRAPH = named(
    indptr="indptr",
    indices=lambda inputs: inputs.col % max(inputs.rows, 1),  # Every neighbour needs a row.
    seeds=lambda inputs: inputs.nodes[::2].copy(),
)
_ROOM = named(size=lambda inputs: (inputs.rows + 1, inputs.padded_samples))

STRUCTURE = {
    "neighbor_sample": {**_GRAPH, "num_neighbors": [2, -1, 3], "seed": 7},
    "neighbor_sample-raffle": {
        **_GRAPH,
        **named(weight="edge_chances"),
        "num_neighbors": (3, 2),
        "replace": True,
        "seed": 7,
        **_ROOM,
    },
}
