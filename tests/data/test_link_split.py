from collections import Counter
from itertools import combinations

import mindspore as ms
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import chisquare
from subgraph_reference import joined, multigraphs, pairs
from support import bits, raises

from ms_ops_gnn.data import random_link_split

RING = np.stack([np.arange(100), np.roll(np.arange(100), 1)])


def labelled(part, label):
    return part["edge_label_index"][:, part["edge_label"] == label]


@given(multigraphs(), st.booleans(), st.sampled_from([0, 1, 0.25]), st.sampled_from([0.0, 0.4]), st.integers(0, 2**70))
def test_no_part_sees_or_shares_what_another_is_asked(graph, is_undirected, num_val, num_test, seed):
    edge_index, nodes, _ = graph
    edges = pairs(edge_index)
    links = {tuple(sorted(pair)) for pair in edges} if is_undirected else set(edges)
    assume(len(links) > 2 and (is_undirected or joined(edge_index) != links))
    parts = random_link_split(edge_index, nodes, num_val, num_test, is_undirected, seed)
    positives, negatives = ([labelled(part, label) for part in parts] for label in (1, 0))
    assert sorted(pairs(np.sort(np.hstack(positives), 0) if is_undirected else np.hstack(positives))) == sorted(links)
    assert all(joined(a).isdisjoint(joined(b)) for a, b in combinations(positives, 2))
    has_singles = sum(a == b or (b, a) not in pairs(positives[0]) for a, b in pairs(positives[0])) > 0
    for asked, got in zip((num_val, num_test), positives[1:]):
        short = (asked if asked == 1 else int(asked * len(links))) - got.shape[1]
        assert short == 0 or (short == 1 and not has_singles)

    edges += sorted(joined(edge_index) - set(edges)) * is_undirected
    for part, seen in zip(parts, (positives[0], positives[0], np.hstack(positives[:2]))):
        assert list(part) == ["edge_index", "edge_label_index", "edge_label"] and part["edge_label"].dtype == "f4"
        assert sorted(pairs(part["edge_index"])) == sorted(pair for pair in edges if pair in joined(seen))

    drawn, free = np.hstack(negatives), set(combinations(range(nodes), 2)) - joined(edge_index)
    assert len(joined(drawn)) == 2 * drawn.shape[1] and set(pairs(np.sort(drawn, 0))) <= free
    if len(free) >= len(links):
        assert [part.shape for part in negatives] == [part.shape for part in positives]
    else:
        assert drawn.shape[1] >= len(free) - 2


def test_every_link_and_every_negative_is_as_likely():
    path = np.array([[0, 1, 2, 3], [1, 2, 3, 4]])
    tests = [pairs(random_link_split(path, 5, 0, 1, seed=seed)[2]["edge_label_index"]) for seed in range(300)]
    for counts, kinds in zip(map(Counter, zip(*tests)), (4, 12)):
        assert len(counts) == kinds and chisquare(list(counts.values()))[1] > 1e-3


def test_the_direction_of_an_undirected_link_does_not_give_its_label_away():
    train = random_link_split(RING, 100, 0, 0, is_undirected=True, seed=0)[0]
    assert all(0.35 < np.less(*labelled(train, label)).mean() < 0.65 for label in (0, 1))


def test_the_defaults_the_options_and_the_seeds():
    def lengths(**options):
        return [len(part["edge_label"]) for part in random_link_split(ms.Tensor(RING), 100, **options)]

    def split(global_seed, **options):
        ms.set_seed(global_seed)
        return [bits(random_link_split(RING, 100, **options)[2]["edge_label_index"]) for _ in range(2)]

    assert lengths() == [140, 20, 40] and lengths(add_negative_train_samples=False, neg_sampling_ratio=2) == [
        70,
        30,
        60,
    ]
    assert (
        split(1) == split(1) and len({*split(1), *split(2)}) == 4 and len({*split(1, seed=0), *split(2, seed=0)}) == 1
    )


def test_the_cost_does_not_follow_the_number_of_nodes():
    drawn = np.hstack([labelled(part, 0) for part in random_link_split(RING, 2**31, is_undirected=True, seed=0)])
    assert (
        drawn.shape == (2, 100) and (0 <= drawn).all() and (drawn[0] != drawn[1]).all() and 2**30 < drawn.max() < 2**31
    )
    narrow = random_link_split(RING.astype("i4"), 2**31, is_undirected=True, seed=0)
    assert pairs(np.hstack([labelled(part, 0) for part in narrow])) == pairs(drawn)


@pytest.mark.parametrize(
    ("changes", "kind", "words"),
    [
        ({"edge_index": np.hstack([RING, RING[::-1], [[3], [3]]])}, ValueError, "Write is_undirected=True"),
        ({"edge_index": [[], []]}, ValueError, "leave none of 0 links to train"),
        ({"num_nodes": 99}, ValueError, "edge_index[0, 99] = 99 is out of range for 99 nodes"),
        ({"num_val": 0.8}, ValueError, "num_val = 0.8 and num_test = 0.2 leave none of 100 links"),
        ({"num_test": 20.0}, ValueError, "num_test must be a fraction from 0 to below 1, or an int, not 20.0"),
        ({"num_val": -1}, ValueError, "num_val must be at least 0"),
        ({"is_undirected": 1}, TypeError, "is_undirected must be a bool"),
        ({"neg_sampling_ratio": np.nan}, ValueError, "neg_sampling_ratio must be finite"),
        ({"seed": 0.5}, TypeError, "seed must be an int"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input(changes, kind, words):
    with raises(kind, "random_link_split", words):
        random_link_split(**{"edge_index": RING, "num_nodes": 100} | changes)
