"""ms_ops_gnn.utils in NumPy and plain loops. tests/peers compares the same calls with PyG."""

import numpy as np

MISSING = "???"
_REDUCE = {
    "sum": lambda rows: rows.sum(0),
    "add": lambda rows: rows.sum(0),
    "mean": lambda rows: rows.mean(0),
    "mul": lambda rows: rows.prod(0),
    "min": lambda rows: rows.min(0),
    "amin": lambda rows: rows.min(0),
    "max": lambda rows: rows.max(0),
    "amax": lambda rows: rows.max(0),
    "any": lambda rows: rows[-1],
}
REDUCTIONS = list(_REDUCE)


def _size(size, *indices):
    return max(int(np.max(index, initial=-1)) + 1 for index in indices) if size is None else int(size)


def scatter(src, index, dim=0, dim_size=None, reduce="sum"):
    rows = np.moveaxis(src, dim, 0)
    dtype = np.float32 if reduce == "mean" and src.dtype.kind in "biu" else src.dtype
    out = np.full((_size(dim_size, index), *rows.shape[1:]), reduce == "mul", dtype)
    for group in set(index.tolist()):
        out[group] = _REDUCE[reduce](rows[index == group])
    return np.moveaxis(out, 0, dim)


def softmax(src, index=None, ptr=None, num_nodes=None, dim=0):
    groups = index if ptr is None else np.repeat(np.arange(len(ptr) - 1), np.diff(ptr))
    powers = np.exp(np.moveaxis(src, dim, 0).astype(np.float64))
    return np.moveaxis(powers / scatter(powers, groups)[groups], 0, dim).astype(src.dtype)


def degree(index, num_nodes=None, dtype=None):
    return np.bincount(index, minlength=_size(num_nodes, index)).astype(dtype or np.float32)


def remove_self_loops(edge_index, edge_attr=None):
    kept = edge_index[0] != edge_index[1]
    return edge_index[:, kept], None if edge_attr is None else edge_attr[kept]


def add_self_loops(edge_index, edge_attr=None, fill_value=None, num_nodes=None):
    sizes = num_nodes if isinstance(num_nodes, tuple) else (_size(num_nodes, edge_index),) * 2
    edges = np.c_[edge_index, np.tile(np.arange(min(sizes), dtype=edge_index.dtype), (2, 1))]
    if edge_attr is None:
        return edges, None
    if isinstance(fill_value, str):
        loops = scatter(edge_attr, edge_index[1], 0, sizes[1], fill_value)[: min(sizes)]
    else:
        loops = np.empty((min(sizes), *edge_attr.shape[1:]), edge_attr.dtype)
        loops[:] = 1 if fill_value is None else fill_value
    return edges, np.concatenate([edge_attr.astype(loops.dtype), loops])


def add_remaining_self_loops(edge_index, edge_attr=None, fill_value=None, num_nodes=None):
    edges, attr = add_self_loops(edge_index, edge_attr, fill_value, num_nodes)
    count, kept = edge_index.shape[1], np.ones(edges.shape[1], bool)
    for edge in np.flatnonzero(edge_index[0] == edge_index[1]):
        kept[edge] = False
        if attr is not None:
            attr[count + edge_index[0, edge]] = attr[edge]
    return edges[:, kept], None if attr is None else attr[kept]


def _with_attributes(edges, edge_attr, change):
    if isinstance(edge_attr, str):
        return edges
    if isinstance(edge_attr, (list, tuple)):
        return edges, [change(attr) for attr in edge_attr]
    return edges, None if edge_attr is None else change(edge_attr)


def sort_edge_index(edge_index, edge_attr=MISSING, num_nodes=None, sort_by_row=True):
    order = np.lexsort(edge_index[::-1] if sort_by_row else edge_index)
    return _with_attributes(edge_index[:, order], edge_attr, lambda attr: attr[order])


def coalesce(edge_index, edge_attr=MISSING, num_nodes=None, reduce="sum", is_sorted=False, sort_by_row=True):
    pairs = list(zip(*edge_index.tolist()))
    distinct = sorted(set(pairs), key=lambda pair: pair if sort_by_row else pair[::-1])
    groups = np.array([distinct.index(pair) for pair in pairs], int)
    edges = np.array(distinct, edge_index.dtype).reshape(-1, 2).T
    return _with_attributes(edges, edge_attr, lambda attr: scatter(attr, groups, reduce=reduce))


