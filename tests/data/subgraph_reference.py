"""What a sampled batch must be, worked out one node at a time from the caller's own arrays."""

import numpy as np
from hypothesis import strategies as st

from ms_ops_gnn.data import Buckets

UNTYPED = {"": ("", "")}


def named(loader):
    return [dict(zip(loader.column_names, batch)) for batch in loader]


def pairs(edge_index):
    return list(map(tuple, np.transpose(edge_index).tolist()))


def joined(edge_index):
    """The pairs that an edge joins, in both orders."""
    return {*pairs(edge_index), *pairs(edge_index[::-1])}


@st.composite
def multigraphs(draw):
    """(edge_index, nodes, rng). So few nodes give loops, repeats and reverses."""
    nodes, edges, rng = draw(st.integers(3, 12)), draw(st.integers(4, 40)), np.random.default_rng(draw(st.integers(0)))
    return rng.integers(nodes, size=(2, edges)).astype(draw(st.sampled_from(["i4", "i8", "u1"]))), nodes, rng


def times_for(rng, count, dtype):
    """With ties, and steps that the next narrower float would lose."""
    steps = rng.integers(6, size=count)
    return {"i8": steps + 2**62, "u1": steps.astype("u1"), "f4": steps.astype("f4") / 10, "f8": 1 + steps * 1e-15}[
        dtype
    ]


TIME_DTYPES = st.sampled_from([None, None, "i8", "u1", "f4", "f8"])
FANOUTS = st.lists(st.integers(-1, 3), max_size=3)
OPTIONS = st.fixed_dictionaries(
    {"batch_size": st.integers(1, 9), "shuffle": st.booleans(), "seed": st.integers(0, 9), "layered": st.booleans()}
)
DRAWS = st.sampled_from(["uniform", "last", "replace", "weight"])


def any_buckets(choice, axes, layers):
    return [None, 2, Buckets([(2,) * axes * max(layers, 1)])][choice]


def real(batch, prefix, name, unit):
    """A column without its padding, which must be last, and -1 in an index and 0 elsewhere."""
    column, is_real = batch[prefix + name], batch[f"{prefix}{unit}_mask"]
    column, count = column.T if "index" in name else column, is_real.sum()
    assert is_real[:count].all() and len(column) == len(is_real)
    assert (column[count:] == (-1 if name.endswith(("index", "_id", "batch")) else 0)).all()
    return column[:count].T if "index" in name else column[:count]


def check_subgraph(batch, edge_index, fanouts, may_draw, ends=UNTYPED, replace=False, latest=None):
    """Each node that is expanded has as many edges as it may, of those that it may have, and no node is there unasked.

    `edge_index`, `fanouts`, `ends` and `latest` are by the prefix of an edge type's columns, and `latest` has times.
    `may_draw(prefix, seed)` is a mask of that type's edges.
    """
    kinds = [name[: -len("node_id")] for name in batch if name.endswith("node_id")]
    ids = {kind: real(batch, kind, "node_id", "node") for kind in kinds}
    owners = {k: real(batch, k, "batch", "node") if k + "batch" in batch else np.zeros_like(ids[k]) for k in kinds}
    hops = {kind: np.repeat(*zip(*enumerate(batch[kind + "nodes_per_hop"]))) for kind in kinds}
    met_at = {kind: np.where(hops[kind] == 0, 0, 99) for kind in kinds}
    for prefix, (source, target) in ends.items():
        edge_id, (sources, targets) = real(batch, prefix, "edge_id", "edge"), real(batch, prefix, "edge_index", "edge")
        assert pairs([ids[source][sources], ids[target][targets]]) == pairs(edge_index[prefix][:, edge_id])
        assert (owners[source][sources] == owners[target][targets]).all()
        assert hops[target][targets].tolist() == [
            h for h, n in enumerate(batch[prefix + "edges_per_hop"]) for _ in range(n)
        ]
        np.minimum.at(met_at[source], sources, hops[target][targets] + 1)
        for place, (node, hop, owner) in enumerate(zip(ids[target], hops[target], owners[target])):
            drawn, fanout = edge_id[targets == place], [*fanouts[prefix], 0][hop]
            allowed = np.flatnonzero((edge_index[prefix][1] == node) & may_draw(prefix, owner))
            most = len(allowed) if fanout < 0 else fanout * (len(allowed) > 0) if replace else min(fanout, len(allowed))
            assert len(drawn) == most and set(drawn) <= set(allowed) and (replace or len(set(drawn)) == most)
            if latest and most:
                assert sorted(latest[prefix][drawn]) == sorted(latest[prefix][allowed])[-most:]
        for layer in range(len(fanouts[prefix]) * (prefix + "edge_index_0" in batch)):
            layered, depth = batch[f"{prefix}edge_index_{layer}"], len(fanouts[prefix]) - layer
            is_needed, is_target = hops[target][targets] < depth, batch[f"{target}target_mask_{layer}"]
            assert pairs(layered[:, layered[0] >= 0]) == pairs([sources[is_needed], targets[is_needed]])
            assert np.flatnonzero(is_target).tolist() == np.flatnonzero(hops[target] < depth).tolist()
    for kind in kinds:
        assert met_at[kind].tolist() == hops[kind].tolist() and len(hops[kind]) == len(ids[kind])
        if "edge_label_time" not in batch:  # There, both ends of a link have a subgraph.
            assert len(set(zip(owners[kind], ids[kind]))) == len(ids[kind])


def draw_options(draw, rng, count, has_times):
    """The loader's options for one of DRAWS, and a mask of the edges whose weight is not 0."""
    weight = rng.integers(3, size=count).astype("f4")
    options = {"replace": {"replace": True}, "weight": {"weight": weight}}
    options |= {"last": {"temporal_strategy": "last"}} if has_times else {}
    return options.get(draw, {}), (weight > 0) | (draw != "weight")
