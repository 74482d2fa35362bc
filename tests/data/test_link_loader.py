from collections import Counter
from fractions import Fraction
from itertools import product
from math import ceil

import numpy as np
import pytest
import subgraph_reference as reference
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare
from subgraph_reference import joined, named, pairs, real
from support import raises

from ms_ops_gnn.data import LinkNeighborLoader

EDGES = np.array([[0, 1, 1, 2, 3], [1, 0, 2, 3, 0]])


def make(**changes):
    arguments = {"edge_index": EDGES, "num_nodes": 4, "num_neighbors": [2, 2], "batch_size": 3, "seed": 0}
    return LinkNeighborLoader(**arguments | changes)


def links_of(batch):
    return batch["node_id"][real(batch, "", "edge_label_index", "label")]


@settings(max_examples=120)
@given(
    *(reference.multigraphs(), reference.FANOUTS, reference.OPTIONS, reference.TIME_DTYPES, reference.DRAWS),
    *(st.integers(0, 2), st.sampled_from(["0", "0.3", "2"]), st.booleans(), st.sampled_from([True, True, False])),
)
def test_a_batch_is_drawn_as_if_its_links_and_the_future_were_not_there(
    graph, fanouts, options, dtype, draw, buckets, ratio, has_links, hides
):
    edge_index, nodes, rng = graph
    count = edge_index.shape[1]
    more, is_heavy = reference.draw_options(draw, rng, count, dtype)
    links, labels = edge_index, np.ones(count, "f4")
    edge_time = link_time = reference.times_for(rng, count, dtype or "i8")
    if has_links:
        links, labels = np.hstack([edge_index[::-1, :3], rng.integers(nodes, size=(2, 8))]), rng.integers(1, 5, 11)
        link_time = reference.times_for(rng, 11, dtype or "i8")
        more |= {"edge_label_index": links, "edge_label": labels, "edge_label_time": link_time if dtype else None}
    known = {*joined(edge_index), *joined(links), *((node, node) for node in range(nodes))}
    assume(len(known) < nodes**2)
    more |= {"edge_time": edge_time if dtype else None, "neg_ratio": float(ratio)} | (
        {} if hides else {"hide_links": False}
    )
    more["buckets"] = reference.any_buckets(buckets, 2, len(fanouts) * options["layered"])
    loader, taken = LinkNeighborLoader(edge_index, nodes, fanouts, node={"x": np.arange(nodes)}, **options, **more), []
    for batch in named(loader):
        own, items, label = links_of(batch), *(real(batch, "", name, "label") for name in ("input_id", "edge_label"))
        items = items[items >= 0]
        assert pairs(own[:, : len(items)]) == pairs(links[:, items]) and known.isdisjoint(pairs(own[:, len(items) :]))
        assert (
            label.tolist() == [*labels[items], *[0] * ceil(len(items) * Fraction(ratio))]
            and label.dtype == labels.dtype
        )
        ends = real(batch, "", "edge_label_index", "label")
        assert set(ends.flat) == set(np.flatnonzero(batch["seed_mask"]))
        assert (real(batch, "", "x", "node") == real(batch, "", "node_id", "node")).all()
        if dtype:
            assert (batch["batch"][ends] == np.arange(len(label))).all()
            assert (real(batch, "", "edge_label_time", "label") == link_time[np.resize(items, len(label))]).all()
        is_shown = is_heavy & [not hides or pair not in joined(own) for pair in pairs(edge_index)]

        def may_draw(_, link, batch=batch, is_shown=is_shown):
            return is_shown & (edge_time < batch["edge_label_time"][link] if dtype else True)

        latest = {"": edge_time} if "temporal_strategy" in more else None
        reference.check_subgraph(
            batch, {"": edge_index}, {"": fanouts}, may_draw, replace=draw == "replace", latest=latest
        )
        taken += items.tolist()
    assert sorted(taken) == list(range(len(labels)))


def test_every_negative_is_as_likely_and_each_epoch_has_new_ones():
    loader = make(num_neighbors=[], neg_ratio=400, batch_size=5)
    first, second = (pairs(links_of(named(loader)[0]))[5:] for _ in range(2))
    counts = Counter(first)
    assert set(counts) == {(a, b) for a, b in product(range(4), repeat=2) if a != b} - joined(EDGES)
    assert chisquare(list(counts.values()))[1] > 1e-3 and first != second


