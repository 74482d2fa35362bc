"""The gradients of segment_statistic's calls reach it."""

from support import FLOATS, need
from support.segments import random_segments

from ms_ops_gnn._enums import LOGSUMEXP, STD, STD_BIASED
from ops import segment_statistic


def arguments(fuzzer):
    (index, along, rows, reduced), dtype, kind = random_segments(fuzzer), fuzzer.pick(*FLOATS), fuzzer.pick(*range(5))
    grad = fuzzer.data(reduced if kind in (LOGSUMEXP, STD, STD_BIASED) else rows, dtype)
    return {"grad": grad, "saved": fuzzer.data(rows, dtype), "index": index, **along, "kind": kind}


def verdict(grad, saved, index, layout, dim, size, kind):
    need.that(kind in range(5))
    shape = segment_statistic.verdict(saved, index, layout, dim, size, kind)
    need.like(grad, saved, shape)
    return saved.shape
