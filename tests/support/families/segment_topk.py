from support.inputs import named

_SEGMENTS = named(src="edge_weights", indptr="indptr")

STRUCTURE = {
    "segment_topk_csr": {**_SEGMENTS, "k": 5},
    "segment_topk_csr-smallest": {**_SEGMENTS, "k": 2, "largest": False, **named(size="padded_samples")},
}
