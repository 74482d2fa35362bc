import numpy as np
from support import need
from support.inputs import named

from ops import edge_rank


def ind2ptr(index, num_segments):
    return np.r_[0, np.bincount(index, minlength=num_segments).cumsum()].astype(index.dtype)


def coo_to_csr(row, col, num_rows):
    perm = np.argsort(row, kind="stable")
    return ind2ptr(row, num_rows), col[perm], perm.astype(row.dtype)


STRUCTURE = {
    "coo_to_csr": named(row="row", col="col", num_rows="rows"),
    "ind2ptr": named(index="sorted_row", num_segments="rows"),
}


def arguments(fuzzer):
    rows, edges = fuzzer.length() + 1, fuzzer.length()
    col = fuzzer.pick(None, fuzzer.index(edges, 9))
    return {"row": fuzzer.index(edges, rows, ordered=col is None), "col": col, "num_rows": rows}


def verdict(row, col, num_rows):
    need.vectors(row)
    need.within(row, need.size(num_rows))
    if col is None:
        need.ordered(row)
    else:
        edge_rank.verdict(row, col)
    return (num_rows + 1,)
