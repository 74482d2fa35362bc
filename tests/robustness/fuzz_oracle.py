"""Which arguments each primitive must accept, from the descriptions in op_def.

A function named after a primitive returns the shape of its first output, or raises Invalid, or raises Either where
the answer depends on memory or is not promised.
"""

import numpy as np
from support import DTYPES, FLOATS, INDEX_DTYPES, reference

from ms_ops_gnn._enums import (
    COO,
    CSR,
    EDGE_DOT,
    LOGSUMEXP,
    MAX,
    MEAN,
    MIN,
    PADDED_SCATTER,
    SCATTER,
    STD,
    STD_BIASED,
    SUM,
)

_PER_SEGMENT = (LOGSUMEXP, STD, STD_BIASED)


class Invalid(Exception):
    pass


class Either(Exception):
    pass


def _need(condition):
    if not condition:
        raise Invalid


def _tensor(value, dtypes, ranks=range(9)):
    _need(isinstance(value, np.ndarray) and value.dtype.name in dtypes and value.ndim in ranks)


def _like(value, other, *shapes):
    _tensor(value, [other.dtype.name])
    _need(value.shape in shapes)


def _size(value):
    _need(isinstance(value, int) and value >= 0)
    if value > 2**30:
        raise Either
    return value


def _within(index, size):
    _need(((index >= 0) & (index < size)).all())


def _sorted(index):
    _need((index[..., 1:] >= index[..., :-1]).all())


def _offsets(indptr, length):
    _need(indptr.shape[-1] > 0)
    _within(indptr, length + 1)
    _sorted(indptr)


def _axis(data, index, layout, dim):
    _tensor(index, INDEX_DTYPES, range(1, data.ndim + 1))
    _need(layout in (CSR, COO, SCATTER, PADDED_SCATTER) and isinstance(dim, int))
    if layout in (CSR, COO):
        return index.ndim - 1
    _need(-data.ndim <= dim < data.ndim)
    return dim % data.ndim


def _resized(shape, axis, length):
    return (*shape[:axis], length, *shape[axis + 1 :])


def _groups(rows, index, layout, axis, segments):
    """`rows` is the shape with one row per position."""
    lengths = {axis: len(index)} if index.ndim == 1 else dict(enumerate(index.shape))
    for a, length in lengths.items():
        if a != axis or layout not in (CSR, COO):
            _need(length in (1, rows[a]))
    if layout == CSR:
        _need(index.shape[-1] == segments + 1)
        _offsets(index, rows[axis])
        return
    _within(index[index >= 0] if layout == PADDED_SCATTER else index, segments)
    if layout == COO:
        _need(index.shape[-1] == rows[axis])
        _sorted(index)


def _reduced(src, index, layout, dim, size):
    axis = _axis(src, index, layout, dim)
    _need(size is None or isinstance(size, int))
    segments = index.shape[-1] - 1 if layout == CSR else _size(size)
    _groups(src.shape, index, layout, axis, segments)
    return _resized(src.shape, axis, segments)


def _graph(indptr, indices, cols):
    _tensor(indptr, INDEX_DTYPES, [1])
    _tensor(indices, INDEX_DTYPES, [1])
    _offsets(indptr, len(indices))
    _within(indices[indptr[0] : indptr[-1]], cols)
    return len(indptr) - 1, len(indices)


def _transposed(parts, cols, edges):
    if any(part is not None for part in parts):
        for part, length in zip(parts, (cols + 1, edges, edges)):
            _tensor(part, INDEX_DTYPES)
            _need(part.shape == (length,))


def add_sample(src1, src2):
    _tensor(src1, DTYPES)
    _like(src2, src1, src1.shape)
    return src1.shape


def index_size(index, layout):
    _tensor(index, INDEX_DTYPES)
    _need(layout in (CSR, COO, SCATTER, PADDED_SCATTER))
    return ()


def segment_reduce(src, index, optional_out, layout, dim, size, reduce, with_arg):
    _tensor(src, DTYPES)
    _need(reduce in ((MIN, MAX) if with_arg else range(5)))
    if optional_out is not None:
        _tensor(optional_out, DTYPES, [src.ndim])
        _need(size is None or (isinstance(size, int) and size >= 0))
        size = optional_out.shape[_axis(src, index, layout, dim)]
    shape = _reduced(src, index, layout, dim, size)
    if optional_out is not None:
        _like(optional_out, src, shape)
    return shape


def segment_gather(src, index, arg, layout, dim, size, mean):
    _tensor(src, FLOATS if mean else DTYPES)
    axis = _axis(src, index, layout, dim)
    if arg is not None:
        _like(arg, index, src.shape)
        _need(not mean)
    if size is None and layout != CSR:
        size = len(index) if index.ndim == 1 else index.shape[axis] if axis < index.ndim else 1
    shape = _resized(src.shape, axis, _size(size))
    _groups(shape, index, layout, axis, src.shape[axis])
    return shape


