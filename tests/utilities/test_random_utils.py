"""dropout_edge and negative_sampling of utils: what they may give, and how often."""

import itertools
from collections import Counter

import mindspore as ms
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import INDEX_DTYPES, array, ints, utils_reference
from support.utils_calls import arrays, assert_same, run, tensors

from ms_ops_gnn import utils


def pairs(edges):
    return [pair for pair in zip(*edges.tolist()) if pair != (-1, -1)]


@pytest.mark.parametrize("p", [0.0, 0.1, 0.5, 1.0])
def test_each_edge_is_dropped_by_itself_with_the_chance(p):
    edges = np.random.default_rng(0).integers(0, 99, (2, 20_000), np.int32)
    kept, mask = run("dropout_edge", edges, p, seed=3)
    assert_same(kept, edges[:, mask])
    assert abs(mask.mean() - (1 - p)) <= 4 * np.sqrt(p * (1 - p) / len(mask))
    assert abs((mask[::2] & mask[1::2]).mean() - (1 - p) ** 2) < 0.02
    assert run("dropout_edge", edges, p, training=False)[1].all()


def test_an_undirected_edge_is_dropped_as_one_and_padding_stays():
    edges = utils_reference.to_undirected(np.random.default_rng(0).integers(0, 9, (2, 30)))
    kept, origin = run("dropout_edge", edges, force_undirected=True, seed=0)
    half = edges[:, origin[: len(origin) // 2]]
    assert 0 < half.shape[1] < (edges[0] <= edges[1]).sum() and (half[0] <= half[1]).all()
    assert_same(kept, np.c_[half, half[::-1]])
    padded = np.c_[edges, [[-1] * 9, [0] * 9]]
    kept, mask = run("dropout_edge", padded, seed=0, ignore_negative=True)
    assert_same(kept, np.where(mask, padded, -1))
    assert mask.any() and not mask[-9:].any()


@settings(max_examples=40)
@given(
    seed=st.integers(0, 2**32),
    nodes=st.integers(0, 7),
    wanted=st.sampled_from([None, 0, 3, 0.5, 2.0, 99]),
    kind=st.sampled_from(["directed", "undirected", "bipartite"]),
    is_padded=st.booleans(),
    dtype=st.sampled_from(INDEX_DTYPES),
)
def test_negatives_are_distinct_and_no_edges(seed, nodes, wanted, kind, is_padded, dtype):
    count = seed % 9 * (nodes > 0)
    edges = np.random.default_rng(seed).integers(0, max(nodes, 1), (2, count), dtype)
    size, step = (nodes, nodes + 1) if kind == "bipartite" else nodes, 1 + (kind == "undirected")
    free = itertools.product(*map(range, size)) if kind == "bipartite" else itertools.permutations(range(nodes), 2)
    free = set(free) - set(pairs(edges)) - set(pairs(edges[::-1]) if kind == "undirected" else ())

    def asked(length):
        return (
            (length if wanted is None else wanted if isinstance(wanted, int) else int(wanted * length)) // step * step
        )

    given = np.c_[np.full((2, 2 * is_padded), -1, dtype), edges]
    out = run("negative_sampling", given, size, wanted, "sparse", kind == "undirected", seed, is_padded)
    found = pairs(out)
    assert len(found) == len(set(found)) == min(asked(count), len(free)) and set(found) <= free
    assert (out.dtype, out.shape[1]) == (dtype, asked(count + 2) if is_padded else len(found))
    assert kind != "undirected" or set(found) == set(pairs(out[::-1]))


@pytest.mark.parametrize("nodes", [4, 5])
def test_undirected_negatives_are_even(nodes):
    edges, rounds = ms.Tensor([[0, 3], [1, 2]]), 60
    draws = (utils.negative_sampling(edges, nodes, 4, force_undirected=True, seed=seed) for seed in range(rounds))
    counts = np.array(list(Counter(pair for draw in draws for pair in pairs(draw) if pair[0] < pair[1]).values()))
    assert len(counts) == nodes * (nodes - 1) // 2 - 2
    assert np.abs(counts - counts.mean()).max() < 4 * np.sqrt(counts.mean())


class Draws(ms.nn.Cell):
    def construct(self, edges, weight, seed):
        kept = utils.dropout_edge(edges, 0.3, seed=seed)[0]
        return kept, utils.negative_sampling(kept, seed=seed), *utils.gcn_norm(edges, weight), utils.to_dense_adj(kept)


def test_one_graph_serves_every_size(graph_mode):
    net = Draws()
    net.set_inputs(
        ms.Tensor(shape=[2, None], dtype=ms.int64), ms.Tensor(shape=[None], dtype=ms.float32), ms.Tensor([0])
    )
    for count in (12, 0, 5):
        rng = np.random.default_rng(count)
        given = tensors((rng.integers(0, 9, (2, count)), array(rng.random(count)), ints([count])))
        assert_same(arrays(net(*given)), arrays(net.construct(*given)))
    assert len(net.compile_cache) == 1


def test_a_compiled_call_draws_afresh():
    edges, draw = ms.Tensor(np.arange(200).reshape(2, 100)), ms.jit(utils.dropout_edge)
    assert draw(edges)[1].tolist() != draw(edges)[1].tolist()
