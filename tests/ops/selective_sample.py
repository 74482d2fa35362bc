"""A sample of several hops, one node at a time. It looks at every edge of a row, and relies on no order."""

import numpy as np
from support import FLOATS, INDEX_DTYPES, array, need, padded
from support.inputs import named
from support.streams import key_of

from ops.sample_neighbors import drawn_edges

TIME_DTYPES = (*INDEX_DTYPES, *(dtype for dtype in FLOATS if "16" not in dtype))


def _as_array(edges):
    """A row stays a range where it can, since it may be longer than memory."""
    return np.array(edges, np.int64)


def _by_type(edges, edge_type, fanouts):
    """Each type of these edges, those that have it, and its fan-out."""
    if edge_type is None:
        return [(None, edges, int(fanouts))]
    edges, kinds = _as_array(edges), np.unique(edge_type[_as_array(edges)]).tolist()
    return [(k, edges[edge_type[edges] == k], int(fanouts[k] if np.ndim(fanouts) else fanouts)) for k in kinds]


def _offered(edges, indices, edge_time, node_time, limit, exclude):
    if edge_time is not None or node_time is not None:
        edges = _as_array(edges)
        edges = edges[(edge_time[edges] if node_time is None else node_time[indices[edges]]) <= limit]
    return edges if exclude is None else np.setdiff1d(_as_array(edges), exclude)


def _limits(seeds, node_time, seed_time):
    return seed_time if seed_time is not None else np.zeros(len(seeds)) if node_time is None else node_time[seeds]


def neighbor_sample(
    indptr,
    indices,
    seeds,
    num_neighbors,
    replace=False,
    weight=None,
    seed=None,
    size=None,
    disjoint=False,
    edge_time=None,
    node_time=None,
    seed_time=None,
    temporal_strategy="uniform",
    edge_type=None,
    exclude=None,
):
    numbers = {(number * disjoint, int(node)): number for number, node in enumerate(seeds)}
    limits = _limits(seeds, node_time, seed_time)
    row, col, edge_id, node_ends, edge_ends = [], [], [], [0, len(numbers)], [0]
    for fanouts in num_neighbors:
        for (subgraph, node), number in list(numbers.items())[node_ends[-2] :]:
            key = key_of(key_of(int(seed), subgraph), node) if disjoint else key_of(int(seed), number)
            for kind, edges, fanout in _by_type(range(indptr[node], indptr[node + 1]), edge_type, fanouts):
                if fanout == 0:
                    continue
                edges = _offered(edges, indices, edge_time, node_time, limits[subgraph], exclude)
                if temporal_strategy == "last" and fanout > 0:
                    edges = edges[-fanout:]
                weights = None if weight is None else weight[_as_array(edges)].astype(np.float64).tolist()
                stream = key if kind is None else key_of(key, kind)
                for edge in drawn_edges(
                    stream, edges if isinstance(edges, range) else edges.tolist(), fanout, replace, weights
                ):
                    row.append(number)
                    col.append(numbers.setdefault((subgraph, int(indices[edge])), len(numbers)))
                    edge_id.append(edge)
        node_ends.append(len(numbers))
        edge_ends.append(len(edge_id))
    nodes, edges = (len(numbers), len(edge_id)) if size is None else np.broadcast_to(size, 2)

    counts = (np.diff(ends).astype(indptr.dtype) for ends in (node_ends, edge_ends))
    row, col = padded(np.array(row, indices.dtype), edges), padded(np.array(col, indices.dtype), edges)
    pairs = padded(np.array([*numbers], indices.dtype).ravel(), 2 * nodes).reshape(-1, 2)
    return row, col, pairs if disjoint else pairs[:, 1], padded(np.array(edge_id, indptr.dtype), edges), *counts


def _places(inputs):
    """Of each edge in its row."""
    return (np.arange(inputs.edges) - inputs.indptr[inputs.sorted_row]).astype(inputs.indptr.dtype)


