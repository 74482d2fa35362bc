"""nn.TopKPooling and nn.knn_interpolate against NumPy."""

import mindspore as ms
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from layers.layer_reference import normal, parameters_of
from support import INDEX_DTYPES, array, assert_close, ints, padded, raises, to_arrays, to_tensors, utils_reference

from ms_ops_gnn import nn

OPTIONS = [{}, {"ratio": 0.3, "multiplier": 2.5}, {"ratio": 2}, {"min_score": 0.3}, {"nonlinearity": "sigmoid"}]


def top_k(weight, x, edges, attr, batch, ratio=0.5, min_score=None, multiplier=1, nonlinearity="tanh", attn=None):
    score, perm = (x if attn is None else attn).astype(float) @ weight[0], []
    if min_score is None:
        score /= np.linalg.norm(weight)
        score = np.tanh(score) if nonlinearity == "tanh" else 1 / (1 + np.exp(-score))
        for members in (np.flatnonzero(batch == graph) for graph in np.unique(batch)):
            count = ratio if ratio >= 1 else np.ceil(ratio * len(members))
            perm += sorted(members, key=lambda node: -score[node])[: int(count)]
    else:
        score = utils_reference.softmax(score, batch)
        perm = [i for i, each in enumerate(score) if each > min_score or each == score[batch == batch[i]].max()]
    perm = np.array(perm, batch.dtype)
    edges, attr = utils_reference.subgraph(perm, edges, attr, True)
    return multiplier * x[perm] * score[perm, None], edges, attr, batch[perm], perm, score[perm]


def graphs(seed, nodes, dtype="int64"):
    rng = np.random.default_rng(seed)
    edges, batch = rng.integers(0, max(nodes, 1), (2, 3 * nodes), dtype), rng.integers(0, 3, nodes, dtype)
    return array(normal(seed, nodes, 3)), edges, array(normal(seed + 1, 3 * nodes, 2)), batch


def with_padding(x, edges, attr, batch):
    blank = np.full((1, 3), np.nan, np.float32)
    return np.r_[x, blank], padded(edges, len(attr) + 1), np.r_[attr, blank[:, :2]], padded(batch, len(x) + 1)


def without_padding(x, edges, attr, batch, perm, score):
    nodes, links = perm >= 0, edges[0] >= 0
    assert (batch[~nodes] == -1).all() and (edges[:, ~links] == -1).all()
    assert not (x[~nodes].any() or score[~nodes].any() or attr[~links].any())
    return x[nodes], edges[:, links], attr[links], batch[nodes], perm[nodes], score[nodes]


def pool_and_weight(**options):
    ms.set_seed(0)
    pool = nn.TopKPooling(3, **options)
    return pool, parameters_of(pool)["select.weight"]


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@settings(max_examples=10)
@given(seed=st.integers(0, 2**20), nodes=st.integers(0, 12), dtype=st.sampled_from(INDEX_DTYPES))
def test_any_small_batch_padded_or_not(options, seed, nodes, dtype):
    (pool, weight), given = pool_and_weight(**options), graphs(seed, nodes, dtype)
    expected = top_k(weight, *given, **options)
    assert_close(to_arrays(pool(*to_tensors(given))), expected)
    results = to_arrays(pool(*to_tensors(with_padding(*given)), ignore_negative=True))
    assert (len(results[0]), len(results[2])) == (nodes + 1, 3 * nodes + 1)
    assert_close(without_padding(*results), expected)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float64"])
def test_one_graph_scored_by_other_features(dtype):
    (pool, weight), edges = pool_and_weight(), graphs(0, 7)[1]
    x, attn = array(normal(5, 7, 6), dtype), array(normal(6, 7, 3), dtype)
    expected = top_k(weight, x.astype(float), edges, None, np.zeros(7, int), attn=attn)
    assert_close(to_arrays(pool(*to_tensors((x, edges)), attn=ms.Tensor(attn))), expected, dtype)


def interpolated(x, pos_x, pos_y, batch_x, batch_y, k=3):
    squares = np.maximum(((pos_y[:, None].astype(float) - pos_x) ** 2).sum(-1), 1e-16)
    squares[batch_y[:, None] != batch_x] = np.inf
    weights = (np.argsort(np.argsort(squares, 1, kind="stable"), 1) < k) / squares
    return weights / np.maximum(weights.sum(1, keepdims=True), 1e-300) @ x


