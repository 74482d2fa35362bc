import numpy as np
from support.inputs import named

STRUCTURE = {
    "edge_index_to_csr": {
        **named(
            edge_index=lambda inputs: np.stack([inputs.col, inputs.padded_row]),
            num_nodes=lambda inputs: max(inputs.rows, inputs.cols),
        ),
        "add_self_loops": True,
        "ignore_negative": True,
    },
}
