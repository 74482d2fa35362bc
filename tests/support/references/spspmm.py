import numpy as np

__all__ = ["spspmm_csr"]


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
