from support.inputs import named

FLOAT_ONLY = {
    "segment_matmul": named(
        x="edge_features", indptr="indptr", weight=lambda inputs: inputs.values(11, inputs.rows, inputs.width, 2)
    ),
}
