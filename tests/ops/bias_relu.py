"""Only the layers run it: see tests/layers/test_fused.py."""

import numpy as np
from support import FLOATS, need


def expected(x, bias, gate, relu):
    out = x.astype(np.float64) + (0 if bias is None else bias.astype(np.float64))
    out = np.maximum(out, 0) if relu else out
    return out if gate is None else np.where(gate.astype(np.float64) > 0, out, 0)


def arguments(fuzzer):
    shape, dtype = fuzzer.shape(2, 2), fuzzer.pick(*FLOATS)
    bias, gate = (fuzzer.pick(None, fuzzer.data(each, dtype)) for each in (shape[1:], shape))
    return {"x": fuzzer.data(shape, dtype), "bias": bias, "gate": gate, "relu": fuzzer.flag()}


def verdict(x, bias, gate, relu):
    need.tensor(x, FLOATS, [2])
    for value, shape in (bias, x.shape[1:]), (gate, x.shape):
        if value is not None:
            need.like(value, x, shape)
    return x.shape
