"""Every public function in plain NumPy, one segment at a time, with the same names and arguments.

Floats are computed and returned in float64. Input is taken to be valid, so a negative index is padding with or without
`ignore_negative`. Some functions are in tests/references.
"""

from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np

OUTSIDE = -1  # the segment of a position that indptr does not cover


def _widen(data):
    return data if data.dtype.kind in "iu" else data.astype(np.float64)


def _resized(shape, axis, length):
    return (*shape[:axis], length, *shape[axis + 1 :])


def _implied_size(index):
    return int(index.max(initial=-1)) + 1


def _expand(indptr, length):
    """The segment of each position."""
    index = np.full((*indptr.shape[:-1], length), OUTSIDE)
    for batch in np.ndindex(indptr.shape[:-1]):
        offsets = indptr[batch]
        index[batch][offsets[0] : offsets[-1]] = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    return index


class _Segments:
    """The segments of an array of `shape` along `axis`. `index` names the segment of each position."""

    def __init__(self, shape, index, axis, count):
        self.axis, self.count, self.shape = axis % len(shape), count, tuple(shape)
        self.reduced_shape = _resized(shape, self.axis, count)
        leading = self.axis if index.ndim == 1 else 0
        index = index.reshape((1,) * leading + index.shape + (1,) * (len(shape) - leading - index.ndim))
        self.index = np.broadcast_to(index, _resized(index.shape, self.axis, shape[self.axis]))

    def view(self, data):
        return np.moveaxis(data, self.axis, 0)

    def __iter__(self):
        """Yields (segment, positions, lane): the segment's rows of `data` are view(data)[positions, *lane]."""
        index = self.view(self.index)
        for coordinates in np.ndindex(index.shape[1:]):
            run = index[(slice(None), *coordinates)]
            lane = tuple(slice(None) if n == 1 else slice(c, c + 1) for c, n in zip(coordinates, index.shape[1:]))
            order = np.argsort(run, kind="stable")
            bounds = np.searchsorted(run[order], np.arange(self.count + 1))
            for segment in range(self.count):
                yield segment, order[bounds[segment] : bounds[segment + 1]], lane


def _csr(shape, indptr):
    axis = indptr.ndim - 1
    return _Segments(shape, _expand(indptr, shape[axis]), axis, indptr.shape[-1] - 1)


def _indexed(shape, index, dim, optional_out, dim_size):
    if optional_out is not None:
        dim_size = optional_out.shape[dim]
    return _Segments(shape, index, dim, _implied_size(index) if dim_size is None else dim_size)


def _mean(rows, count):
    if rows.dtype.kind == "f":
        return rows.sum(0) / max(count, 1)
    exact = rows.astype(object).sum(0, keepdims=True) // max(count, 1)
    return (exact % 2**64).astype(np.uint64).astype(rows.dtype)[0]


def _reduce(src, segments, start, reduce, index_dtype=None):
    """The values, and the winning positions too if they are given a dtype."""
    src, length = _widen(src), src.shape[segments.axis]
    if start is None:
        out = np.full(segments.reduced_shape, 1 if reduce == "mul" else 0, src.dtype)
    else:
        out = _widen(start).copy()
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


def _gather(src, segments):
    src = _widen(src)
    out = np.zeros(segments.shape, src.dtype)
    for segment, positions, lane in segments:
        segments.view(out)[(positions, *lane)] = segments.view(src)[(segment, *lane)]
    return out


def _per_position(function, src, segments):
    src, out = _widen(src), np.zeros(src.shape)
    for _, positions, lane in segments:
        with np.errstate(all="ignore"):
            segments.view(out)[(positions, *lane)] = function(segments.view(src)[(positions, *lane)])
    return out


def _per_segment(function, src, segments):
    src, out = _widen(src), np.zeros(segments.reduced_shape)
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


def segment_csr(src, indptr, optional_out=None, reduce="sum", return_arg=False):
    return _reduce(src, _csr(src.shape, indptr), optional_out, reduce, indptr.dtype if return_arg else None)


def scatter(src, index, dim=0, optional_out=None, dim_size=None, reduce="sum", return_arg=False, ignore_negative=False):
    segments = _indexed(src.shape, index, dim, optional_out, dim_size)
    return _reduce(src, segments, optional_out, reduce, index.dtype if return_arg else None)


def segment_coo(src, index, optional_out=None, dim_size=None, reduce="sum", return_arg=False):
    return scatter(src, index, index.ndim - 1, optional_out, dim_size, reduce, return_arg)


for _name in ("sum", "add", "mean", "mul", "min", "max"):
    globals()[f"segment_{_name}_csr"] = partial(segment_csr, reduce=_name)
    globals()[f"segment_{_name}_coo"] = partial(segment_coo, reduce=_name)
    globals()[f"scatter_{_name}"] = partial(scatter, reduce=_name)


def gather_csr(src, indptr, output_size=None):
    length = int(indptr.max(initial=0)) if output_size is None else output_size
    return _gather(src, _csr(_resized(src.shape, indptr.ndim - 1, length), indptr))


