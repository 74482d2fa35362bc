import math
import struct

import numpy as np
from fuzz_oracle import _need, _offsets, _size, _tensor, _within
from support import INDEX_DTYPES
from support.references.walks import walks_on


def _bits(value):
    return struct.unpack("q", struct.pack("d", value))[0]


def arguments(fuzzer):
    nodes, edges = fuzzer.length() + 1, fuzzer.length() * fuzzer.pick(1, 9)
    return {
        "indptr": fuzzer.index(nodes + 1, edges + 1, ordered=True),
        "indices": fuzzer.index(edges, nodes),
        "start": fuzzer.index(fuzzer.length(), nodes),
        "seed": fuzzer.index(fuzzer.pick((), 1), 99),
        "walk_length": fuzzer.length(),
        "p_bits": _bits(fuzzer.pick(1, 1, 0.3, 1e-300, 1e300)),
        "q_bits": _bits(fuzzer.pick(1, 1, 4, 1e-300, 1e300)),
    }


def verdict(indptr, indices, start, seed, walk_length, p_bits, q_bits):
    for index in (indptr, indices, start):
        _tensor(index, INDEX_DTYPES, [1])
    _tensor(seed, INDEX_DTYPES)
    _need(len(indptr) > 0 and seed.size == 1 and isinstance(p_bits, int) and isinstance(q_bits, int))
    p, q = np.array([p_bits, q_bits], np.int64).view(np.float64).tolist()
    _need(0 < p < math.inf and 0 < q < math.inf)
    _within(start, len(indptr) - 1)

    def row_of(node):
        _need(0 <= node < len(indptr) - 1)
        _offsets(indptr[node : node + 2], len(indices))
        return indices[indptr[node] : indptr[node + 1]].tolist()

    _within(np.array(walks_on(row_of, start, _size(walk_length), p, q, seed.item())), len(indptr) - 1)
    return (len(start), walk_length + 1)
