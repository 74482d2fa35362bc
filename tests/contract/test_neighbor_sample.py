"""A sample of several hops is a fair subgraph, numbered as it was met."""

import itertools

import mindspore as ms
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import (
    INDEX_DTYPES,
    array,
    assert_close,
    at_any_thread_count,
    bits,
    ints,
    run,
    to_arrays,
    to_tensors,
)
from support.calls import Call, mistakes
from support.chances import is_fair, subset_chances
from support.inputs import Inputs

import ms_ops_gnn

NAME = "neighbor_sample"
eager = pytest.mark.eager
GRAPH = {"indptr": ints([0, 2, 4, 4, 7, 8]), "indices": ints([3, 1, 0, 3, 4, 1, 2, 0])}
CALL = Call(NAME, {**GRAPH, "seeds": ints([1]), "num_neighbors": [-1, -1], "seed": 0})


@eager
def test_every_neighbour_of_two_hops():
    row, col, node_id, edge_id, nodes_per_hop, edges_per_hop = (part.tolist() for part in CALL.run())
    assert (row, col, edge_id) == ([0, 0, 1, 1, 2, 2, 2], [1, 2, 2, 0, 3, 0, 4], [2, 3, 0, 1, 4, 5, 6])
    assert (node_id, nodes_per_hop, edges_per_hop) == ([1, 0, 3, 4, 2], [1, 2, 2], [2, 5])


@eager
@given(
    degrees=st.lists(st.sampled_from([0, 1, 2, 5, 40]), min_size=1, max_size=30),
    fanouts=st.lists(st.sampled_from([-1, 0, 1, 2, 4, 33]), max_size=4),
    replace=st.booleans(),
    is_weighted=st.booleans(),
    dtypes=st.tuples(*[st.sampled_from(INDEX_DTYPES)] * 3),
    seed=st.integers(-(2**63), 2**64 - 1),
)
def test_any_sample(degrees, fanouts, replace, is_weighted, dtypes, seed):
    graph, rng = Inputs(degrees=degrees, cols=len(degrees)), np.random.default_rng(seed % 99)
    seeds, weight = rng.permutation(graph.rows)[: rng.integers(5)], array(rng.integers(0, 3, graph.edges))
    indptr, indices, seeds = (part.astype(dtype) for part, dtype in zip((graph.indptr, graph.col, seeds), dtypes))
    options = {"replace": replace, "weight": weight if is_weighted else None, "seed": seed}
    call = Call(NAME, {"indptr": indptr, "indices": indices, "seeds": seeds, "num_neighbors": fanouts, **options})
    row, col, node_id, edge_id, nodes_per_hop, edges_per_hop = sample = call.run()
    assert_close(sample, call.expected())
    assert (node_id[row] == graph.sorted_row[edge_id]).all() and (node_id[col] == indices[edge_id]).all()
    assert node_id.tolist() == list(dict.fromkeys([*seeds, *indices[edge_id]]))
    assert nodes_per_hop.sum() == len(node_id) and edges_per_hop.sum() == len(edge_id)
    call.replace(size=(len(node_id) + seed % 2, len(edge_id) + seed % 3)).check()


@eager
def test_each_hop_is_a_part_of_one_call_of_sample_neighbors_csr():
    graph = Inputs(degrees=[9] * 300, cols=300)
    _, _, node_id, edge_id, nodes_per_hop, _ = run(NAME, graph.indptr, graph.col, ints([5, 3]), [4, 4, 4], seed=2)
    expanded = node_id[: nodes_per_hop[:-1].sum()]
    assert_close(run("sample_neighbors_csr", graph.indptr, graph.col, expanded, 4, seed=2)[2], edge_id)


@eager
@pytest.mark.large
def test_a_sample_that_threads_share():
    graph = Inputs(degrees=np.random.default_rng(0).integers(0, 12, 20_000), cols=20_000)
    call = CALL.replace(indptr=graph.indptr, indices=graph.col, seeds=np.arange(3000), num_neighbors=[4, 3])
    assert_close(at_any_thread_count(call.run), call.expected())


def two_hops_of_trees(trees, weights):
    """Each root has 4 children with 4 leaves each. Which 2 children it drew, and which 2 leaves the first one did."""
    indptr = np.minimum(4 * np.arange(21 * trees + 1), 20 * trees)
    weight = weights and array(weights * 5 * trees)
    edge_id = run(NAME, indptr, trees + np.arange(20 * trees), np.arange(trees), [2, 2], weight=weight, seed=1)[3] % 4
    children, leaves = edge_id[: 2 * trees].reshape(trees, 2), edge_id[2 * trees :].reshape(trees, 2, 2)
    return [(frozenset(some), frozenset(theirs[0])) for some, theirs in zip(children.tolist(), leaves.tolist())]


def independent(chances):
    return {(a, b): chances[a] * chances[b] for a, b in itertools.product(chances, repeat=2)}


@eager
@pytest.mark.parametrize("weights", [None, [1, 2, 0, 3.5]], ids=["even", "weighted"])
def test_every_pair_of_subsets_has_its_chance(weights):
    assert is_fair(two_hops_of_trees(1000, weights), independent(subset_chances(weights or [1] * 4, 2)))


@eager
def test_a_biased_sampler_is_not_taken_for_fair():
    """One favours an edge. The other is fair at each hop, but its second reuses the first one's random numbers."""
    chances = independent(subset_chances([1] * 4, 2))
    assert not is_fair(two_hops_of_trees(1000, [1, 1, 1, 1.6]), chances)
    drawn = run("sample_neighbors_csr", ints([0, 4]), np.arange(4), np.zeros(1000, np.int64), 2, seed=1)[2]
    subsets = list(map(frozenset, drawn.reshape(-1, 2).tolist()))
    assert is_fair(subsets, subset_chances([1] * 4, 2)) and not is_fair(list(zip(subsets, subsets)), chances)