_GRAPH = named(indptr="indptr", indices="neighbors", seeds=lambda inputs: inputs.nodes[::2].copy())
_PADDED = named(weight="edge_chances", size=lambda inputs: (inputs.rows + 1, inputs.padded_samples))
_SELECTION = named(
    seeds=lambda inputs: np.tile(inputs.nodes[:5], 2),
    edge_type=lambda inputs: _places(inputs).clip(0, 1),
    edge_time=_places,
    seed_time=lambda inputs: np.repeat([2, 99], min(inputs.rows, 5)),
    exclude=lambda inputs: np.arange(3, inputs.edges, 9),
)
STRUCTURE = {
    "neighbor_sample": {**_GRAPH, "num_neighbors": [2, -1, 3], "seed": 7},
    "neighbor_sample-raffle": {**_GRAPH, "num_neighbors": (3, 2), "replace": True, "seed": 7, **_PADDED},
    "neighbor_sample-temporal": {**_GRAPH, "num_neighbors": [[1, 2], 1], "seed": 7, "disjoint": True, **_SELECTION},
}


def _fanouts(fuzzer, count):
    return tuple(fuzzer.pick(-2, *[-1, 0, 1, 3, 40] * 8) for _ in range(count * fuzzer.pick(0, 1, 2, 2, 3)))


def plain_arguments(fuzzer):
    nodes, edges = fuzzer.length() + 1, fuzzer.length()
    weight = array(fuzzer.rng.integers(fuzzer.pick(-1, 0, 0, 0), 4, edges), fuzzer.pick(*FLOATS))
    return {
        "indptr": fuzzer.index(nodes + 1, edges + 1, ordered=True),
        "indices": fuzzer.index(edges, nodes),
        "seeds": fuzzer.rng.permutation(nodes)[: fuzzer.length()].astype(fuzzer.pick(*INDEX_DTYPES)),
        "seed": fuzzer.seed(),
        "weight": fuzzer.pick(None, weight),
        **dict.fromkeys(("edge_type", "edge_time", "node_time", "seed_time", "exclude")),
        "num_neighbors": _fanouts(fuzzer, 1),
        "num_types": 0,
        "node_size": fuzzer.pick(None, None, 3, 99),
        "edge_size": fuzzer.pick(None, None, 9, 99),
        "replace": fuzzer.flag(),
        "disjoint": False,
        "takes_last": False,
    }


def arguments(fuzzer):
    given = plain_arguments(fuzzer)
    nodes, edges, rng = len(given["indptr"]) - 1, len(given["indices"]), fuzzer.rng
    if fuzzer.flag():
        types = fuzzer.pick(0, 3)
        given.update(
            edge_type=fuzzer.index(edges, 3, True), num_types=types, num_neighbors=_fanouts(fuzzer, types or 1)
        )
    if fuzzer.flag():
        given["exclude"] = np.flatnonzero(rng.random(edges) < 0.3).astype(fuzzer.pick(*INDEX_DTYPES))
    timed, dtype = fuzzer.pick(None, "", "edge_time", "node_time"), fuzzer.pick(*TIME_DTYPES)
    if timed is not None:
        given.update(disjoint=True, seeds=fuzzer.index(fuzzer.length(), nodes))
    if timed:
        given[timed] = np.sort(rng.integers(-2, 3, nodes if timed == "node_time" else edges)).astype(dtype)
        given["indices"].sort()
        seed_time = rng.integers(-2, 3, len(given["seeds"])).astype(dtype)
        given["seed_time"] = fuzzer.pick(seed_time, None if timed == "node_time" else seed_time)
        if fuzzer.flag():
            given.update(takes_last=True, replace=False, weight=None)
        if "float" in dtype and fuzzer.pick(True, False, False):
            fuzzer.pick(given[timed], seed_time)[-1:] = np.nan
    return given


def _need_times(indptr, indices, seeds, edge_time, node_time, seed_time):
    times = edge_time if node_time is None else node_time
    need.that(edge_time is None or (node_time is None and seed_time is not None))
    need.tensor(times, TIME_DTYPES)
    need.that(times.shape == (indices.shape if node_time is None else indptr[1:].shape))
    if seed_time is not None:
        need.tensor(seed_time, INDEX_DTYPES if times.dtype.kind == "i" else [times.dtype.name])
        need.that(seed_time.shape == seeds.shape)