def gather_coo(src, index):
    axis = index.ndim - 1
    return _gather(src, _Segments(_resized(src.shape, axis, index.shape[-1]), index, axis, src.shape[axis]))


def gather_rows(src, index, dim=0, ignore_negative=False):
    axis = dim % src.ndim
    return _gather(src, _Segments(_resized(src.shape, axis, len(index)), index, axis, src.shape[axis]))


def segment_softmax_csr(src, indptr):
    return _per_position(_softmax, src, _csr(src.shape, indptr))


def segment_log_softmax_csr(src, indptr):
    return _per_position(_log_softmax, src, _csr(src.shape, indptr))


def segment_logsumexp_csr(src, indptr):
    return _per_segment(_logsumexp, src, _csr(src.shape, indptr))


def segment_std_csr(src, indptr, unbiased=True):
    return _per_segment(partial(_std, unbiased=unbiased), src, _csr(src.shape, indptr))


def scatter_softmax(src, index, dim=0, dim_size=None, ignore_negative=False):
    return _per_position(_softmax, src, _indexed(src.shape, index, dim, None, dim_size))


def scatter_log_softmax(src, index, dim=0, dim_size=None, ignore_negative=False):
    return _per_position(_log_softmax, src, _indexed(src.shape, index, dim, None, dim_size))


def scatter_logsumexp(src, index, dim=0, dim_size=None, ignore_negative=False):
    return _per_segment(_logsumexp, src, _indexed(src.shape, index, dim, None, dim_size))


def scatter_std(src, index, dim=0, dim_size=None, unbiased=True, ignore_negative=False):
    return _per_segment(partial(_std, unbiased=unbiased), src, _indexed(src.shape, index, dim, None, dim_size))


def _per_edge(data, index, indptr):
    """data[index] for the edges that indptr covers, and 0 for the others."""
    out = np.zeros((len(index), *data.shape[1:]))
    out[indptr[0] : indptr[-1]] = _widen(data)[index[indptr[0] : indptr[-1]]]
    return out


def spmm_csr(x, indptr, indices, weight=None, reduce="sum", transposed=None, op="mul", perm=None):
    messages = _per_edge(x, indices, indptr)
    if weight is not None:
        weight = _widen(weight if perm is None else weight[perm]).reshape(weight.shape + (1,) * (x.ndim - weight.ndim))
        with np.errstate(all="ignore"):
            messages = messages * weight if op == "mul" else messages + weight
    return segment_csr(messages, indptr, reduce=reduce)


def sddmm_csr(a, b, indptr, indices, op="dot", transposed=None):
    left, right = _per_edge(a, _expand(indptr, len(indices)), indptr), _per_edge(b, indices, indptr)
    with np.errstate(all="ignore"):
        out = {"dot": np.multiply, "add": np.add, "sub": np.subtract, "mul": np.multiply}[op](left, right)
        return out.sum(-1) if op == "dot" else out


def gat_attention_csr(x, score_src, score_dst, indptr, indices, negative_slope=0.2, edge_scale=None, transposed=None):
    score = sddmm_csr(score_dst, score_src, indptr, indices, "add")
    attention = segment_softmax_csr(np.where(score > 0, score, negative_slope * score), indptr)
    return spmm_csr(x, indptr, indices, attention if edge_scale is None else attention * _widen(edge_scale))


def ind2ptr(index, num_segments):
    return np.r_[0, np.bincount(index, minlength=num_segments).cumsum()].astype(index.dtype)


def ptr2ind(indptr, output_size=None):
    return np.maximum(_expand(indptr, indptr[-1] if output_size is None else output_size), 0).astype(indptr.dtype)


def coo_to_csr(row, col, num_rows):
    perm = np.argsort(row, kind="stable")
    return ind2ptr(row, num_rows), col[perm], perm.astype(row.dtype)


def csr_transpose(indptr, indices, num_cols):
    """Edges outside indptr follow the others, in order, with row 0."""
    row = _expand(indptr, len(indices))
    perm = np.argsort(np.where(row == OUTSIDE, num_cols, indices), kind="stable")
    t_indptr = ind2ptr(indices[row != OUTSIDE], num_cols)
    return t_indptr.astype(indptr.dtype), np.maximum(row, 0)[perm].astype(indices.dtype), perm.astype(indptr.dtype)


def coalesce_edges(row, col, weight=None, reduce="sum"):
    edges = list(zip(row.tolist(), col.tolist()))
    rank = {edge: position for position, edge in enumerate(sorted(set(edges)))}
    if weight is not None:
        weight = scatter(weight, np.array([rank[edge] for edge in edges], int), dim_size=len(rank), reduce=reduce)
    return np.array([r for r, _ in rank], row.dtype), np.array([c for _, c in rank], col.dtype), weight


def add_sample(src1, src2):
    return _widen(src1) + _widen(src2)


def __getattr__(name):
    for path in sorted(Path(__file__).with_name("references").glob("*.py")):
        module = import_module(f"support.references.{path.stem}")
        if name in module.__all__:
            return getattr(module, name)
    raise AttributeError(name)
