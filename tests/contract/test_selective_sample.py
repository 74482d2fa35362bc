"""A sample by type and time is fair among the edges that it may draw, and never holds another."""

import itertools

import mindspore as ms
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ops.selective_sample import TIME_DTYPES
from support import INDEX_DTYPES, array, assert_close, at_any_thread_count, ints, run, to_arrays, to_tensors
from support.calls import Call, mistakes
from support.chances import is_fair, subset_chances
from support.inputs import Inputs

import ms_ops_gnn
from ms_ops_gnn._functions.sampling import sample_arrays

NAME = "neighbor_sample"
eager = pytest.mark.eager
GRAPH = {"indptr": ints([0, 4, 6, 6, 8]), "indices": ints([1, 2, 2, 3, 0, 3, 1, 2])}
TYPES, TIMES = ints([0, 0, 1, 1, 0, 1, 1, 1]), ints([1, 5, 2, 9, 7, 3, 4, 6])
ASKED = {"seeds": ints([0, 0]), "num_neighbors": [-1, -1], "seed": 0, "disjoint": True, "seed_time": ints([3, 5])}
CALL = Call(NAME, {**GRAPH, **ASKED, "edge_type": TYPES, "edge_time": TIMES})


@eager
def test_each_hop_keeps_the_time_of_the_seed():
    row, col, node_id, edge_id, nodes_per_hop, edges_per_hop = (part.tolist() for part in CALL.run())
    assert node_id == [[0, 0], [1, 0], [0, 1], [0, 2], [1, 1], [1, 2], [0, 3], [1, 3]]
    assert (row, col, edge_id) == ([0, 0, 1, 1, 1, 2, 4], [2, 3, 4, 5, 5, 6, 7], [0, 2, 0, 1, 2, 5, 5])
    assert (nodes_per_hop, edges_per_hop) == ([2, 4, 2], [5, 2])
    latest = CALL.replace(num_neighbors=[[1, 0]], temporal_strategy="last")
    assert latest.run()[3].tolist() == [0, 1]
    assert latest.replace(exclude=ints([1])).run()[3].tolist() == [0, 0]


def sorted_graph(degrees, rng, is_typed=True, timed="edge_time", dtype="int64"):
    graph = Inputs(degrees=degrees, cols=len(degrees))
    types = rng.choice(3, graph.edges, p=[0.1, 0.7, 0.2]) * is_typed
    times = rng.integers(-20, 20, graph.rows if timed == "node_time" else graph.edges).astype(dtype)
    order = np.lexsort((times[graph.col] if timed == "node_time" else times, types, graph.sorted_row))
    given = {"indptr": graph.indptr, "indices": graph.col[order], "edge_type": types[order] if is_typed else None}
    return {**given, timed: times if timed == "node_time" else times[order]} if timed else given


FANOUTS = st.sampled_from([-1, 0, 1, 2, 4, 33])


@eager
@given(
    degrees=st.lists(st.sampled_from([0, 1, 2, 5, 33, 120]), min_size=1, max_size=12),
    fanouts=st.lists(FANOUTS | st.lists(FANOUTS, min_size=3, max_size=3), max_size=3),
    kind=st.sampled_from([None, "disjoint", "edge_time", "node_time"]),
    how=st.sampled_from(["evenly", "replace", "weight", "weight replace", "last"]),
    flags=st.tuples(st.booleans(), st.booleans()),
    dtypes=st.tuples(st.sampled_from(INDEX_DTYPES), st.sampled_from(TIME_DTYPES)),
    seed=st.integers(0, 2**63 - 1),
)
def test_any_selection(degrees, fanouts, kind, how, flags, dtypes, seed):
    rng, (is_typed, excludes), timed = np.random.default_rng(seed), flags, kind if kind != "disjoint" else None
    options = sorted_graph(degrees, rng, is_typed, timed, dtypes[1])
    nodes, edges = len(degrees), sum(degrees)
    seeds = rng.choice(nodes, min(nodes, rng.integers(4)), replace=bool(kind))
    options.update(indices=options["indices"].astype(dtypes[0]), seeds=seeds, seed=seed, disjoint=bool(kind))
    options.update(num_neighbors=[hop if is_typed else int(np.max(hop)) for hop in fanouts], replace="replace" in how)
    if "weight" in how:
        options["weight"] = array(rng.integers(0, 3, edges))
    if excludes:
        options["exclude"] = np.flatnonzero(rng.random(edges) < rng.choice([0.05, 0.6])).astype(dtypes[0])
    if timed == "edge_time" or (timed and seed % 2):
        options["seed_time"] = rng.integers(-22, 22, len(seeds)).astype(dtypes[1])
    if timed and how == "last":
        options["temporal_strategy"] = "last"
    call = Call(NAME, options)
    sample = call.run()
    assert_close(sample, call.expected())
    assert_close(tuple(sample_arrays(NAME, **options)), sample)
    call.replace(size=(len(sample[2]) + seed % 2, len(sample[3]) + seed % 3)).check()


