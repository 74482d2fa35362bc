import numpy as np
from support import DTYPES, FLOATS, need, widen
from support.inputs import named
from support.segments import Segments, by_offsets, check_axis, check_groups, expand, random_segments, resized

from ms_ops_gnn._enums import COO, CSR


def _gather(src, segments):
    src = widen(src)
    out = np.zeros(segments.shape, src.dtype)
    for segment, positions, lane in segments:
        segments.view(out)[(positions, *lane)] = segments.view(src)[(segment, *lane)]
    return out


def gather_csr(src, indptr, output_size=None):
    length = int(indptr.max(initial=0)) if output_size is None else output_size
    return _gather(src, by_offsets(resized(src.shape, indptr.ndim - 1, length), indptr))


def gather_coo(src, index):
    axis = index.ndim - 1
    return _gather(src, Segments(resized(src.shape, axis, index.shape[-1]), index, axis, src.shape[axis]))


def gather_rows(src, index, dim=0, ignore_negative=False):
    axis = dim % src.ndim
    return _gather(src, Segments(resized(src.shape, axis, len(index)), index, axis, src.shape[axis]))


def ptr2ind(indptr, output_size=None):
    return np.maximum(expand(indptr, indptr[-1] if output_size is None else output_size), 0).astype(indptr.dtype)


ANY_DTYPE = {
    "gather_csr-padded": named(src="row_features", indptr="indptr", output_size="padded_edges"),
    "gather_csr": named(src="row_features", indptr="indptr"),
    "gather_coo": named(src="row_features", index="sorted_row"),
    "gather_rows-padded": {**named(src="row_features", index="padded_row"), "ignore_negative": True},
}
STRUCTURE = {"ptr2ind": named(indptr="indptr"), "ptr2ind-sized": named(indptr="indptr", output_size="edges")}


def arguments(fuzzer):
    (index, along, rows, reduced), dtype = random_segments(fuzzer), fuzzer.pick(*DTYPES)
    length = rows[index.ndim - 1 if along["layout"] in (CSR, COO) else along["dim"]]
    along["size"] = length if along["layout"] == CSR else fuzzer.pick(None, length)
    arg = fuzzer.pick(None, fuzzer.index(reduced, length + 1).astype(index.dtype))
    mean = arg is None and dtype in FLOATS and fuzzer.flag()
    return {"src": fuzzer.data(reduced, dtype), "index": index, "arg": arg, **along, "mean": mean}


def verdict(src, index, arg, layout, dim, size, mean):
    need.tensor(src, FLOATS if mean else DTYPES)
    axis = check_axis(src, index, layout, dim)
    if arg is not None:
        need.like(arg, index, src.shape)
        need.that(not mean)
    if size is None and layout != CSR:
        size = len(index) if index.ndim == 1 else index.shape[axis] if axis < index.ndim else 1
    shape = resized(src.shape, axis, need.size(size))
    check_groups(shape, index, layout, axis, src.shape[axis])
    return shape
