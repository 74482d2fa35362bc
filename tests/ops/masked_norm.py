"""It serves no function, but MaskedBatchNorm on CPU: see tests/layers/test_masked_batch_norm.py."""

from support import need


def batch(fuzzer, *vectors):
    (rows, width), dtype = fuzzer.shape(2, 2), fuzzer.pick("float32", "float64")
    mask = fuzzer.pick(None, fuzzer.rng.random(rows) < 0.7)
    per_feature = {name: fuzzer.data((width,), dtype) for name in vectors}
    return {"x": fuzzer.data((rows, width), dtype), "mask": mask, **per_feature, "eps": 1e-5}


def need_batch(x, mask, eps, *vectors):
    need.tensor(x, ["float32", "float64"], [2])
    if mask is not None:
        need.tensor(mask, ["bool"], [1])
        need.that(len(mask) == len(x))
    need.that(eps >= 0)
    for vector in vectors:
        need.like(vector, x, x.shape[1:])


def arguments(fuzzer):
    vectors = "weight", "bias", "running_mean", "running_var"
    return {**batch(fuzzer, *vectors), "momentum": 0.5, "is_training": fuzzer.flag()}


def verdict(x, mask, weight, bias, running_mean, running_var, eps, momentum, is_training):
    need_batch(x, mask, eps, weight, bias, running_mean, running_var)
    need.that(0 <= momentum <= 1)
    return x.shape
