"""fps, grid_cluster, graclus_cluster and triplets against brute force, and what users report of other libraries."""

import os

import mindspore as ms
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy import inf, nan
from support import FLOATS, INDEX_DTYPES, array, assert_equal, available, check, ints, raises, reference, run, to_arrays

import ms_ops_gnn

eager = pytest.mark.eager
# Ascend measures in float32, so it agrees with float64 only where that is exact.
cpu_only = pytest.mark.skipif(os.environ.get("MS_OPS_GNN_TEST_DEVICE", "CPU") != "CPU", reason="needs the CPU kernel")
SEEDS = st.integers(0, 2**32)


def lattice(seed, points, dims, reach=8, dtype="float32"):
    return array(np.random.default_rng(seed).integers(-reach, reach + 1, (points, dims)) / 4, dtype)


@eager
@given(
    sizes=st.lists(st.sampled_from([0, 1, 2, 5, 33, 140]), max_size=4),
    dims=st.sampled_from([0, 1, 2, 3, 3, 7]),
    reach=st.sampled_from([0, 1, 30]),
    amount=st.sampled_from([{"ratio": 0.1}, {"ratio": 2 / 3}, {"ratio": 1}, {"count": 0}, {"count": 5}]),
    dtypes=st.tuples(st.sampled_from(FLOATS), st.sampled_from(INDEX_DTYPES)),
    random_start=st.booleans(),
    seed=SEEDS,
)
def test_fps_of_any_batch(sizes, dims, reach, amount, dtypes, random_start, seed):
    x, batch = lattice(seed, sum(sizes), dims, reach, dtypes[0]), np.repeat(np.arange(len(sizes)), sizes)
    check("fps", x, batch.astype(dtypes[1]), random_start=random_start, seed=seed, **amount)


def uneven_clouds(points):
    rng = np.random.default_rng(0)
    cube, normal = rng.random((points, 3)), rng.normal(size=(points, 3))
    return {
        "cube": cube,
        "surface": normal / np.linalg.norm(normal, axis=1, keepdims=True),
        "outliers": normal * np.where(np.arange(points) % 500 == 7, 1e4, 1e-3)[:, None],
        "equal": cube[rng.integers(0, 300, points)],
        "far": 1e6 + 30 * cube,
        "sorted_line": np.sort(cube[:, 0]),
        "features": rng.normal(size=(points, 24)),
    }


@cpu_only
@pytest.mark.parametrize("kind", uneven_clouds(300))
def test_fps_gives_float64s_samples_at_any_thread_count(kind, restore_threads):
    for dtype in available("float32", "float64"):
        x = uneven_clouds(20_011)[kind].astype(dtype)
        expected = reference.fps(x, count=700, seed=1)
        for threads in (1, 3):
            ms_ops_gnn.set_num_threads(threads)
            assert_equal(run("fps", x, count=700, seed=1), expected)


@cpu_only
@pytest.mark.parametrize("kind", ["cube", "outliers", "equal", "lattice"])
def test_fps_of_a_cloud_larger_than_the_cache(kind, restore_threads):
    x = lattice(0, 200_003, 3, 3) if kind == "lattice" else array(uneven_clouds(200_003)[kind])
    expected = reference.fps(x, count=450, seed=1)
    for threads in (1, 3):
        ms_ops_gnn.set_num_threads(threads)
        assert_equal(run("fps", x, count=450, seed=1), expected)


@eager
@pytest.mark.parametrize(("points", "dims"), [(2049, 3), (9216, 3), (9217, 3), (20_000, 2), (700, 64)])
def test_fps_of_clouds_around_a_tile_and_a_cores_memory(points, dims):
    check("fps", lattice(0, 2 * points, dims, 40), np.repeat(ints([0, 1]), points), count=12, seed=3)


@eager
@pytest.mark.parametrize(("dtype", "exponents"), [("float32", (120, -120)), ("float64", (1000, -1000))])
def test_fps_where_squares_overflow_or_vanish(dtype, exponents):
    x = lattice(0, 90, 3, dtype=dtype)
    for exponent in exponents if available(dtype) else ():
        assert_equal(run("fps", np.ldexp(x, exponent), seed=1), reference.fps(x, seed=1))


@eager
def test_fps_has_no_rounding_error_in_its_number_of_samples():
    cases = [(100 / 732, 732, 100), (0.07, 100, 7), (0.1 + 0.2, 10, 3), (np.float32(0.1), 50, 5), (1e-30, 9, 1)]
    for ratio, points, count in [*cases, (0.50000001, 10, 6), (0.5, 7, 4), *((k / 49, 49, k) for k in range(1, 50))]:
        assert run("fps", lattice(0, points, 2), ratio=ratio).shape == (count,), ratio


