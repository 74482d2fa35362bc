"""The non-edges that a seed gives, in Python's exact integers. That these are fair is tested apart."""

import itertools

import numpy as np
from support import INDEX_DTYPES, need
from support.inputs import named
from support.streams import below, key_of, numbers_of


def negative_sampling(edge_index, num_nodes, num_neg_samples=None, seed=None, size=None):
    has_loops, edges = isinstance(num_nodes, (tuple, list)), edge_index.shape[1]
    sources, width = num_nodes if has_loops else (num_nodes, num_nodes - 1)
    wanted = min(edges if num_neg_samples is None else num_neg_samples, sources * width)
    if sources * width <= 4 * (edges + wanted):
        order = sorted(range(sources * width), key=lambda number: next(numbers_of(key_of(int(seed), number))))
        candidates = (divmod(number, width) for number in order)
    else:
        streams = (numbers_of(key_of(int(seed), number)) for number in itertools.count())
        candidates = ((below(numbers, sources), below(numbers, width)) for numbers in streams)
    taken, sample = set(zip(*edge_index.tolist())), []
    for source, column in candidates:
        pair = source, column + (not has_loops and column >= source)
        if len(sample) == wanted:
            break
        if pair not in taken:
            taken.add(pair)
            sample.append(pair)
    sample += [(-1, -1)] * (0 if size is None else size - len(sample))
    return np.array(sample, edge_index.dtype).reshape(-1, 2).T.copy()


_PLAIN = {**named(edge_index="edge_index"), "seed": 7}
STRUCTURE = {
    "negative_sampling": {**_PLAIN, **named(num_nodes="num_nodes"), "num_neg_samples": 100},
    "negative_sampling-bipartite": {**_PLAIN, "num_nodes": (10**4, 2 * 10**9), "num_neg_samples": 9, "size": 11},
}


def arguments(fuzzer):
    nodes = fuzzer.length() + 1
    return {
        "edge_index": fuzzer.index((2, fuzzer.length()), nodes),
        "seed": fuzzer.seed(),
        "num_nodes": nodes,
        "num_targets": fuzzer.pick(None, None, nodes, 99),
        "num_neg_samples": fuzzer.pick(None, 0, 3, 400),
        "size": fuzzer.pick(None, None, 3, 400),
    }


def verdict(edge_index, seed, num_nodes, num_targets, num_neg_samples, size):
    need.tensor(edge_index, INDEX_DTYPES, [2])
    need.seed(seed)
    need.that(len(edge_index) == 2)
    sides = num_nodes, num_nodes if num_targets is None else num_targets
    for ends, nodes in zip(edge_index, sides):
        need.that(isinstance(nodes, int) and 0 <= nodes <= np.iinfo(ends.dtype).max)
        need.within(ends, nodes)
    wanted = edge_index.shape[1] if num_neg_samples is None else num_neg_samples
    need.that(isinstance(wanted, int) and wanted >= 0)
    edges = {(a, b) for a, b in edge_index.T.tolist() if a != b or num_targets is not None}
    count = need.size(min(wanted, sides[0] * (sides[1] - (num_targets is None)) - len(edges)))
    return (2, need.room(count, size))
