from support import DTYPES, need, widen
from support.inputs import named


def add_sample(src1, src2):
    return widen(src1) + widen(src2)


ANY_DTYPE = {"add_sample": named(src1="edge_features", src2="factors")}


def arguments(fuzzer):
    shape, dtype = fuzzer.shape(0, 3), fuzzer.pick(*DTYPES)
    return {"src1": fuzzer.data(shape, dtype), "src2": fuzzer.data(shape, dtype)}


def verdict(src1, src2):
    need.tensor(src1, DTYPES)
    need.like(src2, src1, src1.shape)
    return src1.shape
