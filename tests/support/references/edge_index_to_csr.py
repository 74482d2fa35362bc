import numpy as np

__all__ = ["edge_index_to_csr"]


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
