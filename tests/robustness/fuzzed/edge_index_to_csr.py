import numpy as np
from fuzz_oracle import _need, _size, _tensor
from support import INDEX_DTYPES


def arguments(fuzzer):
    sources, targets, edges = fuzzer.length() + 1, fuzzer.length() + 1, fuzzer.length()
    ends = np.stack([fuzzer.index(edges, sources), fuzzer.index(edges, targets)])
    flags = {name: fuzzer.pick(False, True) for name in ("add_self_loops", "ignore_negative", "with_origin")}
    ends = fuzzer.padded(ends, sources) if flags["ignore_negative"] else ends
    return {"edge_index": ends, "num_sources": sources, "num_targets": targets, **flags}


def verdict(edge_index, num_sources, num_targets, add_self_loops, ignore_negative, with_origin):
    _tensor(edge_index, INDEX_DTYPES, [2])
    _need(len(edge_index) == 2 and (ignore_negative or (edge_index >= 0).all()))
    for ends, size in zip(edge_index, (_size(num_sources), _size(num_targets))):
        _need((ends < size).all())
    return (num_targets + 1,)