def to_undirected(edge_index, edge_attr=MISSING, num_nodes=None, reduce="add"):
    both = _with_attributes(np.c_[edge_index, edge_index[::-1]], edge_attr, lambda attr: np.concatenate([attr, attr]))
    return coalesce(*both if isinstance(both, tuple) else (both,), reduce=reduce)


def index_sort(inputs, max_value=None, stable=False):
    return np.sort(inputs), np.argsort(inputs, kind="stable").astype(inputs.dtype)


def group_argsort(src, index, dim=0, num_groups=None, descending=False, return_consecutive=False, stable=False):
    values, out, place = src.tolist(), np.empty_like(index), 0
    for group in sorted(set(index.tolist())):
        place *= return_consecutive
        for member in sorted(np.flatnonzero(index == group), key=values.__getitem__, reverse=descending):
            out[member], place = place, place + 1
    return out


def _relabelled(edges, nodes):
    places = {node: place for place, node in enumerate(nodes)}
    return np.array([places[node] for node in edges.ravel().tolist()], edges.dtype).reshape(edges.shape)


def subgraph(subset, edge_index, edge_attr=None, relabel_nodes=False, num_nodes=None, *, return_edge_mask=False):
    subset = np.asarray(subset)
    nodes = (np.flatnonzero(subset) if subset.dtype == bool else subset).tolist()
    mask = np.isin(edge_index, nodes).all(0)
    edges = _relabelled(edge_index[:, mask], nodes) if relabel_nodes else edge_index[:, mask]
    return (edges, None if edge_attr is None else edge_attr[mask], mask)[: 2 + return_edge_mask]


def k_hop_subgraph(
    node_idx, num_hops, edge_index, relabel_nodes=False, num_nodes=None, flow="source_to_target", directed=False
):
    senders, receivers = edge_index if flow == "source_to_target" else edge_index[::-1]
    seeds = np.ravel(node_idx).astype(edge_index.dtype)
    frontier, reached, crossed = seeds, set(seeds.tolist()), np.zeros(len(senders), bool)
    for _ in range(num_hops):
        step = np.isin(receivers, frontier)
        frontier, crossed = senders[step], crossed | step
        reached.update(frontier.tolist())
    nodes = sorted(reached)
    mask = crossed if directed else np.isin(edge_index, nodes).all(0)
    edges = _relabelled(edge_index[:, mask], nodes) if relabel_nodes else edge_index[:, mask]
    return np.array(nodes, edge_index.dtype), edges, _relabelled(seeds, nodes), mask


def to_dense_batch(x, batch=None, fill_value=0.0, max_num_nodes=None, batch_size=None):
    if batch is None:
        batch, batch_size = np.zeros(len(x), int), 1
    graphs = [x[batch == graph] for graph in range(_size(batch_size, batch))]
    width = max(map(len, graphs), default=0) if max_num_nodes is None else int(max_num_nodes)
    out, mask = np.full((len(graphs), width, *x.shape[1:]), fill_value, x.dtype), np.zeros((len(graphs), width), bool)
    for graph, rows in enumerate(graphs):
        out[graph, : len(rows)], mask[graph, : len(rows)] = rows[:width], True
    return out, mask


def to_dense_adj(edge_index, batch=None, edge_attr=None, max_num_nodes=None, batch_size=None):
    batch = np.zeros(_size(None, edge_index), int) if batch is None else batch
    attr = np.ones(edge_index.shape[1], np.float32) if edge_attr is None else edge_attr
    places = [np.sum(batch[:node] == graph) for node, graph in enumerate(batch)]
    width = _size(max_num_nodes, places)
    out = np.zeros((_size(batch_size, batch, [0]), width, width, *attr.shape[1:]), attr.dtype)
    for (source, target), value in zip(edge_index.T, attr):
        if max(places[source], places[target]) < width:
            out[batch[source], places[source], places[target]] += value
    return out


def gcn_norm(
    edge_index, edge_weight=None, num_nodes=None, improved=False, add_self_loops=True, flow="source_to_target"
):
    weight = np.ones(edge_index.shape[1], np.float32) if edge_weight is None else edge_weight
    size = _size(num_nodes, edge_index)
    if add_self_loops:
        edge_index, weight = add_remaining_self_loops(edge_index, weight, 1 + improved, size)
    degrees = scatter(weight.astype(np.float64), edge_index[int(flow == "source_to_target")], 0, size)
    scale = np.where(degrees > 0, degrees, np.inf) ** -0.5
    return edge_index, (scale[edge_index].prod(0) * weight).astype(weight.dtype if weight.dtype.kind == "f" else "f4")
