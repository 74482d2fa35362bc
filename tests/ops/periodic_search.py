"""The primitive of stored MindIR, which lacks some arguments of cell_search."""

from ops import cell_search

_LACKED = {"pbc": None, "keep_ties": False, "ignore_negative": False}


def arguments(fuzzer):
    return {name: value for name, value in cell_search.arguments(fuzzer, may_pad=False).items() if name not in _LACKED}


def verdict(**arguments):
    return cell_search.verdict(**arguments, **_LACKED)