def segment_statistic(src, index, layout, dim, size, kind):
    _tensor(src, FLOATS)
    _need(kind in range(6))
    reduced = _reduced(src, index, layout, dim, size)
    return reduced if kind in _PER_SEGMENT else src.shape


def segment_statistic_grad(grad, saved, index, layout, dim, size, kind):
    _need(kind in range(5))
    shape = segment_statistic(saved, index, layout, dim, size, kind)
    _like(grad, saved, shape)
    return saved.shape


def spmm(x, indptr, indices, weight, t_indptr, t_indices, t_perm, transpose_to, reduce, with_arg):
    _tensor(x, FLOATS, [2, 3])
    _need(reduce in ((MIN, MAX) if with_arg else (SUM, MEAN, MIN, MAX)))
    cols, given = len(x) if transpose_to is None else _size(transpose_to), (t_indptr, t_indices, t_perm)
    rows, edges = _graph(indptr, indices, cols)
    if weight is not None:
        _like(weight, x, (edges,), (edges, *x.shape[1:-1]), (edges, *x.shape[1:]))
    _transposed(given, cols, edges)
    if transpose_to is None:
        return (rows, *x.shape[1:])
    _need(reduce in (SUM, MEAN) and len(x) == rows)
    if t_indptr is not None:
        right, covered = reference.csr_transpose(indptr, indices, cols), indptr[-1] - indptr[0]
        _need((t_indptr == right[0]).all())
        _need(all((part[:covered] == other[:covered]).all() for part, other in zip(given[1:], right[1:])))
        if any((part != other).any() for part, other in zip(given, right)):
            raise Either  # it differs only in the edges that are never read
    return (cols, *x.shape[1:])


def sddmm(a, b, indptr, indices, edge_scale, t_indptr, t_indices, t_perm, op, negative_slope):
    _need(op in range(6))
    _tensor(b, FLOATS, range(2 if op == EDGE_DOT else 1, 9))
    rows, edges = _graph(indptr, indices, len(b))
    _like(a, b, (rows, *b.shape[1:]))
    _transposed((t_indptr, t_indices, t_perm), len(b), edges)
    shape = (edges, *(b.shape[1:-1] if op == EDGE_DOT else b.shape[1:]))
    if edge_scale is not None:
        _like(edge_scale, a, shape)
    return shape


def gat_attention(x, score_src, score_dst, indptr, indices, edge_scale, t_indptr, t_indices, t_perm, negative_slope):
    _tensor(x, FLOATS, [3])
    rows, edges = _graph(indptr, indices, len(x))
    _like(score_src, x, x.shape[:2])
    _like(score_dst, x, (rows, x.shape[1]))
    if edge_scale is not None:
        _like(edge_scale, x, (edges, x.shape[1]))
    _transposed((t_indptr, t_indices, t_perm), len(x), edges)
    return (rows, *x.shape[1:])


def coo_to_csr(row, col, num_rows):
    _tensor(row, INDEX_DTYPES, [1])
    _within(row, _size(num_rows))
    if col is None:
        _sorted(row)
    else:
        edge_rank(row, col)
    return (num_rows + 1,)


def csr_transpose(indptr, indices, num_cols):
    _graph(indptr, indices, _size(num_cols))
    return (num_cols + 1,)


def edge_rank(row, col):
    for index in (row, col):
        _tensor(index, INDEX_DTYPES, [1])
        _need(index.shape == row.shape and (index >= 0).all())
    return row.shape


def sample_neighbors(indptr, indices, nodes, seed, weight, fanout, replace, size):
    for index in (indptr, indices, nodes):
        _tensor(index, INDEX_DTYPES, [1])
    _tensor(seed, INDEX_DTYPES)
    _need(len(indptr) > 0 and seed.size == 1 and isinstance(fanout, int) and fanout >= -1)
    if weight is not None:
        _tensor(weight, FLOATS)
        _need(weight.shape == indices.shape)
    _within(nodes, len(indptr) - 1)
    for node in nodes:
        _offsets(indptr[node : node + 2], len(indices))
        _need(weight is None or (weight[indptr[node] : indptr[node + 1]].astype(float) >= 0).all())
    size = None if size is None else _size(size)
    if replace and fanout > 0:
        _size(fanout)
    edge_id = reference.sample_neighbors_csr(indptr, indices, nodes, fanout, replace, weight, seed.item())[2]
    _need((indices[edge_id] >= 0).all() and (size is None or len(edge_id) <= size))
    return (len(nodes) + 1,)
