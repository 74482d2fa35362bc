import numpy as np
from support import reference

__all__ = ["dot_attention_csr", "gatv2_attention_csr", "sddmm_coo", "spmm_coo"]


def _wide(data):
    return data.astype(np.float64)


def spmm_coo(x, row, col, weight=None, dim_size=None, reduce="sum", op="mul", ignore_negative=False):
    rows, kept = row.max(initial=-1) + 1 if dim_size is None else dim_size, (row >= 0) & (col >= 0)
    messages = _wide(x)[col[kept]]
    if weight is not None:
        weight = _wide(weight).reshape(weight.shape + (1,) * (x.ndim - weight.ndim))[kept]
        with np.errstate(all="ignore"):
            messages = messages * weight if op == "mul" else messages + weight
    return reference.scatter(messages, row[kept], dim_size=int(rows), reduce=reduce)


def sddmm_coo(a, b, row, col, op="dot", ignore_negative=False):
    out, kept = np.zeros((len(row), *a.shape[1:])), (row >= 0) & (col >= 0)
    with np.errstate(all="ignore"):
        out[kept] = {"add": np.add, "sub": np.subtract}.get(op, np.multiply)(_wide(a)[row[kept]], _wide(b)[col[kept]])
        return out.sum(-1) if op == "dot" else out


def _attend(score, value, indptr, indices, edge_value, edge_scale, perm, return_weights):
    """score(row, columns, edge numbers) gives one row's [edges, heads]."""
    out, weights = np.zeros((len(indptr) - 1, *value.shape[1:])), np.zeros((len(indices), *value.shape[1:-1]))
    for row, (begin, end) in enumerate(zip(indptr, indptr[1:])):
        columns, numbers = indices[begin:end], np.arange(begin, end) if perm is None else perm[begin:end]
        with np.errstate(all="ignore"):
            own = reference.segment_softmax_csr(score(row, columns, numbers), np.array([0, end - begin]))
            weights[numbers] = own = own if edge_scale is None else own * _wide(edge_scale)[numbers]
            out[row] = (own[..., None] * (_wide(value)[columns] + _at(edge_value, numbers))).sum(0)
    return (out, weights) if return_weights else out


def _at(by_edge, numbers):
    return 0 if by_edge is None else _wide(by_edge[numbers])


def gatv2_attention_csr(
    x_src,
    x_dst,
    att,
    indptr,
    indices,
    negative_slope=0.2,
    edge_attr=None,
    edge_scale=None,
    transposed=None,
    perm=None,
    return_weights=False,
):
    def score(row, columns, numbers):
        total = _wide(x_dst[row]) + _wide(x_src[columns]) + _at(edge_attr, numbers)
        return (np.where(total > 0, total, negative_slope * total) * _wide(att)).sum(-1)

    return _attend(score, x_src, indptr, indices, None, edge_scale, perm, return_weights)


def dot_attention_csr(
    query,
    key,
    value,
    indptr,
    indices,
    edge_key=None,
    edge_value=None,
    edge_scale=None,
    transposed=None,
    perm=None,
    return_weights=False,
):
    def score(row, columns, numbers):
        products = _wide(query[row]) * (_wide(key[columns]) + _at(edge_key, numbers))
        return products.sum(-1) / np.sqrt(max(key.shape[-1], 1))

    return _attend(score, value, indptr, indices, edge_value, edge_scale, perm, return_weights)
