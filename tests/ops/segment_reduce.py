from functools import partial

import numpy as np
from support import DTYPES, REDUCTIONS, need, widen
from support.inputs import Input, named
from support.segments import by_index, by_offsets, check_axis, random_segments, reduced_shape

from ms_ops_gnn._enums import MAX, MIN


def _mean(rows, count):
    if rows.dtype.kind == "f":
        return rows.sum(0) / max(count, 1)
    exact = rows.astype(object).sum(0, keepdims=True) // max(count, 1)
    return (exact % 2**64).astype(np.uint64).astype(rows.dtype)[0]


def _reduce(src, segments, start, reduce, index_dtype=None):
    """The values, and the winning positions too if they are given a dtype."""
    src, length = widen(src), src.shape[segments.axis]
    if start is None:
        out = np.full(segments.reduced_shape, 1 if reduce == "mul" else 0, src.dtype)
    else:
        out = widen(start).copy()
    arg = np.full(out.shape, length)
    src_rows, out_rows, arg_rows = segments.view(src), segments.view(out), segments.view(arg)
    for segment, positions, lane in segments:
        count, here = len(positions), (segment, *lane)
        if count == 0:
            continue
        rows = src_rows[(positions, *lane)]
        if start is not None:
            rows, positions = np.concatenate([out_rows[here][None], rows]), np.r_[length, positions]
        with np.errstate(all="ignore"):
            if reduce in ("sum", "add"):
                out_rows[here] = rows.sum(0, dtype=rows.dtype)
            elif reduce == "mean":
                out_rows[here] = _mean(rows, count)
            elif reduce == "mul":
                out_rows[here] = rows.prod(0, dtype=rows.dtype)
            else:
                # NumPy's argmin and argmax name the first NaN, or else the first winner.
                out_rows[here] = {"min": rows.min, "max": rows.max}[reduce](0)
                arg_rows[here] = positions[{"min": rows.argmin, "max": rows.argmax}[reduce](0)]
    return out if index_dtype is None else (out, arg.astype(index_dtype))


def segment_csr(src, indptr, optional_out=None, reduce="sum", return_arg=False):
    return _reduce(src, by_offsets(src.shape, indptr), optional_out, reduce, indptr.dtype if return_arg else None)


def scatter(src, index, dim=0, optional_out=None, dim_size=None, reduce="sum", return_arg=False, ignore_negative=False):
    segments = by_index(src.shape, index, dim, optional_out, dim_size)
    return _reduce(src, segments, optional_out, reduce, index.dtype if return_arg else None)


def segment_coo(src, index, optional_out=None, dim_size=None, reduce="sum", return_arg=False):
    return scatter(src, index, index.ndim - 1, optional_out, dim_size, reduce, return_arg)


for _name in ("sum", "add", "mean", "mul", "min", "max"):
    globals()[f"segment_{_name}_csr"] = partial(segment_csr, reduce=_name)
    globals()[f"segment_{_name}_coo"] = partial(segment_coo, reduce=_name)
    globals()[f"scatter_{_name}"] = partial(scatter, reduce=_name)


def _calls():
    families = [
        ("segment_{}_csr", "segment_csr", named(indptr="indptr"), {}),
        ("segment_{}_coo", "segment_coo", named(index="sorted_row"), named(dim_size="rows")),
        ("scatter_{}", "scatter", named(index="row"), named(dim_size="rows")),
    ]
    for pattern, generic, index, size in families:
        for reduce in REDUCTIONS:
            name = pattern.format(reduce)
            arguments = {"src": Input("factors" if reduce == "mul" else "edge_features"), **index}
            arg = {"return_arg": True} if reduce in ("min", "max") else {}
            yield name, {**arguments, **size}
            yield f"{name}-start", {**arguments, "optional_out": Input("row_features"), **arg}
        arguments = {"src": Input("edge_features"), **index}
        yield f"{pattern.format('max')}-arg", {**arguments, "return_arg": True}
        yield pattern.format("add"), arguments
        yield generic, {**arguments, "reduce": "mean"}
    padded = {**named(src="edge_features", index="padded_row", dim_size="rows"), "ignore_negative": True}
    yield "scatter_max-padded", {**padded, "return_arg": True}
    yield "scatter_min-last_axis", {**named(src="edge_columns", index="row"), "dim": -1, "return_arg": True}


ANY_DTYPE = dict(_calls())
SAMPLE = "segment_max_csr-start"


def arguments(fuzzer):
    (index, along, rows, reduced), dtype, reduce = random_segments(fuzzer), fuzzer.pick(*DTYPES), fuzzer.pick(*range(5))
    start = fuzzer.pick(None, fuzzer.data(reduced, dtype))
    options = {"reduce": reduce, "with_arg": reduce in (MIN, MAX) and fuzzer.flag()}
    return {"src": fuzzer.data(rows, dtype), "index": index, "optional_out": start, **along, **options}


def verdict(src, index, optional_out, layout, dim, size, reduce, with_arg):
    need.tensor(src, DTYPES)
    need.that(reduce in ((MIN, MAX) if with_arg else range(5)))
    if optional_out is not None:
        need.tensor(optional_out, DTYPES, [src.ndim])
        need.that(size is None or (isinstance(size, int) and size >= 0))
        size = optional_out.shape[check_axis(src, index, layout, dim)]
    shape = reduced_shape(src, index, layout, dim, size)
    if optional_out is not None:
        need.like(optional_out, src, shape)
    return shape