@eager
def test_fps_samples_no_point_twice_and_breaks_ties_to_the_lowest():
    assert_equal(run("fps", array([[1, 1]] * 5), ratio=1.0, random_start=False), [0, 1, 2, 3, 4])
    assert_equal(run("fps", array([0, 0, 2, -2, 2, 1]), ratio=1.0, random_start=False), [0, 2, 3, 5, 1, 4])


@eager
def test_fps_gives_nothing_for_an_empty_cloud():
    x = array([[0], [1], [5], [6]])
    assert_equal(run("fps", x, ints([1, 1, 2**62, 2**62]), random_start=False), [0, 2])
    assert_equal(run("fps", x[:0]), [], "int64")


@eager
def test_fps_starts_anywhere_and_afresh():
    x, batch = lattice(0, 1200, 1), np.arange(1200) // 4
    starts = run("fps", x, batch, count=1, seed=5) % 4
    assert abs(np.bincount(starts) - 75).max() < 30
    assert (run("fps", x, batch, count=1) != run("fps", x, batch, count=1)).any()


@eager
@given(
    points=st.sampled_from([0, 1, 7, 200, 1500]),
    dims=st.integers(0, 4),
    size=st.sampled_from([0.1, 0.25, 1 / 3, 7]),
    start=st.sampled_from([None, -3.0, -1.0]),
    end=st.sampled_from([None, 2.0, 9.5]),
    dtype=st.sampled_from(FLOATS),
    seed=SEEDS,
)
def test_grid_cluster_of_any_cloud(points, dims, size, start, end, dtype, seed):
    pos = lattice(seed, points, dims, dtype=dtype)
    pos[:1] = 0
    check("grid_cluster", pos, [size * (axis + 1) for axis in range(dims)] or size, start, end)


@eager
def test_grid_cluster_by_hand():
    pos = array([[0, 0], [11, 9], [2, 8], [2, 2], [8, 3]])
    for size in (5, [5, 5], array([5, 5]), array(5, "float16")):
        assert_equal(run("grid_cluster", pos, size), [0, 5, 3, 0, 1], "int64")
    assert_equal(run("grid_cluster", pos, 5, end=[19, 19]), [0, 6, 4, 0, 1])
    assert_equal(run("grid_cluster", array([2, 6]), 5, 0), [0, 1])


@eager
def test_grid_cluster_fills_int64_and_refuses_to_overflow_it():
    side = 2**21
    assert_equal(run("grid_cluster", array([[0, 0, 0], [side - 2, side - 1, side - 1]]), 1), [0, 2**63 - side**2 - 1])
    for pos, size in (([[0, 0, 0], [side, side, side]], 1), ([[0], [1]], 1e-30), ([[-3e38], [3e38]], 1)):
        with raises(ValueError, "grid_cluster", "overflow int64"):
            run("grid_cluster", array(pos), size)


def assert_is_heavy_maximal_matching(labels, row, col, weight):
    """Each edge left out touches a pair that is joined at least as heavily."""
    nodes, weight = np.arange(len(labels)), np.nan_to_num(weight.astype(float), nan=inf, posinf=1e300, neginf=-1e300)
    assert (labels <= nodes).all() and (labels[labels] == labels).all() and np.bincount(labels).max(initial=0) <= 2
    inside, best = (labels[row] == labels[col]) & (row != col), np.full(len(labels), -inf)
    np.maximum.at(best, labels[row[inside]], weight[inside])
    assert (best[labels[labels != nodes]] > -inf).all()
    assert (np.maximum(best[labels[row]], best[labels[col]]) >= weight)[row != col].all()


@eager
@given(
    nodes=st.integers(1, 40),
    edges=st.sampled_from([0, 1, 10, 150]),
    weights=st.sampled_from([None, (1, 2, 3), (-2, -1, -0.0, 0), (nan, -nan, inf, -inf, 1, 6e-8)]),
    dtypes=st.tuples(st.sampled_from(FLOATS), st.sampled_from(INDEX_DTYPES)),
    is_sized=st.booleans(),
    seed=SEEDS,
)
def test_graclus_of_any_graph_and_weights(nodes, edges, weights, dtypes, is_sized, seed):
    rng = np.random.default_rng(seed)
    row, col = rng.integers(0, nodes, (2, edges)).astype(dtypes[1])
    weight = weights and array(rng.choice(weights, edges), dtypes[0])
    arguments = (row, col, weight, nodes if is_sized else None, seed)
    labels = run("graclus_cluster", *arguments)
    assert_equal(labels, reference.graclus_cluster(*arguments), dtypes[1])
    assert_is_heavy_maximal_matching(labels, row, col, np.ones(edges) if weight is None else weight)