@eager
@pytest.mark.large
@pytest.mark.parametrize("timed", [None, "node_time"])
def test_a_selection_that_threads_share(timed):
    rng = np.random.default_rng(0)
    graph = sorted_graph(rng.integers(0, 12, 5000), rng, timed=timed)
    call = Call(NAME, {**graph, "seeds": np.arange(1500), "num_neighbors": [2, [1, 2, 0]], "seed": 3})
    call = call.replace(disjoint=bool(timed), exclude=np.arange(0, 20_000, 7))
    assert_close(at_any_thread_count(call.run), call.expected())


def together(*tables):
    outcomes = itertools.product(*(table.items() for table in tables))
    return {tuple(key for key, _ in each): np.prod([chance for _, chance in each]) for each in outcomes}


def subsets(places):
    return [tuple(map(frozenset, each)) for each in places.tolist()]


@eager
@pytest.mark.parametrize("weights", [None, [1, 2, 0.5, 3]], ids=["even", "weighted"])
def test_each_type_is_fair_among_its_early_edges_and_independent_of_the_other(weights):
    """One row, drawn by 1,200 seeds. Of a type's 40 edges, 5 are early enough, and the third of those is excluded."""
    weight = weights and array(2 * [*weights[:2], 9, *weights[2:], *[9] * 35])
    selection = {"edge_type": np.arange(80) // 40, "edge_time": np.arange(80) % 40, "exclude": ints([2, 42])}
    row, seeds = (ints([0, 80]), np.zeros(80, np.int64)), np.zeros(1200, np.int64)
    sample = run(NAME, *row, seeds, [2], weight=weight, seed=1, disjoint=True, seed_time=seeds + 4, **selection)
    places = sample[3].reshape(-1, 2, 2) - [[0], [40]]
    assert np.unique(places).tolist() == [0, 1, 3, 4]
    chances = subset_chances(weights or [1] * 4, 2)
    drawn = subsets(places - (places > 2))
    assert is_fair(drawn, together(chances, chances))
    assert not is_fair([(first, first) for first, _ in drawn], together(chances, chances))
    assert not is_fair(drawn, together(chances, subset_chances([1.8, 1, 1, 1], 2)))


@eager
def test_subgraphs_and_hops_draw_independently():
    """Every edge of node 0 leads to node 1. An outcome is what two seeds drew from each."""
    seeds = np.zeros(2000, np.int64)
    edge_id = run(NAME, ints([0, 2, 5]), ints([1] * 5), seeds, [1, 1], seed=2, disjoint=True)[3]
    outcomes = np.c_[edge_id[:2000].reshape(-1, 2), edge_id[2000:].reshape(-1, 2)].tolist()
    first, second = dict.fromkeys([0, 1], 1 / 2), dict.fromkeys([2, 3, 4], 1 / 3)
    assert is_fair(list(map(tuple, outcomes)), together(first, first, second, second))


@eager
def test_draws_with_replacement_are_fair_among_the_early_edges():
    times = {"node_time": ints([4, 1, 2, 3, 4, 5]), "exclude": ints([0]), "disjoint": True}
    graph = ints([0, 5, 5, 5, 5, 5, 5]), ints([1, 2, 3, 4, 5])
    edge_id = run(NAME, *graph, ints([0]), [1200], True, seed=3, **times)[3]
    each = dict.fromkeys([1, 2, 3], 1 / 3)
    assert is_fair(list(map(tuple, edge_id.reshape(-1, 2).tolist())), together(each, each))


@eager
@pytest.mark.parametrize("dtype", TIME_DTYPES)
def test_times_are_compared_exactly(dtype):
    if "int" in dtype:
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        times = np.array([low, low + 1, -1, 0, high - 1, high], dtype)
    else:
        above, tiny = 1 + float(np.finfo(dtype).eps), np.finfo(dtype).smallest_subnormal
        times = np.array([-np.inf, -1, -tiny, 0.0, -0.0, tiny, 1, above, np.inf], dtype)
    zeros, timed = np.zeros(len(times), np.int64), {"edge_time": times, "seed_time": times}
    row = run(NAME, ints([0, len(times)]), zeros, zeros, [-1], seed=0, disjoint=True, **timed)[0]
    assert np.bincount(row).tolist() == ([1, 2, 3, 4, 5, 6] if "int" in dtype else [1, 2, 3, 5, 5, 6, 7, 8, 9])


@eager
@pytest.mark.parametrize("name", ["edge_time", "node_time", "edge_type"])
def test_one_misplaced_edge_of_a_long_row_is_refused(name):
    """It should be left out, and lies among those that are all taken: where the search reads, or where it does not."""
    length = 200
    graph = {"indptr": ints([0] + [length] * length), "indices": np.arange(length), "seeds": ints([0]), "seed": 0}
    if name == "edge_type":
        call = Call(NAME, {**graph, "num_neighbors": [[-1, 0]]})
    else:
        call = Call(NAME, {**graph, "num_neighbors": [-1], "disjoint": True, "seed_time": ints([0])})
    keys = (np.arange(length) >= 150).astype(np.int64)
    assert call.replace(**{name: keys}).run()[3].tolist() == list(range(150))
    for place in (0, 1, 33, 77, 99, 100, 115, 148):
        call.refuses(ValueError, name, f"[{place}]", "Sort each row", **{name: keys + (np.arange(length) == place)})


@eager
def test_rows_that_nobody_sorted_are_refused_however_few_edges_are_drawn():
    for length in (3, 32, 33, 5000):
        row = {"indptr": ints([0, length]), "indices": np.zeros(length, np.int64), "num_neighbors": [1]}
        for keys in (np.arange(length)[::-1].copy(), np.arange(length) % 2, np.arange(length) % (length // 2 + 1)):
            CALL.refuses(ValueError, "edge_time", "Sort each row", **row, edge_type=None, edge_time=keys)


@eager
def test_a_long_row_is_not_read_in_full():
    times = np.arange(5000, dtype=np.float32)
    times[100:2000] = np.nan
    row = {"indptr": ints([0, 5000]), "indices": np.zeros(5000, np.int64), "edge_type": None, "edge_time": times}
    call = CALL.replace(**row, num_neighbors=[2], seed_time=array([4000, 3000.5]), temporal_strategy="last")
    assert call.run()[3].tolist() == [3999, 4000, 2999, 3000]


@eager
def test_a_fan_out_for_each_of_many_types():
    row = {"indptr": ints([0, 300]), "indices": np.zeros(300, np.int64), "edge_type": np.arange(300) // 3}
    fanouts = np.arange(100) % 4
    edge_id = run(NAME, **row, seeds=ints([0]), num_neighbors=[fanouts], seed=0)[3]
    assert np.bincount(edge_id // 3).tolist() == fanouts.tolist()


FLOATS = {"edge_time": array(TIMES), "seed_time": array([3, 5])}
BY_NODE = {"edge_time": None, "node_time": ints([0, 1, 2, 3])}
UNTIMED = {"edge_time": None, "seed_time": None}


@eager
@mistakes(
    ({"disjoint": False}, ValueError, "edge_time needs disjoint=True"),
    ({"disjoint": "yes"}, TypeError, "disjoint must be a bool"),
    ({"seed_time": None}, ValueError, "edge_time needs seed_time"),
    ({"edge_time": None}, ValueError, "seed_time needs edge_time or node_time"),
    ({"node_time": ints([0] * 4)}, ValueError, "give edge_time or node_time, not both"),
    ({"edge_time": TIMES[:7]}, ValueError, "edge_time must have shape [8], got [7]"),
    ({**BY_NODE, "node_time": TIMES}, ValueError, "node_time must have shape [4], got [8]"),
    ({"seed_time": ints([3])}, ValueError, "seed_time must have shape [2], got [1]"),
    ({"seed_time": array([3, 5])}, TypeError, "seed_time must be a Tensor of int32 or int64, got float32"),
    ({"edge_time": array(TIMES)}, TypeError, "seed_time must be a Tensor of float32, like edge_time, got int64"),
    ({"edge_time": array(TIMES, "float16")}, TypeError, "edge_time must be a Tensor of int32, int64, float32 or"),
    ({**FLOATS, "seed_time": array([3, np.nan])}, ValueError, "seed_time[1] is nan"),
    ({**FLOATS, "edge_time": array([1, 5, 2, -np.nan, 7, 3, 4, 6])}, ValueError, "edge_time[3] is nan"),
    ({**UNTIMED, "node_time": array([np.nan, 1, 2, 3])}, ValueError, "node_time[0] is nan"),
    ({"edge_type": None}, ValueError, "edge_time[2] is below edge_time[1], which comes before it in its row. Sort"),
    ({**BY_NODE, "node_time": ints([0, 2, 1, 3])}, ValueError, "node_time[indices[1]] is below node_time[indices[0]]"),
    ({**BY_NODE, "indices": ints([1, 4, 2, 3, 0, 3, 1, 2])}, ValueError, "indices[1] = 4 is out of range for size 4"),
    ({"indices": ints([1, 2, 2, 3, 0, 7, 1, 2])}, ValueError, "indices[5] = 7 is out of range for size 4"),
    ({"indptr": ints([0, 4, 9, 6, 8])}, ValueError, "indptr[2] = 9 is past the 8 entries of indices"),
    ({"seeds": ints([0, 4])}, ValueError, "seeds[1] = 4 is out of range for size 4"),
    ({"temporal_strategy": "first"}, ValueError, "unknown temporal_strategy 'first'; expected one of uniform, last"),
    ({"temporal_strategy": "last", "replace": True}, ValueError, "draws nothing at random: leave out replace"),
    ({**UNTIMED, "temporal_strategy": "last"}, ValueError, '"last" needs edge_time or node_time'),
    ({"edge_type": ints([0, 1, 0, 1, 0, 1, 1, 1])}, ValueError, "edge_type[2] is below edge_type[1]"),
    ({"edge_type": TYPES - 1}, ValueError, "edge_type[0] = -1 is an unknown type"),
    ({"num_neighbors": [[2]]}, ValueError, "edge_type[2] = 1 is an unknown type"),
    ({"edge_type": TYPES[1:]}, ValueError, "edge_type must have shape [8], got [7]"),
    ({"edge_type": None, "num_neighbors": [[1, 1]]}, ValueError, "a fan-out for each type, which needs edge_type"),
    ({"num_neighbors": [[1, 1], [1]]}, ValueError, "needs a fan-out for every type, got lengths [2, 1]"),
    ({"num_neighbors": [1, [1, -2]]}, ValueError, "num_neighbors[1][1] = -2 is negative"),
    ({"num_neighbors": [[1, 0.5]]}, TypeError, "num_neighbors[0][1] must be an int"),
    ({"exclude": ints([3, 3])}, ValueError, "exclude[1] = 3 is out of range or out of order"),
    ({"exclude": ints([8])}, ValueError, "exclude[0] = 8 is out of range or out of order"),
    ({"weight": array([1, 1, -2, 1, 1, 1, 1, 1])}, ValueError, "weight[2] = -2 is not"),
    ({"size": (7, 9)}, ValueError, "there are 8 results, more than size = 7"),
    ({"size": (9, 6)}, ValueError, "there are 7 results, more than size = 6"),
    ({"num_neighbors": [2**50], "replace": True}, ValueError, f"an output of size [{2**52}]"),
)
def test_bad_input(changes, kind, words):
    CALL.refuses(kind, words, **changes)


def aggregated(x, indptr, indices, seeds, seed_time, edge_type, edge_time):
    row, col, node_id = ms_ops_gnn.neighbor_sample(
        indptr,
        indices,
        seeds,
        [[1, 2], 1],
        seed=0,
        size=(9, 12),
        disjoint=True,
        edge_time=edge_time,
        seed_time=seed_time,
        temporal_strategy="last",
        edge_type=edge_type,
    )[:3]
    rows = ms_ops_gnn.gather_rows(x, node_id.gather_rows(ms.Tensor([1]), 1).reshape(-1), 0, True)
    return ms_ops_gnn.spmm_coo(rows, row, col, None, 9, "sum", "mul", True).sum()


@pytest.mark.any_route
def test_one_compiled_training_step_serves_every_time():
    step, x = ms.jit(ms.grad(aggregated)), ms.Tensor(np.ones((4, 1), np.float32))
    for seed_time in ints([[0, 9], [3, 5]]):
        call = CALL.replace(num_neighbors=[[1, 2], 1], seed_time=seed_time, temporal_strategy="last")
        gradient = to_arrays(step(x, *to_tensors((*GRAPH.values(), ASKED["seeds"], seed_time, TYPES, TIMES))))
        assert gradient.ravel().tolist() == np.bincount(GRAPH["indices"][call.expected()[3]], minlength=4).tolist()
