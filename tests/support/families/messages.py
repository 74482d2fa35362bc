import numpy as np
from support.inputs import HEADS, named


def _perm(inputs):
    return np.random.default_rng(3).permutation(inputs.edges).astype(inputs.indptr.dtype)


def _edge_heads(seed):
    return lambda inputs: inputs.values(seed, inputs.edges, HEADS, inputs.width)


_CSR = named(indptr="indptr", indices="col")
_PADDED = {**named(row="padded_row", col="col"), "ignore_negative": True}

FLOAT_ONLY = {
    "sddmm_coo-dot": named(a="row_heads", b="col_heads", row="row", col="col"),
    "sddmm_coo-sub": {**named(a="row_features", b="col_features"), **_PADDED, "op": "sub"},
    "spmm_coo-mean": {**named(x="col_heads", weight="edge_scores", dim_size="rows"), **_PADDED, "reduce": "mean"},
    "spmm_coo-max": {**named(x="col_features", row="row", col="col", weight="edge_features"), "reduce": "max"},
    "spmm_csr-add": {**named(x="col_features", weight="edge_weights", perm=_perm), **_CSR, "op": "add"},
    "gatv2_attention_csr": {
        **named(x_src="col_heads", x_dst="row_heads", att=lambda inputs: inputs.values(12, HEADS, inputs.width)),
        **named(edge_attr=_edge_heads(13), edge_scale="edge_scores"),
        **_CSR,
    },
    "dot_attention_csr": {
        **named(query="row_heads", key="col_heads", value=lambda inputs: inputs.values(14, inputs.cols, HEADS, 2)),
        **named(edge_key=_edge_heads(15), edge_value=lambda inputs: inputs.values(16, inputs.edges, HEADS, 2)),
        **named(perm=_perm),
        **_CSR,
    },
}
