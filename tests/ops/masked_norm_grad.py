"""The gradients of masked_norm reach it."""

from support import need

from ops.masked_norm import batch, need_batch


def arguments(fuzzer):
    given = batch(fuzzer, "weight", "mean", "variance")
    return {"grad": fuzzer.data(given["x"].shape, given["x"].dtype.name), **given, "is_training": fuzzer.flag()}


def verdict(grad, x, mask, weight, mean, variance, eps, is_training):
    need_batch(x, mask, eps, weight, mean, variance)
    need.like(grad, x, x.shape)
    return x.shape
