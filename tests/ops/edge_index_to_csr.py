import numpy as np
from support import INDEX_DTYPES, need
from support.inputs import named


def edge_index_to_csr(edge_index, num_nodes, add_self_loops=False, ignore_negative=False):
    sources, targets = num_nodes if isinstance(num_nodes, tuple) else (num_nodes, num_nodes)
    source, target = edge_index.astype(np.int64)
    is_padding = ignore_negative & ((source < 0) | (target < 0))
    row = np.where(is_padding | (add_self_loops & (source == target)), targets, target)
    loops = np.arange(min(sources, targets) * add_self_loops)
    row, source = np.r_[row, loops], np.r_[np.where(is_padding, -1, source), loops]
    perm = np.argsort(row, kind="stable")
    indptr = np.searchsorted(row[perm], np.arange(targets + 1))
    return tuple(part.astype(edge_index.dtype) for part in (indptr, source[perm], perm))


_EDGES = named(edge_index=lambda inputs: np.stack([inputs.col, inputs.padded_row]), num_nodes="num_nodes")
STRUCTURE = {"edge_index_to_csr": {**_EDGES, "add_self_loops": True, "ignore_negative": True}}


def arguments(fuzzer):
    sources, targets, edges = fuzzer.length() + 1, fuzzer.length() + 1, fuzzer.length()
    ends = np.stack([fuzzer.index(edges, sources), fuzzer.index(edges, targets)])
    flags = {name: fuzzer.flag() for name in ("add_self_loops", "ignore_negative", "with_origin")}
    ends = fuzzer.padded(ends, sources) if flags["ignore_negative"] else ends
    return {"edge_index": ends, "num_sources": sources, "num_targets": targets, **flags}


def verdict(edge_index, num_sources, num_targets, add_self_loops, ignore_negative, with_origin):
    need.tensor(edge_index, INDEX_DTYPES, [2])
    need.that(len(edge_index) == 2 and (ignore_negative or (edge_index >= 0).all()))
    for ends, size in zip(edge_index, (need.size(num_sources), need.size(num_targets))):
        need.that((ends < size).all())
    return (num_targets + 1,)
