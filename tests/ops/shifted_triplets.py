import numpy as np
from support import INDEX_DTYPES, need, padded
from support.inputs import named


def triplets(edge_index, num_nodes, size=None, ignore_negative=False, shifts=None):
    (source, target), is_real = edge_index, (edge_index >= 0).all(0)
    turns_back = target[:, None] == source
    if shifts is not None:
        turns_back &= ~(shifts[:, None].astype(np.int64) + shifts).any(2)
    follows = (source[:, None] == target) & ~turns_back & is_real[:, None] & is_real
    return padded(np.stack(np.nonzero(follows)[::-1]).astype(edge_index.dtype), size)


def _few(inputs):
    """A hub's triplets are quadratic."""
    return inputs.edge_index[:, :500].copy()


def _shifts(inputs):
    return (
        np.eye(3, dtype=np.int32)[_few(inputs)[0] % 3]
        * (np.arange(len(_few(inputs).T), dtype=np.int32) % 3 - 1)[:, None]
    )


STRUCTURE = {"triplets": named(edge_index=_few, num_nodes="num_nodes", shifts=_shifts)}


def arguments(fuzzer):
    nodes, edges, is_padded = fuzzer.length() + 1, fuzzer.length(), fuzzer.flag()
    edge_index = fuzzer.index((2, edges), nodes)
    return {
        "edge_index": fuzzer.padded(edge_index, nodes) if is_padded else edge_index,
        "shifts": fuzzer.pick(None, fuzzer.index((edges, 3), 3) - 1, fuzzer.index((edges, 3), 1)),
        "num_nodes": nodes,
        "size": fuzzer.pick(None, None, 3, 300),
        "ignore_negative": is_padded,
    }


def verdict(edge_index, shifts, num_nodes, size, ignore_negative, takes_repeats=False):
    need.tensor(edge_index, INDEX_DTYPES, [2])
    need.that(len(edge_index) == 2)
    need.that((edge_index < need.size(num_nodes)).all() and (ignore_negative or (edge_index >= 0).all()))
    if shifts is None:
        real = [tuple(edge) for edge in edge_index.T.tolist() if min(edge) >= 0]
        need.that(takes_repeats or len(set(real)) == len(real))
    else:
        need.tensor(shifts, INDEX_DTYPES, [2])
        need.that(shifts.shape == (edge_index.shape[1], 3))
    return (2, need.room(triplets(edge_index, num_nodes, shifts=shifts).shape[1], size))
