import numpy as np
import pytest
import subgraph_reference as reference
from hypothesis import given
from hypothesis import strategies as st
from subgraph_reference import named, real
from support import raises

from ms_ops_gnn.data import Buckets, HeteroNeighborLoader

WRITES, CITES = ("author", "writes", "paper"), ("paper", "cites", "paper")
EDGES = {WRITES: [[0, 1, 1], [0, 0, 2]], CITES: [[1], [0]]}


def make(**changes):
    arguments = {"edge_index": EDGES, "num_nodes": {"author": 2, "paper": 3}, "num_neighbors": [2, 2], "batch_size": 2}
    return HeteroNeighborLoader(**arguments | {"input_nodes": "paper", "seed": 0} | changes)


def prefix(relation):
    return "__".join(relation) + "."


@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("rs"), st.sampled_from("abc")), min_size=1, unique=True),
    *(st.integers(0), reference.FANOUTS, st.booleans(), reference.OPTIONS, reference.TIME_DTYPES, reference.DRAWS),
    st.integers(0, 2),
)
def test_each_type_has_its_own_fan_out_numbers_and_times(relations, seed, hops, by_type, options, dtype, draw, buckets):
    rng = np.random.default_rng(seed)
    counts = {"a": int(rng.integers(7)), "b": 7, "c": int(rng.integers(7))}
    lengths = {key: rng.integers(20) * (counts[key[0]] * counts[key[2]] > 0) for key in relations}
    edges = {
        key: np.array([rng.integers(counts[end] or 1, size=lengths[key]) for end in key[::2]]) for key in relations
    }
    fanouts = {key: rng.integers(-1, 4, len(hops)).tolist() if by_type else hops for key in relations[::-1]}
    node, edge = {"a": {"x": rng.random(counts["a"])}}, {key: {"x": rng.random(lengths[key])} for key in relations}
    seeds, more = rng.integers(7, size=9) if dtype else rng.permutation(7)[2:], {"replace": draw == "replace"}
    weight = {key: rng.integers(3, size=lengths[key]) / 2 for key in relations[1:] if draw == "weight"}
    times = {key: reference.times_for(rng, lengths[key], dtype or "i8") for key in relations}
    timeless = relations[0] if draw == "uniform" and len(relations) > 1 and lengths[relations[1]] else None
    if dtype:
        more |= {"edge_time": {key: None if key == timeless else times[key] for key in relations}}
        more["input_time"] = reference.times_for(rng, 9, dtype)
        more["temporal_strategy"] = "last" if draw == "last" else "uniform"
    more["buckets"] = reference.any_buckets(buckets, 3 + len(relations), len(hops) * options["layered"])
    more |= {"input_nodes": ("b", seeds), "node": node, "edge": edge, "weight": weight or None}
    loader, taken = HeteroNeighborLoader(edges, counts, fanouts if by_type else hops, **options, **more), []
    key_of = {prefix(key): key for key in relations}

    def by_prefix(values):
        return {name: values[key] for name, key in key_of.items()}

    for batch in named(loader):

        def may_draw(name, seed, batch=batch):
            is_timed = dtype and key_of[name] != timeless
            return (weight.get(key_of[name], 1) > 0) & (
                times[key_of[name]] <= batch["b.input_time"][seed] if is_timed else True
            )

        ends, latest = {name: (f"{key[0]}.", f"{key[2]}.") for name, key in key_of.items()}, dtype and draw == "last"
        arguments = by_prefix(edges), by_prefix(fanouts), may_draw, ends, draw == "replace", latest and by_prefix(times)
        reference.check_subgraph(batch, *arguments)
        assert (real(batch, "a.", "x", "node") == node["a"]["x"][real(batch, "a.", "node_id", "node")]).all()
        for name, key in key_of.items():
            assert (real(batch, name, "x", "edge") == edge[key]["x"][real(batch, name, "edge_id", "edge")]).all()
        own = batch["b.node_id"][batch["b.seed_mask"]]
        assert batch["a.nodes_per_hop"][0] == batch["c.nodes_per_hop"][0] == 0
        if dtype:
            items = batch["b.input_id"][: len(own)]
            assert (seeds[items] == own).all() and (
                more["input_time"][items] == batch["b.input_time"][: len(own)]
            ).all()
        taken += own.tolist()
    assert sorted(taken) == sorted(seeds)


def test_the_columns():
    loader = make(edge_index={WRITES: np.int32(EDGES[WRITES])}, node={"paper": {"y": [7, 8, 9]}})
    assert " ".join(loader.column_names).replace("author__writes__paper", "E") == (
        "paper.y E.edge_index author.node_id paper.node_id E.edge_id author.nodes_per_hop paper.nodes_per_hop "
        "E.edges_per_hop author.node_mask paper.node_mask E.edge_mask paper.seed_mask"
    )
    assert {column.dtype.name for column in loader[0][1:5]} == {"int32"}


