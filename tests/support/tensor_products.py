"""`TensorProductConv` in NumPy, one coupling at a time."""

import re

import numpy as np

from ms_ops_gnn.utils._coupling import coupling


def blocks(irreps):
    """(channels, degree, parity) for each."""
    return [(int(c or 1), int(d), 1 if p == "e" else -1) for c, d, p in re.findall(r"(?:(\d+)x)?(\d+)([eo])", irreps)]


def width(irreps):
    return sum(channels * (2 * degree + 1) for channels, degree, _ in blocks(irreps))


def split(rows, irreps):
    for channels, degree, parity in blocks(irreps):
        part, rows = np.split(rows, [channels * (2 * degree + 1)], 1)
        yield part.reshape(len(part), channels, 2 * degree + 1), degree, parity


def convolve(irreps, x, edge_index, edge_attr, weight, targets=None):
    real = (edge_index >= 0).all(0)
    (source, target), weight, parts = edge_index[:, real], weight[real], []
    for sent, l1, p1 in split(x[source], irreps[0]):
        for along, l2, p2 in split(edge_attr[real], irreps[1]):
            for l3 in range(abs(l1 - l2), l1 + l2 + 1):
                if (l3, p1 * p2) in [kind[1:] for kind in blocks(irreps[2])]:
                    u, v = sent.shape[1], along.shape[1]
                    own, weight = np.split(weight, [u * v], 1)
                    table = coupling(l1, l2, l3) * np.sqrt((2 * l3 + 1) / v)
                    part = np.einsum("ijk,eui,evj,euv->euk", table, sent, along, own.reshape(-1, u, v))
                    parts.append((l3, p1 * p2, len(parts), part.reshape(len(part), u * (2 * l3 + 1))))
    assert weight.shape[1] == 0
    return np.eye(len(x) if targets is None else targets)[target].T @ np.hstack([part[3] for part in sorted(parts)])


def inputs_for(conv, rng, nodes=4, edges=7, dtype=np.float32):
    shapes = (nodes, width(conv.irreps_in)), (edges, width(conv.irreps_edge)), (edges, conv.weight_numel)
    x, edge_attr, weight = (rng.standard_normal(shape).astype(dtype) for shape in shapes)
    return x, rng.integers(0, max(nodes, 1), (2, edges)), edge_attr, weight