def test_by_default_sorted_links_do_not_stand_out_by_having_no_neighbours():
    half = np.random.default_rng(0).integers(200, size=(2, 800))
    loader = make(
        edge_index=np.unique(np.hstack([half, half[::-1]]), axis=1), num_nodes=200, batch_size=64, neg_ratio=1
    )
    is_alone = [~np.isin(b["edge_label_index"][0, b["input_id"] >= 0], b["edge_index"][1]) for b in named(loader)]
    assert np.concatenate(is_alone).mean() < 0.05


def test_by_default_links_keep_their_order_unless_it_would_give_labels_away():
    def is_in_order(**changes):
        return named(make(batch_size=5, **changes))[0]["input_id"][:5].tolist() == [0, 1, 2, 3, 4]

    assert is_in_order() and is_in_order(neg_ratio=1, shuffle=False) and is_in_order(neg_ratio=1, hide_links=False)
    assert is_in_order(neg_ratio=1, edge_time=[1, 2, 2, 3, 4]) and not is_in_order(
        neg_ratio=1, edge_time=[1, 3, 2, 3, 4]
    )


def test_the_one_pair_that_is_no_edge_is_found():
    edge_index = np.array([pair for pair in product(range(200), repeat=2) if {*pair} != {77, 5}]).T
    batch = named(make(edge_index=edge_index, num_nodes=200, edge_label_index=[[0], [1]], neg_ratio=50))[0]
    assert set(pairs(links_of(batch))[1:]) == {(77, 5), (5, 77)}


def test_a_tenth_of_thirty_links_is_three_negatives():
    assert len(named(make(edge_label_index=np.tile(EDGES, 6), batch_size=30, neg_ratio=0.1))[0]["edge_label"]) == 33


def test_labels_may_have_rows_or_negatives_of_their_own():
    rows = np.arange(10).reshape(5, 2)
    assert named(make(edge_label=rows, neg_ratio=0.1, shuffle=False))[1]["edge_label"].tolist() == [
        [6, 7],
        [8, 9],
        [0, 0],
    ]
    batch = named(make(edge_label_index=[[0, 0], [1, 2]], edge_label=[True, False], neg_ratio=1, shuffle=False))[0]
    assert batch["edge_label"].tolist() == [True, False, False, False]


@pytest.mark.parametrize(
    ("changes", "kind", "words"),
    [
        ({"edge_label_index": [[0], [4]]}, ValueError, "edge_label_index[1, 0] = 4 is out of range for 4 nodes"),
        ({"edge_label_index": (("a", "to", "a"), EDGES)}, TypeError, "edge_label_index takes no edge type"),
        ({"edge_label_index": [[], []]}, ValueError, "0 links make no batch"),
        ({"edge_label": [1, 0]}, ValueError, "edge_label has shape (2,), but there are 5 links"),
        ({"edge_label": [1, 2, 0, 1, 1], "neg_ratio": 1}, ValueError, "edge_label[2] = 0 is a class of real links"),
        ({"edge_label": [1, 1, 1, 0, 1], "neg_ratio": 1}, ValueError, "Write edge_label + 1"),
        ({"neg_ratio": -1}, ValueError, "neg_ratio must be finite and not negative, not -1"),
        ({"neg_ratio": "1"}, TypeError, "neg_ratio must be a number"),
        ({"neg_ratio": 1e12}, ValueError, "gives a batch more than"),
        ({"edge_index": EDGES[:, :2], "num_nodes": 2, "neg_ratio": 1}, ValueError, "every pair of the 2 nodes"),
        ({"num_nodes": 2**40}, ValueError, "num_nodes must be at most 2147483648"),
        ({"edge_label_time": [1] * 5}, ValueError, "edge_label_time needs edge_time"),
        ({"edge_time": [1] * 5, "edge_label_index": EDGES}, ValueError, "edge_time needs edge_label_time"),
        ({"edge_time": [1] * 5, "edge_label_time": [1]}, ValueError, "edge_label_time must have shape (5,), one for"),
        ({"edge": {"edge_label": [1] * 5}}, ValueError, "edge['edge_label'] needs a name"),
        ({"hide_links": None}, TypeError, "hide_links must be a bool"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input(changes, kind, words):
    with raises(kind, "LinkNeighborLoader", words):
        make(**changes)