@eager
def test_only_what_is_drawn_from_is_read():
    indptr, weight = ints([-5, 1, 3, 2, 99]), array([np.nan, 1, 2, -1])
    sample = run(NAME, indptr, ints([-1, 0, 3, 77]), ints([1]), [5], weight=weight, seed=0)
    assert_close(sample[2:4], (ints([1, 0, 3]), ints([1, 2])))


@eager
def test_other_forms_of_the_arguments():
    expected = CALL.replace(num_neighbors=[1, 2], size=(6, 4)).expected()
    for fanouts in (np.array([1, 2]), (np.int32(1), 2)):
        assert_close(to_arrays(sized(*to_tensors((*GRAPH.values(), ints([1]))), fanouts)), expected)
    CALL.replace(size=9).check()
    assert len({bits(CALL.replace(num_neighbors=[1, 1], seed=None).run()) for _ in range(20)}) > 1


def sized(indptr, indices, seeds, fanouts):
    return ms_ops_gnn.neighbor_sample(indptr, indices, seeds, fanouts, seed=ms.Tensor(0), size=[ms.Tensor(6), 4])


@eager
@mistakes(
    ({"seeds": ints([0, 5])}, ValueError, "seeds[1] = 5 is out of range for size 5"),
    ({"seeds": ints([-1])}, ValueError, "seeds[0] = -1 is negative"),
    ({"seeds": ints([3, 1, 4, 1, 3, 0])}, ValueError, "seeds[3] = 1 repeats an earlier entry: seeds must be dis"),
    ({"seeds": ints([[0]])}, ValueError, "seeds must be 1-D"),
    ({"seeds": array([0])}, TypeError, "seeds must be a Tensor of int32"),
    ({"indptr": ints([0])}, ValueError, "seeds[0] = 1 is out of range for size 0"),
    ({"indptr": ints([0, 2, 4, 4, 9, 8])}, ValueError, "indptr[4] = 9 is past the 8 entries of indices"),
    ({"indptr": ints([3, 2, 4, 4, 7, 8])}, ValueError, "indptr[1] = 2 is below the 3 before it"),
    ({"indices": ints([3, 1, 0, 3, 4, 5, 2, 0])}, ValueError, "indices[5] = 5 is out of range for size 5"),
    ({"indices": ints([3, 1, 0, -3, 4, 1, 2, 0])}, ValueError, "indices[3] = -3 is negative"),
    ({"num_neighbors": [2, -2]}, ValueError, "num_neighbors[1] = -2 is negative"),
    ({"num_neighbors": [2, 1.5]}, TypeError, "num_neighbors[1] must be an int"),
    ({"num_neighbors": [2**63]}, ValueError, f"num_neighbors[0] = {2**63} is not a 64-bit integer"),
    ({"num_neighbors": 2}, TypeError, "num_neighbors must be a list with an int for each hop, got 2"),
    ({"replace": "yes"}, TypeError, "replace must be a bool"),
    ({"weight": array([1] * 7)}, ValueError, "weight must have shape [8]"),
    ({"weight": array([1] * 6 + [-2.5, 1])}, ValueError, "weight[6] = -2.5 is not"),
    ({"size": (9,)}, TypeError, "size must be an int or a pair, (nodes, edges), got (9,)"),
    ({"size": -1}, ValueError, "size = -1"),
    ({"size": (9, -1)}, ValueError, "size[1] = -1"),
    ({"size": (4, 7)}, ValueError, "there are 5 results, more than size = 4"),
    ({"size": (5, 1)}, ValueError, "there are 7 results, more than size = 1"),
    ({"num_neighbors": [2**50, 1], "replace": True}, ValueError, f"an output of size [{2**50}]"),
    ({"num_neighbors": [-1, 2**63 - 1], "replace": True}, ValueError, "an output of size"),
    ({"num_neighbors": [2**31], "replace": True, "indptr": np.int32([0, 0, 1])}, ValueError, "must be int64"),
)
def test_bad_input(changes, kind, words):
    CALL.refuses(kind, words, **changes)
    CALL.check()


def aggregated(x, indptr, indices, seeds, seed):
    row, col, node_id = indptr.neighbor_sample(indices, seeds, [2, 1], seed=seed, size=(6, 9))[:3]
    alone = ms.ops.neighbor_sample(indptr, indices, seeds, [])[2]
    rows = ms_ops_gnn.gather_rows(x, node_id, 0, True)
    return ms_ops_gnn.spmm_coo(rows, row, col, None, 6, "sum", "mul", True).sum() + x.gather_rows(alone).sum()


@pytest.mark.any_route
def test_one_compiled_training_step_serves_every_sample():
    step, x = ms.jit(ms.grad(aggregated)), ms.Tensor(np.ones((5, 1), np.float32))
    for seed, seeds in enumerate(ints([[1, 3], [2, 0], [4, 2]])):
        edge_id = CALL.replace(seeds=seeds, num_neighbors=[2, 1], seed=seed).expected()[3]
        gradient = to_arrays(step(x, *to_tensors((*GRAPH.values(), seeds, ints(seed)))))
        assert gradient.ravel().tolist() == np.bincount([*GRAPH["indices"][edge_id], *seeds], minlength=5).tolist()
