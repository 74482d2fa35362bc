"""B's rows have 2, 0, 3, 2, 0, 3, ... entries, which are unsorted and sometimes repeat a column."""

import numpy as np
from support.inputs import named


def _indptr(inputs):
    return np.cumsum([0, *np.resize([2, 0, 3], inputs.cols)]).astype(inputs.indptr.dtype)


def _indices(inputs):
    return np.random.default_rng(0).integers(0, inputs.cols + 1, _indptr(inputs)[-1]).astype(inputs.col.dtype)


ANY_DTYPE = {
    "spspmm_csr": named(
        indptr_a="indptr",
        indices_a="col",
        values_a="edge_weights",
        indptr_b=_indptr,
        indices_b=_indices,
        values_b=lambda inputs: inputs.values(13, _indptr(inputs)[-1]),
        num_cols=lambda inputs: inputs.cols + 1,
    ),
}