def test_many_types_with_a_rare_one_have_few_shapes_and_little_padding():
    """One seed in 2,000 has 20 edges of the rare type, which the planned batches are unlikely to meet."""
    rng, counts = np.random.default_rng(0), {f"t{i}": 2000 for i in range(4)} | {"rare": 20}
    edges = {(f"t{a}", "to", f"t{b}"): rng.integers(2000, size=(2, 3000)) for a in range(4) for b in range(4)}
    edges["rare", "to", "t0"] = np.stack([np.arange(20), np.full(20, 1234)])
    fanouts = {key: [20, 0] if "rare" in key else [3, 3] for key in edges}
    batches = named(HeteroNeighborLoader(edges, counts, fanouts, 16, "t0", shuffle=True, seed=0, buckets=2))
    masks = [np.concatenate([batch[f"{kind}.node_mask"] for kind in counts]) for batch in batches]
    assert len({tuple(column.shape for column in batch.values()) for batch in batches}) <= 3
    assert np.concatenate(masks).mean() > 0.5 and max(map(len, masks)) <= 3 * min(map(len, masks))


@pytest.mark.parametrize(
    ("changes", "kind", "words"),
    [
        ({"edge_index": np.zeros((2, 1), int)}, TypeError, "edge_index must be a dict by (source, relation, target)"),
        ({"edge_index": {}}, ValueError, "edge_index has no edge type"),
        ({"edge_index": {"cites": [[], []]}}, TypeError, "three str, (source, relation, target), not 'cites'"),
        ({"edge_index": {WRITES: [[2], [2]]}}, ValueError, f"edge_index[{WRITES}][0, 0] = 2 is out of range for 2"),
        ({"num_nodes": 5}, TypeError, "num_nodes must be a dict by node type"),
        ({"num_nodes": {"paper": 3}}, ValueError, "unknown node type 'author'. Add it to num_nodes"),
        ({"num_nodes": {"paper": 3, 1: 2}}, TypeError, "must be a str, not 1"),
        (
            {
                "edge_index": {("a", "a__a", "a"): [[], []], ("a__a", "a", "a"): [[], []]},
                "num_nodes": {"a": 1, "a__a": 1},
            },
            ValueError,
            "would have the same columns",
        ),
        ({"input_nodes": "papers"}, ValueError, "unknown node type 'papers'. Write one of ['author', 'paper']"),
        ({"input_nodes": [0, 1]}, TypeError, "input_nodes must be (type, nodes)"),
        ({"input_nodes": ("author", [2])}, ValueError, "input_nodes[1][0] = 2 is out of range for 2 nodes"),
        ({"num_neighbors": {WRITES: [1]}}, ValueError, f"lacks the edge type {CITES}. Write 0 for each hop"),
        ({"num_neighbors": {"writes": [1]}}, ValueError, f"unknown edge type 'writes'. Write one of [{WRITES}"),
        ({"num_neighbors": {WRITES: [1], CITES: [1, 1]}}, ValueError, f"[{CITES}] has 2 hops, but {WRITES} has 1"),
        ({"num_neighbors": {WRITES: [1], CITES: 1}}, TypeError, f"num_neighbors[{CITES}] must be a list"),
        ({"num_neighbors": {WRITES: [1], CITES: [-2]}}, ValueError, f"num_neighbors[{CITES}][0] must be at least -1"),
        ({"node": {"x": np.ones(3)}}, ValueError, "node has the unknown node type 'x'"),
        ({"node": {"paper": np.ones(3)}}, TypeError, "node['paper'] must be a dict of arrays"),
        ({"node": {"author": {"x": np.ones(3)}}}, ValueError, "node['author']['x'] has shape (3,), but there are 2"),
        ({"node": {"paper": {"node_id": np.ones(3)}}}, ValueError, "node['paper']['node_id'] needs a name"),
        ({"weight": {CITES: [np.inf]}}, ValueError, f"weight[{CITES}][0] = inf must be finite"),
        ({"edge_time": {CITES: [1]}}, ValueError, f"edge_time lacks the edge type {WRITES}. Write None"),
        ({"edge_time": {CITES: [1, 2], WRITES: None}}, ValueError, f"edge_time[{CITES}] must have shape (1,)"),
        ({"edge_time": {CITES: [1], WRITES: [0.5] * 3}}, TypeError, "is int64. Give all in one dtype"),
        ({"buckets": Buckets([(9, 9)])}, ValueError, "(author.nodes, paper.nodes, author__writes__paper.edges, paper"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input(changes, kind, words):
    with raises(kind, "HeteroNeighborLoader", words):
        make(**changes)
