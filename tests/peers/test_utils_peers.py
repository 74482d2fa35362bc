"""Compares ms_ops_gnn.utils with PyG, and compat with torch_cluster, which MS_OPS_GNN_TEST_PEER_PYTHON must have."""

import inspect

import numpy as np
from support import array, ints
from support.utils_calls import NAMES, arrays, assert_same, random_call, run, tensors

from ms_ops_gnn import compat, utils

ELSEWHERE = {"gcn_norm": "torch_geometric.nn.conv.gcn_conv"}


def agreed_call(name, seed):
    """Without the differences that docs/porting.md lists."""
    rng = np.random.default_rng([seed, *name.encode()])
    call = random_call(name, rng, nodes=5, count=int(rng.integers(2, 14)))
    if "edge_index" in call and name != "to_dense_adj":
        call["edge_index"][0, 0] = 4
    if isinstance(call.get("num_nodes"), tuple) and isinstance(call["fill_value"], str):
        call["num_nodes"] = min(call["num_nodes"])
    if name in ("coalesce", "to_undirected") and call["reduce"] == "any":
        call["reduce"] = "sum"
    if name == "sort_edge_index":
        pairs = rng.permutation(24)[: call["edge_index"].shape[1]]
        call["edge_index"] = np.array(divmod(pairs, 5))
    if name == "group_argsort":
        call["src"] = array(rng.permutation(len(call["src"])))
    if name == "gcn_norm" and call["edge_weight"] is None:
        call["improved"] = False
    if name == "to_dense_adj":
        call["max_num_nodes"] = call["max_num_nodes"] or None
        if call["batch"] is not None:
            order = np.argsort(call["batch"], kind="stable")
            call["edge_index"] = np.argsort(order)[call["edge_index"]]
    if call.get("batch") is not None:
        call["batch"] = np.sort(call["batch"])
    return call


def cluster_calls():
    rng = np.random.default_rng(0)
    x, y, batch_x, batch_y = rng.random((60, 4)), rng.random((9, 4)), np.repeat([0, 1, 2], 20), np.repeat([0, 1, 2], 3)
    pair, hints = {"x": x, "y": y, "batch_x": batch_x, "batch_y": batch_y}, {"num_workers": 2, "batch_size": 3}
    yield "knn", pair | hints | {"k": 3}
    yield "knn_graph", {"x": x, "k": 3, "batch": batch_x} | hints
    yield "radius", pair | hints | {"r": 0.5}
    yield "radius_graph", {"x": x, "r": 0.5, "batch": batch_x} | hints
    yield "nearest", pair
    for clouds in ({}, {"batch": batch_x}, {"ptr": ints([5, 25, 45, 53])}, {"ptr": [0, 20, 40, 60]}):
        for ratio in (None, 0.25, np.array(0.75), *[np.array([0.25, 0.5, 1])] * bool(clouds)):
            yield "fps", {"src": x.reshape(60, 2, 2), "ratio": ratio, "random_start": False} | clouds
    yield "grid_cluster", {"pos": x, "size": np.full(4, 0.3)}
    yield "grid_cluster", {"pos": ints([[0, 0], [11, 9], [2, 8]]), "size": ints([5, 5]), "end": ints([19, 19])}
    # With one way to go at each node, the results do not depend on the draws.
    yield "graclus_cluster", {"row": ints([0, 1, 3, 4]), "col": ints([1, 0, 4, 3]), "num_nodes": 6}
    for row, col, coalesced in (([2, 0, 1, 4], [3, 1, 2, 4], True), ([0, 1, 2, 4], [1, 2, 3, 4], False)):
        walk = {"row": ints(row), "col": ints(col), "start": ints([0, 3, 4]), "walk_length": 5, "coalesced": coalesced}
        yield "random_walk", walk
        yield "random_walk", walk | {"return_edge_indices": True}


def answers(ask_peer, ours, module, calls):
    """Each call with the peer's result, once the signatures have been compared."""
    paths = {name: f"{ELSEWHERE.get(name, module)}:{name}" for name, _ in calls}
    names, questions = list(paths), [("signature", path) for path in paths.values()]
    found = ask_peer(module, questions + [("call", paths[name], call) for name, call in calls])
    for name, signature in zip(names, found):
        own = [(p.name, p.default, p.kind) for p in inspect.signature(getattr(ours, name)).parameters.values()]
        assert own[: len(signature)] == signature
        assert {added[0] for added in own[len(signature) :]} <= {"seed", "ignore_negative"}
    return zip(calls, found[len(names) :], strict=True)


def test_signatures_and_results_are_pygs(ask_peer):
    calls = [(name, agreed_call(name, seed)) for name in NAMES for seed in range(100)]
    for (name, call), theirs in answers(ask_peer, utils, "torch_geometric.utils", calls):
        ours = run(name, **call)
        if name in ("coalesce", "to_undirected") and isinstance(call.get("edge_attr"), tuple):
            theirs = theirs[0], list(theirs[1])
        assert_same(ours, theirs, f"{name} {call}")


def test_draws_that_leave_no_choice_are_pygs(ask_peer):
    edges = {"edge_index": ints([[0, 1, 1, 2, 2], [1, 0, 2, 1, 2]])}
    options = [{"p": 0.0}, {"p": 1.0}, {"training": False}, {"p": 1e-12, "force_undirected": True}]
    calls = [("dropout_edge", edges | each) for each in options]
    options = [{}, {"force_undirected": True}, {"num_nodes": (3, 4), "method": "dense"}]
    calls += [("negative_sampling", edges | {"num_neg_samples": 40} | each) for each in options]
    for (name, call), theirs in answers(ask_peer, utils, "torch_geometric.utils", calls):
        ours = run(name, **call)
        if name == "negative_sampling":
            ours, theirs = np.unique(ours, axis=1), np.unique(theirs, axis=1)
        assert_same(ours, theirs, f"{name} {call}")


def test_signatures_and_results_are_torch_clusters(ask_peer):
    for (name, call), theirs in answers(ask_peer, compat, "torch_cluster", list(cluster_calls())):
        ours = arrays(getattr(compat, name)(**tensors(call)))
        if name.startswith("radius"):
            ours, theirs = (edges[:, np.lexsort(edges)] for edges in (ours, theirs))
        assert_same(ours, theirs, f"{name} {call}")
