from functools import partial

import numpy as np
from support import FLOATS, need, widen
from support.inputs import Input, named
from support.segments import by_index, by_offsets, random_segments, reduced_shape

from ms_ops_gnn._enums import LOGSUMEXP, STD, STD_BIASED


def _per_position(function, src, segments):
    src, out = widen(src), np.zeros(src.shape)
    for _, positions, lane in segments:
        with np.errstate(all="ignore"):
            segments.view(out)[(positions, *lane)] = function(segments.view(src)[(positions, *lane)])
    return out


def _per_segment(function, src, segments):
    src, out = widen(src), np.zeros(segments.reduced_shape)
    for segment, positions, lane in segments:
        with np.errstate(all="ignore"):
            segments.view(out)[(segment, *lane)] = function(segments.view(src)[(positions, *lane)])
    return out


def _logsumexp(rows):
    top = rows.max(0, initial=-np.inf)
    return np.where(np.isinf(top), top, top + np.log(np.exp(rows - top).sum(0)))


def _log_softmax(rows):
    top = rows.max(0, initial=-np.inf)
    return np.where(top == -np.inf, -np.inf, rows - top - np.log(np.exp(rows - top).sum(0)))


def _softmax(rows):
    return np.exp(_log_softmax(rows))


def _std(rows, unbiased):
    return rows.std(0, ddof=int(unbiased)) if len(rows) > 1 else 0


def segment_softmax_csr(src, indptr):
    return _per_position(_softmax, src, by_offsets(src.shape, indptr))


def segment_log_softmax_csr(src, indptr):
    return _per_position(_log_softmax, src, by_offsets(src.shape, indptr))


def segment_logsumexp_csr(src, indptr):
    return _per_segment(_logsumexp, src, by_offsets(src.shape, indptr))


def segment_std_csr(src, indptr, unbiased=True):
    return _per_segment(partial(_std, unbiased=unbiased), src, by_offsets(src.shape, indptr))


def scatter_softmax(src, index, dim=0, dim_size=None, ignore_negative=False):
    return _per_position(_softmax, src, by_index(src.shape, index, dim, None, dim_size))


def scatter_log_softmax(src, index, dim=0, dim_size=None, ignore_negative=False):
    return _per_position(_log_softmax, src, by_index(src.shape, index, dim, None, dim_size))


def scatter_logsumexp(src, index, dim=0, dim_size=None, ignore_negative=False):
    return _per_segment(_logsumexp, src, by_index(src.shape, index, dim, None, dim_size))


def scatter_std(src, index, dim=0, dim_size=None, unbiased=True, ignore_negative=False):
    return _per_segment(partial(_std, unbiased=unbiased), src, by_index(src.shape, index, dim, None, dim_size))


def _calls():
    csr, unsorted = named(src="edge_features", indptr="indptr"), named(src="edge_features", index="row")
    for kind in ("softmax", "log_softmax", "logsumexp", "std"):
        yield f"segment_{kind}_csr", csr
        yield f"scatter_{kind}", {**unsorted, "dim_size": Input("rows")}
    yield "segment_std_csr-biased", {**csr, "unbiased": False}
    yield "scatter_std-biased", {**unsorted, "unbiased": False}
    yield "scatter_log_softmax-padded", {**named(src="edge_features", index="padded_row"), "ignore_negative": True}
    yield "scatter_softmax-last_axis", {**named(src="edge_columns", index="row"), "dim": 1}


FLOAT_ONLY = dict(_calls())
SAMPLE = "scatter_softmax-last_axis"


def arguments(fuzzer):
    index, along, rows, _ = random_segments(fuzzer)
    return {"src": fuzzer.data(rows, fuzzer.pick(*FLOATS)), "index": index, **along, "kind": fuzzer.pick(*range(6))}


def verdict(src, index, layout, dim, size, kind):
    need.tensor(src, FLOATS)
    need.that(kind in range(6))
    reduced = reduced_shape(src, index, layout, dim, size)
    return reduced if kind in (LOGSUMEXP, STD, STD_BIASED) else src.shape
