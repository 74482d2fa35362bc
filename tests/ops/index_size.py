"""No function is its own. The calls that leave a size to the index reach it."""

from support import INDEX_DTYPES, need

from ms_ops_gnn._enums import COO, CSR, PADDED_SCATTER, SCATTER


def arguments(fuzzer):
    return {"index": fuzzer.index(fuzzer.shape(1, 3), 9), "layout": fuzzer.pick(CSR, COO, SCATTER, PADDED_SCATTER)}


def verdict(index, layout):
    need.tensor(index, INDEX_DTYPES)
    need.that(layout in (CSR, COO, SCATTER, PADDED_SCATTER))
    return ()
