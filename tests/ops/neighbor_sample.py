"""The primitive of stored MindIR, which has no types, times or excluded edges."""

from ops import selective_sample

_LATER = {
    **dict.fromkeys(("edge_type", "edge_time", "node_time", "seed_time", "exclude")),
    "num_types": 0,
    "disjoint": False,
    "takes_last": False,
}
_ORDER = ("indptr", "indices", "seeds", "seed", "weight", "num_neighbors", "replace", "node_size", "edge_size")


def arguments(fuzzer):
    drawn = selective_sample.plain_arguments(fuzzer)
    return {name: drawn[name] for name in _ORDER}


def verdict(**arguments):
    return selective_sample.verdict(**arguments, **_LATER)
