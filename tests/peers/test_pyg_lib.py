"""Where nothing is left to chance, neighbor_sample gives pyg-lib's six results, in its order."""

import numpy as np
from support import assert_close, run
from support.inputs import Inputs


def test_the_same_subgraphs_as_pyg_lib(ask_peer):
    rng, calls = np.random.default_rng(0), []
    for nodes in (1, 20, 3000):
        graph = Inputs(degrees=rng.integers(0, 6, nodes), cols=nodes)
        for fanouts in ([-1], [-1, -1, -1], [5, 9], [-1, 0, -1]):
            seeds = rng.permutation(nodes)[:7]
            calls.append({"rowptr": graph.indptr, "col": graph.col, "seed": seeds, "num_neighbors": fanouts})
    for call, theirs in zip(
        calls, ask_peer("pyg_lib", [("call", "pyg_lib.sampler:neighbor_sample", c) for c in calls])
    ):
        assert_close(run("neighbor_sample", *call.values()), tuple(map(np.asarray, theirs)))


def test_the_same_temporal_subgraphs_as_pyg_lib(ask_peer):
    rng, calls = np.random.default_rng(0), []
    graph, seeds = Inputs(degrees=rng.choice([0, 2, 5, 90], 200), cols=200), rng.integers(0, 200, 9)
    node_time = np.sort(rng.integers(0, 50, 200))
    col = graph.col[np.lexsort((graph.col, graph.sorted_row))]
    timed = {"seed_time": rng.integers(0, 50, 9)}
    for times in ({}, {"node_time": node_time}, {"node_time": node_time, **timed}, {"edge_time": col // 3, **timed}):
        for fanouts, strategy in [([-1, -1], "uniform"), ([3, 2, 4], "last")][: 1 + bool(times)]:
            options = {"disjoint": True, "temporal_strategy": strategy, **times}
            calls.append({"rowptr": graph.indptr, "col": col, "seed": seeds, "num_neighbors": fanouts, **options})
    for call, theirs in zip(
        calls, ask_peer("pyg_lib", [("call", "pyg_lib.sampler:neighbor_sample", c) for c in calls])
    ):
        given = [call.pop(name) for name in ("rowptr", "col", "seed")]
        assert_close(run("neighbor_sample", *given, **call), tuple(map(np.asarray, theirs)))
