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
