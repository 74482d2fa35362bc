"""The primitive of stored MindIR, which lacks some arguments of padded_search."""

from ops import padded_search

_LACKED = {"ignore_negative": False}


def arguments(fuzzer):
    return {
        name: value for name, value in padded_search.arguments(fuzzer, may_pad=False).items() if name not in _LACKED
    }


def verdict(**arguments):
    return padded_search.verdict(**arguments, **_LACKED)