@settings(max_examples=25)
@given(seed=st.integers(0, 2**20), sources=st.integers(0, 9), targets=st.integers(0, 9), k=st.sampled_from([1, 3, 99]))
def test_interpolation_in_any_small_clouds(seed, sources, targets, k):
    rng = np.random.default_rng(seed)
    x, pos_x, pos_y = (array(rng.normal(size=(count, 2))) for count in (sources, sources, targets))
    pos_y[: min(sources, targets) // 2] = pos_x[: min(sources, targets) // 2]
    given = x, pos_x, pos_y, np.sort(rng.integers(0, 3, sources)), np.sort(rng.integers(0, 3, targets))
    assert_close(nn.knn_interpolate(*to_tensors(given), k).asnumpy(), interpolated(*given, k))


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float64"])
def test_interpolation_at_a_known_point_gives_its_features(dtype):
    x, pos = array(normal(0, 5, 2, 3), dtype), array(normal(1, 5, 3), dtype)
    assert_close(nn.knn_interpolate(*to_tensors((x, pos, pos))).asnumpy(), x, dtype)


class DownAndUp(ms.nn.Cell):
    def __init__(self, is_padded):
        super().__init__()
        self.pool, self.is_padded = nn.TopKPooling(3), is_padded

    def construct(self, x, edges, attr, batch, pos):
        x, _, attr, kept_batch, perm, _ = self.pool(x, edges, attr, batch, None, self.is_padded)
        kept_pos = ms.ops.gather_rows(pos, perm, 0, self.is_padded)
        out = nn.knn_interpolate(x, kept_pos, pos, kept_batch, batch, 2, 1, self.is_padded)
        return (out * out).sum() + (attr * attr).sum()


def down_and_up(weight, x, attr, edges, batch, pos):
    x, _, attr, kept_batch, perm, _ = top_k(weight, x, edges, attr, batch)
    return (interpolated(x, pos[perm], pos, kept_batch, batch, 2) ** 2).sum() + (attr * attr).sum()


def clouds(nodes):
    x, edges, attr, batch = graphs(1, nodes)
    return x, edges, attr, np.sort(batch), array(normal(9, nodes, 2))


@pytest.mark.parametrize(("mode", "is_padded"), [("eager", False), ("eager", True), ("jit", True)])
def test_gradients_down_and_up(mode, is_padded):
    ms.set_seed(0)
    model, (x, edges, attr, batch, pos) = DownAndUp(is_padded), clouds(11)
    function = ms.value_and_grad(model, (0, 2, 4), model.trainable_params())

    def step(*given):
        return function(*given)

    given = (
        (*with_padding(x, edges, attr, batch), np.r_[pos, pos[:1] * np.nan])
        if is_padded
        else (x, edges, attr, batch, pos)
    )
    loss, (for_inputs, for_weight) = to_arrays((ms.jit(step) if mode == "jit" else step)(*to_tensors(given)))
    point = [parameters_of(model)["pool.select.weight"], x, attr]
    np.testing.assert_allclose(loss, down_and_up(*point, edges, batch, pos), 1e-5)
    assert not for_inputs[2].any()
    for at, gradient in enumerate((*for_weight, *for_inputs[:2])):
        way = normal(at, *point[at].shape)
        moved = (
            [each + h * way if i == at else each.astype(float) for i, each in enumerate(point)] for h in (1e-6, -1e-6)
        )
        ahead, behind = (down_and_up(*each, edges, batch, pos) for each in moved)
        np.testing.assert_allclose((gradient[: len(way)] * way).sum(), (ahead - behind) / 2e-6, 1e-3)
        assert not gradient[len(way) :].any()


def test_one_graph_serves_every_size(graph_mode):
    model = DownAndUp(False)
    shapes = [None, 3], [2, None], [None, 2], [None], [None, 2]
    model.set_inputs(*(ms.Tensor(shape=s, dtype=t.dtype) for s, t in zip(shapes, to_tensors(clouds(1)))))
    for nodes in (11, 4):
        x, edges, attr, batch, pos = given = clouds(nodes)
        expected = down_and_up(parameters_of(model)["pool.select.weight"], x, attr, edges, batch, pos)
        np.testing.assert_allclose(model(*to_tensors(given)).asnumpy(), expected, 1e-5)
    assert len(model.compile_cache) == 1


X, EDGES, ATTR, BATCH, POS = clouds(4)
POOL_ERRORS = [
    ({"ratio": 0}, (), ValueError, "ratio must be above 0, not 0"),
    ({"ratio": None}, (), TypeError, "ratio must be a number, not None"),
    ({"nonlinearity": "bent"}, (), ValueError, "unknown nonlinearity 'bent'"),
    ({}, (POS, EDGES), ValueError, "x must have shape [nodes, 3]"),
    ({}, (X, ints([[0], [4]])), ValueError, "edge_index[1, 0] = 4 is out of range for size 4"),
    ({}, (X, EDGES, ATTR[1:]), ValueError, "edge_attr has shape (11, 2), but there are 12 edges"),
    ({}, (X, EDGES, None, BATCH[1:]), ValueError, "batch has 3 entries, but x has 4"),
    ({}, (X, EDGES, None, ints([0, 0, 0, -1])), ValueError, "batch[3] = -1 is negative"),
    ({}, (X, EDGES, None, None, POS), ValueError, "attn must be a Tensor of shape [4, 3], not (4, 2)"),
]


@pytest.mark.parametrize(("options", "given", "kind", "words"), POOL_ERRORS, ids=range(len(POOL_ERRORS)))
def test_bad_input_to_pooling(options, given, kind, words):
    with raises(kind, "TopKPooling", words):
        nn.TopKPooling(3, **options)(*to_tensors(given))


INTERPOLATION_ERRORS = [
    ((X[1:], POS, POS), "x has shape (3, 3), but pos_x has 4 points"),
    ((X, POS, X), "pos_x and pos_y must be [N, D] and [M, D], not (4, 2) and (4, 3)"),
    ((X, POS, POS, BATCH, BATCH[1:]), "batch_y has 3 entries, but pos_y has 4"),
    ((X, POS, POS, ints([0, 1, 0, 1]), BATCH), "batch_x[2] = 0"),
    ((X, POS, POS, None, None, 0), "k must be at least 1, not 0"),
]


@pytest.mark.parametrize(("given", "words"), INTERPOLATION_ERRORS, ids=range(len(INTERPOLATION_ERRORS)))
def test_bad_input_to_interpolation(given, words):
    with raises(ValueError, "knn_interpolate", words):
        nn.knn_interpolate(*to_tensors(given))
