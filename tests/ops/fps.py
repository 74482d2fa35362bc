"""The primitive of stored MindIR, which lacks some arguments of padded_fps."""

from ops import padded_fps

_LACKED = {"ignore_negative": False}


def arguments(fuzzer):
    return {name: value for name, value in padded_fps.arguments(fuzzer, may_pad=False).items() if name not in _LACKED}


def verdict(**arguments):
    return padded_fps.verdict(**arguments, **_LACKED)
