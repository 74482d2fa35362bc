"""Dense NumPy references for the layers, and a small graph to try them on. `p` holds the parameters by name."""

import mindspore as ms
import numpy as np

NODES, TARGETS, CHANNELS = 7, 4, 5
# Directed and unsorted, with a repeated edge (0 -> 1), a loop (2), a node with no in-edge (3) and one with no edge (6).
EDGES = np.array([[0, 3, 2, 1, 0, 4, 5, 3, 1, 5], [1, 0, 2, 0, 1, 2, 4, 5, 4, 1]])
BIPARTITE_EDGES = EDGES[:, EDGES[1] < TARGETS]
WEIGHT = np.linspace(0.5, 2, EDGES.shape[1])


def normal(seed, *shape):
    return np.random.default_rng(seed).standard_normal(shape)


def tensor(array):
    return ms.Tensor(array, ms.float32)


def sparse(array):
    row, col = np.nonzero(array)
    indptr = np.searchsorted(row, np.arange(len(array) + 1))
    return ms.CSRTensor(ms.Tensor(indptr, ms.int32), ms.Tensor(col, ms.int32), tensor(array[row, col]), array.shape)


def adjacency(edges, targets, sources, weight=1.0):
    matrix = np.zeros((targets, sources))
    np.add.at(matrix, (edges[1], edges[0]), weight)
    return matrix


def gcn(p, x, weight=1.0, improved=False, add_self_loops=True, normalize=True, edges=EDGES, **_):
    matrix = adjacency(edges, len(x), len(x), weight)
    if normalize:
        matrix += np.diag((np.diag(matrix) == 0) * add_self_loops * (2 if improved else 1))
        scale = np.array([degree**-0.5 if degree else 0 for degree in matrix.sum(1)])
        matrix = scale[:, None] * matrix * scale
    return matrix @ x @ p["lin.weight"].T + p.get("bias", 0)


def sage(p, x_src, x_dst, edges, aggr="mean", normalize=False, **_):
    if "lin.weight" in p:
        x_src = np.maximum(x_src @ p["lin.weight"].T + p["lin.bias"], 0)
    groups = [x_src[edges[0, edges[1] == node]] for node in range(len(x_dst))]
    pooled = np.array([getattr(np, aggr)(group, 0) if len(group) else np.zeros(x_src.shape[1]) for group in groups])
    out = pooled.reshape(len(x_dst), x_src.shape[1]) @ p["lin_l.weight"].T + p.get("lin_l.bias", 0)
    if "lin_r.weight" in p:
        out += x_dst @ p["lin_r.weight"].T
    return out / np.linalg.norm(out, axis=1, keepdims=True) if normalize else out


def gat(p, x_src, x_dst, edges, heads=1, concat=True, negative_slope=0.2, add_self_loops=True, **_):
    width = p["att_src"].shape[-1]
    h_src = (x_src @ p.get("lin_src.weight", p.get("lin.weight")).T).reshape(len(x_src), heads, width)
    h_dst = (x_dst @ p.get("lin_dst.weight", p.get("lin.weight")).T).reshape(len(x_dst), heads, width)
    count = adjacency(edges, len(x_dst), len(x_src))
    if add_self_loops:
        np.fill_diagonal(count, 1)
    score = (h_dst * p["att_dst"]).sum(-1)[:, None] + (h_src * p["att_src"]).sum(-1)
    weight = count[..., None] * np.exp(np.where(score > 0, score, negative_slope * score))
    out = np.einsum("tsh,shc->thc", weight / weight.sum(1, keepdims=True).clip(1e-300), h_src)
    out = out.reshape(len(x_dst), heads * width) if concat else out.mean(1)
    return out + p.get("bias", 0) + (x_dst @ p["res.weight"].T if "res.weight" in p else 0)


def parameters_of(layer):
    return {name: parameter.asnumpy().astype(np.float64) for name, parameter in layer.parameters_and_names()}


def slopes(function, values, step=1e-6):
    """The gradient of `function(values)` for each of them, by central differences."""
    results = [np.zeros_like(value) for value in values]
    for chosen, result in enumerate(results):
        for place in np.ndindex(result.shape):
            for side in 1, -1:
                moved = [value.copy() for value in values]
                moved[chosen][place] += side * step
                result[place] += side * function(moved) / (2 * step)
    return results


X, X_TARGETS = normal(2, NODES, CHANNELS), normal(3, TARGETS, 2)
