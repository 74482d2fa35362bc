import numpy as np
from support import DTYPES, need
from support.inputs import named


def spspmm_csr(indptr_a, indices_a, values_a, indptr_b, indices_b, values_b, num_cols, size=None):
    """Lists every scalar product, and adds up those of one row and column."""
    entries, rows = np.arange(indptr_a[0], indptr_a[-1]), len(indptr_a) - 1
    starts, counts = indptr_b[indices_a[entries]], np.diff(indptr_b)[indices_a[entries]]
    left = np.repeat(entries, counts)
    right = np.arange(len(left)) + np.repeat(starts - (counts.cumsum() - counts), counts)
    row = np.repeat(np.repeat(np.arange(rows), np.diff(indptr_a)), counts)
    columns, labels = np.unique(indices_b, return_inverse=True)
    cells, slots = np.unique(row * len(columns) + labels[right], return_inverse=True)

    length, dtype = len(cells) if size is None else size, values_a.dtype if values_a.dtype.kind in "iu" else np.float64
    indices, values = np.full(length, -1, indices_b.dtype), np.zeros(length, dtype)
    indices[: len(cells)] = columns[cells % max(len(columns), 1)]
    with np.errstate(invalid="ignore", over="ignore"):
        np.add.at(values, slots, values_a[left].astype(dtype) * values_b[right].astype(dtype))
    return np.searchsorted(cells, np.arange(rows + 1) * len(columns)).astype(indptr_a.dtype), indices, values


def _indptr(inputs):
    """B's rows have 2, 0, 3, 2, 0, 3, ... entries, which are unsorted and sometimes repeat a column."""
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


def matrix(fuzzer, letter, rows, cols, dtype):
    entries = fuzzer.length()
    return {
        f"indptr_{letter}": fuzzer.index(rows + 1, entries + 1, ordered=True),
        f"indices_{letter}": fuzzer.index(entries, cols),
        f"values_{letter}": fuzzer.data(entries, dtype),
    }


def arguments(fuzzer, dtypes=DTYPES):
    inner, cols, dtype = fuzzer.length() + 1, fuzzer.pick(fuzzer.length() + 1, 10**9), fuzzer.pick(*dtypes)
    factors = {**matrix(fuzzer, "a", fuzzer.length(), inner, dtype), **matrix(fuzzer, "b", inner, cols, dtype)}
    return {**factors, "num_cols": cols, "size": fuzzer.pick(None, None, 3, 300)}


def check_rows(indptr, indices):
    need.vectors(indptr, indices)
    need.offsets(indptr, len(indices))


def check_factors(indptr_a, indices_a, indptr_b, indices_b, num_cols):
    check_rows(indptr_a, indices_a)
    check_rows(indptr_b, indices_b)
    need.that(isinstance(num_cols, int) and num_cols >= 0)
    need.within(indices_a[indptr_a[0] : indptr_a[-1]], len(indptr_b) - 1)
    need.within(indices_b[indptr_b[0] : indptr_b[-1]], num_cols)


def verdict(indptr_a, indices_a, values_a, indptr_b, indices_b, values_b, num_cols, size):
    check_factors(indptr_a, indices_a, indptr_b, indices_b, num_cols)
    need.tensor(values_a, DTYPES)
    need.that(values_a.shape == indices_a.shape)
    need.like(values_b, values_a, indices_b.shape)
    count = spspmm_csr(indptr_a, indices_a, values_a, indptr_b, indices_b, values_b, num_cols)[0][-1]
    need.room(count, size)
    return indptr_a.shape
