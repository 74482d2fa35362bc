"""Compares the searches with the real torch_cluster and ASE, which MS_OPS_GNN_TEST_PEER_PYTHON must have."""

import numpy as np
from support import run


def calls(rng):
    """Those on which they agree by design: no equal points, no empty cloud, and a cap that is not reached."""
    for dims in (1, 2, 3, 16):
        batch_x, batch_y = (np.repeat(np.arange(4), rng.integers(3, 500, 4)) for _ in range(2))
        x, y = (rng.random((len(batch), dims)) for batch in (batch_x, batch_y))
        pair, within = (
            {"x": x, "y": y, "batch_x": batch_x, "batch_y": batch_y},
            {"r": dims / 16, "max_num_neighbors": 999},
        )
        yield "knn", {**pair, "k": 7}
        yield "radius", {**pair, **within}
        yield "nearest", {"x": x, "y": y}
        for graph in ({"batch": batch_x}, {"loop": True, "flow": "target_to_source"}):
            yield "knn_graph", {"x": x, "k": 7, **graph}
            yield "radius_graph", {"x": x, **within, **graph}
    for axes in (*range(8), 7, 7, 7):
        pbc, cell = (
            [bool(axes >> axis & 1) for axis in range(3)],
            np.eye(3) * rng.uniform(2, 9, 3) + rng.normal(size=(3, 3)) / 2,
        )
        yield (
            "radius_graph_pbc",
            {"pos": rng.uniform(-9, 9, (rng.integers(1, 90), 3)), "r": 5.0, "cell": cell, "pbc": pbc},
        )


def test_the_same_edges_as_torch_cluster_and_ase(ask_peer):
    every = list(calls(np.random.default_rng(0)))
    questions = [
        ("periodic_neighbors", *a.values()) if "pbc" in a else ("call", f"torch_cluster:{n}", a) for n, a in every
    ]
    for (name, arguments), theirs in zip(every, ask_peer("torch_cluster, ase", questions)):
        ours = run(name, **arguments)
        ours = np.r_[ours[0], ours[1].T] if name == "radius_graph_pbc" else ours
        if name.startswith("radius"):
            ours, theirs = (edges[:, np.lexsort(edges)] for edges in (ours, theirs))
        np.testing.assert_array_equal(ours, theirs, name)
