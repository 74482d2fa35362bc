"""With `ignore_negative`, each of utils' functions gives what it gives without the padding, in fixed shapes."""

import mindspore as ms
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import INDEX_DTYPES, array, ints, utils_reference
from support.utils_calls import NAMES, arrays, assert_same, mapped, random_call, run, tensors

from ms_ops_gnn import utils

SEEDS = st.integers(0, 2**32)
GIVE_EDGES = [name for name in NAMES if any(word in name for word in ("loops", "edge", "coal", "undir", "sub", "gcn"))]


def spread(values, is_real, fill, axis=0):
    rows = np.moveaxis(values, axis, 0)
    out = np.full((len(is_real), *rows.shape[1:]), fill, rows.dtype)
    out[is_real] = rows
    return np.ascontiguousarray(np.moveaxis(out, 0, axis))


def with_padding(call, rng, count):
    """Three entries anywhere, whose data are NaN. One end of a padded edge may look real."""
    is_real = rng.permutation(np.arange(count + 3) < count)
    padded = dict(call)
    for key in {"edge_attr", "edge_weight", "src", "x"} & set(call):
        axis = call.get("dim", 0)
        padded[key] = mapped(lambda values, axis=axis: spread(values, is_real, np.nan, axis), call[key], np.ndarray)
    if "edge_index" in call:
        padded["edge_index"] = spread(call["edge_index"], is_real, -1, 1)
        if count:
            padded["edge_index"][rng.integers(2), np.argmin(is_real)] = 0
    else:
        key = "index" if "index" in call else "batch"
        padded[key] = spread(call[key], is_real, -1)
    return padded | {"ignore_negative": True}, is_real


def real_edges(result):
    """A result that starts with edges, without their padding, which must be -1 and 0."""
    edges, attr = (result, None) if isinstance(result, np.ndarray) else result[:2]
    is_real = edges[0] >= 0
    assert (edges[:, ~is_real] == -1).all()

    def real(values):
        assert not values[~is_real].any()
        return values[is_real]

    return edges[:, is_real] if edges is result else (edges[:, is_real], mapped(real, attr, np.ndarray), *result[2:])


@pytest.mark.parametrize("name", sorted(set(NAMES) - {"index_sort"}))
@settings(max_examples=12)
@given(seed=SEEDS, count=st.integers(0, 9), index_dtype=st.sampled_from(INDEX_DTYPES))
def test_padding_changes_nothing(name, seed, count, index_dtype):
    rng = np.random.default_rng(seed)
    call = random_call(name, rng, "float32", index_dtype, 4, count)
    if not {"edge_index", "index", "batch"} & set(call):
        return
    padded, is_real = with_padding(call, rng, count)
    found, expected = run(name, **padded), getattr(utils_reference, name)(**call)
    if name == "k_hop_subgraph":
        found = found[0][found[0] >= 0], real_edges(found[1]), *found[2:]
    elif name in GIVE_EDGES:
        found = real_edges(found)
    elif name in ("softmax", "group_argsort"):
        expected = spread(expected, is_real, 0 if name == "softmax" else -1, call.get("dim", 0))
    if name == "k_hop_subgraph" or call.get("return_edge_mask"):
        expected = *expected[:-1], spread(expected[-1], is_real, False)
    assert_same(found, expected, f"{name} {padded}")


def test_sorted_padding_comes_last():
    edges = ints([[-1, 1, 0, 1], [-1, 1, 1, 1]])
    assert run("sort_edge_index", edges, ignore_negative=True).tolist() == [[0, 1, 1, -1], [1, 1, 1, -1]]
    assert run("coalesce", edges, ignore_negative=True).tolist() == [[0, 1, -1, -1], [1, 1, -1, -1]]


def test_a_padded_batch_of_adjacency_matrices():
    edges, batch = ints([[0, 3, -1], [1, 3, -1]]), ints([0, 0, -1, 1])
    assert run("to_dense_adj", edges, batch, ignore_negative=True).tolist() == [[[0, 1], [0, 0]], [[1, 0], [0, 0]]]


def chain(u, weight, edges, batch, **padding):
    edges, weight = u.to_undirected(edges, weight, 5, **padding)
    edges, weight = u.gcn_norm(edges, weight, 5, True, **padding)
    return u.to_dense_adj(edges, batch, weight, 3, 2, **padding)


EDGES, BATCH = ints([[0, 1, 2, 1, 3, 1], [1, 2, 2, 0, 4, 2]]), ints([0, 0, 0, 1, 1])
WEIGHT, FACTORS = array([1, 2, 3, 4, 5, 6]), array(np.cos(np.arange(18)).reshape(2, 3, 3))


@pytest.mark.parametrize("is_padded", [False, True])
def test_a_chain_and_its_gradient(is_padded):
    def loss(weight, edges, batch, factors):
        dense = chain(utils, weight, edges, batch, ignore_negative=is_padded)
        return (dense * factors).sum(), dense

    is_real = np.arange(6 + is_padded) != 2 if is_padded else np.ones(6, bool)
    given = spread(WEIGHT, is_real, np.nan), spread(EDGES, is_real, -1, 1), BATCH, FACTORS
    gradient, (dense,) = arrays(ms.grad(loss, has_aux=True)(*tensors(given)))
    assert_same(dense, chain(utils_reference, WEIGHT, EDGES, BATCH))
    ahead, behind = ([chain(utils_reference, WEIGHT + h * e, EDGES, BATCH) for e in np.eye(6)] for h in (1e-6, -1e-6))
    expected = (np.subtract(ahead, behind) * FACTORS).sum((1, 2, 3)) / 2e-6
    np.testing.assert_allclose(gradient, spread(expected, is_real, 0), atol=1e-5)


def test_every_length_is_known_while_compiling():
    def calls(edges, weight, batch):
        return (
            utils.gcn_norm(edges, None, 5, ignore_negative=True)[1],
            utils.sort_edge_index(edges, weight, ignore_negative=True)[1],
            utils.k_hop_subgraph(0, 1, edges, True, 5, ignore_negative=True)[0],
            utils.dropout_edge(edges, 0.5, True, seed=1, ignore_negative=True)[0],
            utils.negative_sampling(edges, 5, 0.5, force_undirected=True, seed=1, ignore_negative=True),
            utils.group_argsort(batch, batch, 0, 2, ignore_negative=True),
        )

    @ms.jit(fullgraph=True)
    def compiled(edges, weight, batch):
        results = calls(edges, weight, batch)
        return results, tuple([ms.ops.isconstant(result.shape) for result in results])

    given = tensors((np.c_[EDGES, [-1, -1]], np.r_[WEIGHT, WEIGHT[:1]], BATCH))
    results, are_known = compiled(*given)
    assert all(are_known)
    assert_same(arrays(results), arrays(calls(*given)))
