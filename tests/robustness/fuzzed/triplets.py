from fuzz_oracle import _need, _size, _tensor
from support import INDEX_DTYPES, reference


def arguments(fuzzer):
    nodes, is_padded = fuzzer.length() + 1, fuzzer.pick(False, True)
    edge_index = fuzzer.index((2, fuzzer.length()), nodes)
    return {
        "edge_index": fuzzer.padded(edge_index, nodes) if is_padded else edge_index,
        "num_nodes": nodes,
        "size": fuzzer.pick(None, None, 3, 300),
        "ignore_negative": is_padded,
    }


def verdict(edge_index, num_nodes, size, ignore_negative):
    _tensor(edge_index, INDEX_DTYPES, [2])
    _need(len(edge_index) == 2)
    _need((edge_index < _size(num_nodes)).all() and (ignore_negative or (edge_index >= 0).all()))
    count = reference.triplets(edge_index, num_nodes).shape[1]
    _need(size is None or count <= _size(size))
    return (2, count if size is None else size)