def _need_row(indptr, indices, node, fanouts, limit, weight, edge_type, edge_time, node_time, exclude):
    """The fuzzer's rows are short, and so are checked in full."""
    need.offsets(indptr[node : node + 2], len(indices))
    row = np.arange(indptr[node], indptr[node + 1])
    if edge_type is not None:
        need.ordered(edge_type[row])
        need.within(edge_type[row], len(fanouts) if np.ndim(fanouts) else np.inf)
    is_plain = all(each is None for each in (edge_type, edge_time, node_time, exclude))
    for _, edges, fanout in _by_type(row, edge_type, fanouts):
        if fanout == 0:
            if is_plain and weight is not None and (weight[edges].astype(float) < 0).any():
                raise need.Either
            continue
        if node_time is not None:
            need.within(indices[edges], len(node_time))
        if edge_time is not None or node_time is not None:
            times = edge_time[edges] if node_time is None else node_time[indices[edges]]
            need.ordered(times)
            need.that(not np.isnan(times).any())
        if weight is not None:
            offered = _offered(edges, indices, edge_time, node_time, limit, exclude)
            need.that((weight[offered].astype(float) >= 0).all())
            if exclude is not None and (weight[np.intersect1d(edges, exclude)].astype(float) < 0).any():
                raise need.Either


def verdict(indptr, indices, seeds, seed, num_neighbors, num_types, node_size, edge_size, **options):
    replace, disjoint, takes_last, seed_time = map(options.pop, ("replace", "disjoint", "takes_last", "seed_time"))
    weight, edge_type, exclude = options["weight"], options["edge_type"], options["exclude"]
    need.vectors(indptr, indices, seeds, *(each for each in (edge_type, exclude) if each is not None))
    need.seed(seed)
    need.that(len(indptr) > 0 and isinstance(num_neighbors, tuple) and isinstance(num_types, int) and num_types >= 0)
    need.that(min(num_neighbors, default=0) >= -1 and (disjoint or len(np.unique(seeds)) == len(seeds)))
    need.that(num_types == 0 if edge_type is None else edge_type.shape == indices.shape)
    need.that(len(num_neighbors) % (num_types or 1) == 0)
    need.weights(weight, indices)
    if options["edge_time"] is None and options["node_time"] is None:
        need.that(seed_time is None and not takes_last)
    else:
        need.that(disjoint and not (takes_last and (replace or weight is not None)))
        _need_times(indptr, indices, seeds, options["edge_time"], options["node_time"], seed_time)
    if exclude is not None:
        need.within(exclude, len(indices))
        need.that((np.diff(exclude) > 0).all())
    node_size, edge_size = (None if size is None else need.size(size) for size in (node_size, edge_size))
    need.within(seeds, len(indptr) - 1)
    limits = _limits(seeds, options["node_time"], seed_time)
    need.that(not np.isnan(limits).any())

    hops = [*zip(*[iter(num_neighbors)] * num_types)] if num_types and num_neighbors else num_neighbors
    others = {"disjoint": disjoint, "seed_time": seed_time, "temporal_strategy": "last" if takes_last else "uniform"}
    for done in range(len(hops) + 1):
        sample = neighbor_sample(indptr, indices, seeds, hops[:done], replace, seed=seed.item(), **options, **others)
        node_id, edge_id, nodes_per_hop = sample[2:5]
        pairs = node_id if disjoint else np.stack([0 * node_id, node_id], 1)
        need.within(pairs[:, 1], len(indptr) - 1)
        for subgraph, node in pairs[len(pairs) - nodes_per_hop[-1] :] if done < len(hops) else ():
            _need_row(indptr, indices, node, hops[done], limits[subgraph], **options)
    need.that((node_size is None or len(node_id) <= node_size) and (edge_size is None or len(edge_id) <= edge_size))
    return (len(edge_id) if edge_size is None else edge_size,)
