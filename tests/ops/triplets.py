"""The primitive of stored MindIR, which takes an edge that is there twice as it is."""

from ops import shifted_triplets


def arguments(fuzzer):
    return {name: value for name, value in shifted_triplets.arguments(fuzzer).items() if name != "shifts"}


def verdict(edge_index, num_nodes, size, ignore_negative):
    return shifted_triplets.verdict(edge_index, None, num_nodes, size, ignore_negative, takes_repeats=True)
