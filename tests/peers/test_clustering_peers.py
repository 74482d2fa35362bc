"""Compares sampling and clustering with the real torch_cluster, which MS_OPS_GNN_TEST_PEER_PYTHON must have."""

import numpy as np
from support import assert_equal, run


def calls(rng):
    """Those on which the two agree by design: no equal points, and ratios that floats hold exactly."""
    for dims in (1, 2, 3, 16):
        batch = np.repeat(np.arange(4), rng.integers(1, 900, 4))
        x = rng.normal(size=(len(batch), dims))
        yield "fps", {"src": x, "random_start": False}
        yield "fps", {"src": x, "batch": batch, "ratio": 0.25, "random_start": False}
        for dtype in (np.float32, np.float64):
            # Tenths lie on the voxels' borders, where rounding decides.
            pos, size = x[:, :4].round(1).astype(dtype), rng.choice([0.1, 0.3, 1], min(dims, 4)).astype(dtype)
            yield "grid_cluster", {"pos": pos, "size": size}
            yield "grid_cluster", {"pos": pos, "size": size, "start": -7 * size, "end": 9 * size}
    # torch_cluster visits nodes in random order, which does not matter where each has a favourite that returns it.
    pairs = rng.permutation(100).reshape(2, 50)
    edges = np.c_[pairs, rng.integers(0, 100, (2, 300))]
    weight = np.r_[2 + rng.random(50), rng.random(300)]
    row, col = np.c_[edges, edges[::-1]]
    yield "graclus_cluster", {"row": row, "col": col, "weight": np.r_[weight, weight], "num_nodes": 103}


def test_the_same_results_as_torch_cluster(ask_peer):
    every = list(calls(np.random.default_rng(0)))
    answers = ask_peer("torch_cluster", [("call", f"torch_cluster:{name}", arguments) for name, arguments in every])
    for (name, arguments), expected in zip(every, answers):
        first, *rest = arguments  # fps calls it x
        assert_equal(run(name, arguments[first], **{key: arguments[key] for key in rest}), expected, "int64")