@eager
def test_graclus_takes_heavy_edges_first_and_ends_on_any_weights():
    row, col = ints([0, 1, 2]), ints([1, 2, 3])
    for weight, labels in (([1, 2, 1], [0, 1, 1, 3]), ([-1, -2, -1], [0, 0, 2, 2]), ([inf, nan, inf], [0, 1, 1, 3])):
        assert_equal(run("graclus_cluster", row, col, array(weight)), labels)
    assert {tuple(run("graclus_cluster", row, col, seed=seed)) for seed in range(20)} == {(0, 1, 1, 3), (0, 0, 2, 2)}


@eager
@pytest.mark.large
def test_graclus_of_a_path_whose_weights_rise():
    """Rounds of local maxima would match one pair in each."""
    row = np.arange(19_999)
    assert_equal(run("graclus_cluster", row, row + 1, array(row)), np.arange(20_000) // 2 * 2)


@eager
@given(
    nodes=st.sampled_from([1, 2, 3, 30]),
    edges=st.sampled_from([0, 1, 9, 200]),
    dtype=st.sampled_from(INDEX_DTYPES),
    is_padded=st.booleans(),
    spare=st.sampled_from([None, 0, 5]),
    seed=SEEDS,
)
def test_triplets_of_any_graph(nodes, edges, dtype, is_padded, spare, seed):
    rng = np.random.default_rng(seed)
    edge_index = rng.integers(-is_padded, nodes, (2, edges)).astype(dtype)
    distinct = edge_index[:, np.sort(np.unique(edge_index, axis=1, return_index=True)[1])].copy()
    for graph, shifts in (distinct, None), (edge_index, rng.integers(-1, 2, (edges, 3)) * rng.integers(0, 2, 3)):
        size = None if spare is None else reference.triplets(graph, nodes, shifts=shifts).shape[1] + spare
        arguments = graph, nodes, size, is_padded, shifts
        assert_equal(run("triplets", *arguments), reference.triplets(*arguments), dtype)


@eager
@pytest.mark.parametrize("cells", [None, (1, 1, 1), (2, 1, 1), (2, 2, 2)], ids=str)
def test_copper_has_132_angles_an_atom_in_any_cell(cells):
    corners = np.r_[np.zeros((1, 3)), (1 - np.eye(3)) / 2]
    pos = corners[:1] if cells is None else np.concatenate([corners + cell for cell in np.ndindex(cells)])
    cell = corners[1:] if cells is None else np.diag(cells)
    edge_index, shifts = run("radius_graph_pbc", array(3.61 * pos), 3.0, array(3.61 * cell))
    assert run("triplets", edge_index, len(pos), shifts=shifts).shape == (2, 132 * len(pos))
    if len(pos) < 32:
        with raises(ValueError, "triplets", "is there twice", "shifts"):
            run("triplets", edge_index, len(pos))


@cpu_only
def test_triplets_cost_what_they_return():
    half = np.arange(1_000_000) % 2
    there_and_back = np.c_[np.stack([half, 1 - half]), [2, 0], [2, 1]]
    assert run("triplets", there_and_back, 3, shifts=np.zeros((1_000_002, 3), np.int32)).shape == (2, 1_000_000)
    leaves = np.arange(1, 1_000_001)
    with raises(ValueError, "triplets", "999999000000"):
        run("triplets", np.c_[np.stack([leaves, 0 * leaves]), np.stack([0 * leaves, leaves])], 1_000_001)


POINTS, PATH = array([[0, 0], [1, 0], [0, 2]]), ints([[0, 1, 2], [1, 2, 3]])
BAD = [
    ("fps", (array([[0, 1], [nan, 2]]),), {}, ValueError, "x[1, 0] = nan is not finite"),
    ("fps", (POINTS, ints([0, 1, 0])), {}, ValueError, "batch[2] = 0 is below the 1"),
    ("fps", (POINTS, ints([-1, 0, 0])), {}, ValueError, "batch[0] = -1 is negative"),
    ("fps", (POINTS, ints([0, 0])), {}, ValueError, "batch must have shape [3]"),
    ("fps", (POINTS,), {"ratio": 1.5}, ValueError, "ratio = 1.5"),
    ("fps", (POINTS,), {"ratio": 0}, ValueError, "ratio = 0"),
    ("fps", (POINTS,), {"ratio": nan}, ValueError, "ratio = nan"),
    ("fps", (POINTS,), {"ratio": "half"}, TypeError, "ratio must be one number"),
    ("fps", (POINTS,), {"count": -1}, ValueError, "count = -1 is negative"),
    ("fps", (POINTS, ints([0, 1, 2])), {"size": 2}, ValueError, "there are 3 results, more than size = 2"),
    ("grid_cluster", (array([[0, inf]]), 1), {}, ValueError, "pos[0, 1] = inf is not finite"),
    ("grid_cluster", (POINTS, [1, -0.5]), {}, ValueError, "size = -0.5 on axis 1 is not above 0"),
    ("grid_cluster", (POINTS, 0), {}, ValueError, "size = 0 on axis 0"),
    ("grid_cluster", (POINTS, 1, [0, nan]), {}, ValueError, "start[1] = nan is not finite"),
    ("grid_cluster", (POINTS, 1, 0, [1, -1]), {}, ValueError, "end is below start on axis 1"),
    ("grid_cluster", (POINTS, [1, 1, 1]), {}, ValueError, "one for each of the 2 axes"),
    ("grid_cluster", (POINTS, "1"), {}, TypeError, "size must be a Tensor, or numbers"),
    ("graclus_cluster", (*PATH, None, 3), {}, ValueError, "col[2] = 3 is out of range for size 3"),
    ("graclus_cluster", (-PATH[0], PATH[1]), {}, ValueError, "row[1] = -1 is negative"),
    ("graclus_cluster", (*PATH, array([1, 2])), {}, ValueError, "weight must have shape [3]"),
    ("triplets", (PATH, 3), {}, ValueError, "edge_index[1, 2] = 3 is out of range for size 3"),
    ("triplets", (PATH - 1, 4), {}, ValueError, "edge_index[0, 0] = -1 is negative"),
    ("triplets", (PATH.T.copy(), 4), {}, ValueError, "2 rows, got shape [3, 2]"),
    ("triplets", (PATH[:, [0, 2, 1, 2]].copy(), 4), {}, ValueError, "edge_index[:, 1] is there twice"),
    ("triplets", (PATH, 4), {"shifts": PATH}, ValueError, "shifts"),
    ("triplets", (PATH, 4), {"shifts": np.eye(3, dtype=np.float32)}, TypeError, "shifts"),
    ("triplets", (PATH, 4, 1), {}, ValueError, "there are 2 results, more than size = 1"),
]


@eager
def test_bad_input():
    for name, arguments, options, kind, message in BAD:
        with raises(kind, name, message):
            run(name, *arguments, **options)


def pooled(x, batch, edge_index, row, col, seed):
    return (
        x.fps(ratio=100 / 732, seed=seed),
        ms.ops.fps(x, batch, random_start=False, size=30),
        x.grid_cluster([0.5, 1.0], -2.0),
        ms_ops_gnn.graclus_cluster(row, col, None, 9, seed),
        edge_index.triplets(9, size=99),
    )


def unsized(x, batch):
    return ms_ops_gnn.fps(x, batch, seed=1)


def example(seed):
    rng = np.random.default_rng(seed)
    edge_index = np.stack(np.divmod(rng.permutation(81)[:20], 9))
    return lattice(seed, 40, 2), np.sort(rng.integers(0, 4, 40)), edge_index, *edge_index, ints([seed])


def expected_pooled(x, batch, edge_index, row, col, seed):
    return (
        reference.fps(x, ratio=100 / 732, seed=seed.item()),
        reference.fps(x, batch, random_start=False, size=30),
        reference.grid_cluster(x, [0.5, 1], -2),
        reference.graclus_cluster(row, col, None, 9, seed.item()),
        reference.triplets(edge_index, 9, 99),
    )


@pytest.mark.any_route
def test_fixed_sizes_compile_and_map():
    compiled, examples = ms.jit(pooled), [example(seed) for seed in (1, 2)]
    mapped = to_arrays(ms.vmap(pooled)(*(ms.Tensor(np.stack(parts)) for parts in zip(*examples))))
    for number, arguments in enumerate(examples):
        results = to_arrays(compiled(*map(ms.Tensor, arguments)))
        for result, stacked, expected in zip(results, mapped, expected_pooled(*arguments)):
            assert_equal(result, expected)
            assert_equal(stacked[number], expected)
    with raises(ValueError, "fps", "under vmap it needs size"):
        ms.vmap(unsized)(ms.Tensor(lattice(0, 2, 3)), ms.Tensor([[0, 0, 1], [0, 1, 1]]))
