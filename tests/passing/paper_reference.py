"""The layers of examples/paper_layers.py in NumPy, on dense matrices or edge by edge. `p` holds the parameters."""

import itertools
import math

import numpy as np


def linear(p, name, x):
    return x @ p[f"{name}.weight"].T + p.get(f"{name}.bias", 0)


def mlp(p, name, x):
    return linear(p, f"{name}.2", np.maximum(linear(p, f"{name}.0", x), 0))


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def adjacency(edge_index, nodes, loops):
    """[target, source], with that many loops at each node."""
    matrix = np.zeros((nodes, nodes))
    np.add.at(matrix, tuple(edge_index[::-1]), 1)
    np.fill_diagonal(matrix, loops)
    return matrix


def normalized(matrix, axis):
    degree = matrix.sum(axis)
    scale = (degree > 0) / np.sqrt(np.maximum(degree, 1))
    return scale[:, None] * matrix * scale


def by_target(x, edge_index, function):
    """function(i, the numbers of its edges, their sources), or zeros for a node with none."""
    edges = [np.flatnonzero(edge_index[1] == i) for i in range(len(x))]
    return np.array([function(i, e, edge_index[0, e]) if len(e) else 0 * x[i] for i, e in enumerate(edges)])


def GCN(p, x, edge_index):
    return normalized(adjacency(edge_index, len(x), 1), 1) @ linear(p, "lin", x) + p["bias"]


def APPNP(p, x, edge_index):
    step = 0.9 * normalized(adjacency(edge_index, len(x), 1), 1)
    powers = [np.linalg.matrix_power(step, k) for k in range(11)]
    return (powers[10] + 0.1 * sum(powers[:10])) @ x


def ChebConv(p, x, edge_index):
    scaled = -normalized(adjacency(edge_index, len(x), 0), 0)
    terms = x, scaled @ x, 2 * scaled @ scaled @ x - x
    return sum(linear(p, f"lins.{k}", term) for k, term in enumerate(terms)) + p["bias"]


def CGConv(p, x, edge_index, edge_attr):
    def total(i, edges, j):
        z = np.c_[x[[i] * len(j)], x[j], edge_attr[edges]]
        return (sigmoid(linear(p, "lin_f", z)) * np.logaddexp(0, linear(p, "lin_s", z))).sum(0)

    return x + by_target(x, edge_index, total)


def PointNetConv(p, x, pos, edge_index):
    largest = by_target(x, edge_index, lambda i, _, j: mlp(p, "local_nn", np.c_[x[j], pos[j] - pos[i]]).max(0))
    return mlp(p, "global_nn", largest)


def HGTConv(p, x, edge_index):
    heads, width, _ = p["k_rel.weight"].shape
    k, q, v = linear(p, "kqv_lin.lins.node", x).reshape(len(x), 3, heads, width).swapaxes(0, 1)

    def attended(i, _, j):
        scores = np.einsum("jha,hab,hb->jh", k[j], p["k_rel.weight"], q[i]) * p["p_rel.node__to__node"] / width**0.5
        return np.einsum("jh,jha,hab->hb", np.exp(scores) / np.exp(scores).sum(0), v[j], p["v_rel.weight"]).ravel()

    out, share = by_target(x, edge_index, attended), sigmoid(p["skip.node"])
    gelu = out * (1 + np.vectorize(math.erf)(out / 2**0.5)) / 2
    return share * linear(p, "out_lin.lins.node", gelu) + (1 - share) * x


def SplineConv(p, x, edge_index, edge_attr):
    def kernel(u):
        cell, part = np.divmod(u * 2, 1)
        corners = map(np.array, itertools.product((0, 1), repeat=2))
        return sum(np.where(c, part, 1 - part).prod() * p["weight"][int((cell + c) @ [1, 3])] for c in corners)

    def mean(_, edges, sources):
        return np.mean([x[j] @ kernel(edge_attr[e]) for e, j in zip(edges, sources)], 0)

    return by_target(x, edge_index, mean) + linear(p, "lin", x) + p["bias"]


def ResGatedGraphConv(p, x, edge_index):
    k, q, v = (linear(p, f"lin_{name}", x) for name in ("key", "query", "value"))
    gated = by_target(x, edge_index, lambda i, _, j: (sigmoid(k[i] + q[j]) * v[j]).sum(0))
    return gated + linear(p, "lin_skip", x) + p["bias"]


def AGNNConv(p, x, edge_index):
    unit = x / np.linalg.norm(x, axis=1, keepdims=True)
    weights = np.exp(p["beta"] * unit @ unit.T) * adjacency(edge_index, len(x), 1)
    return weights / weights.sum(1, keepdims=True) @ x
