"""The searches for neighbours, against every distance in float64."""

import os

import mindspore as ms
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ops.padded_search import search
from support import FLOATS, array, assert_close, bits, check, ints, raises, reference, run, to_arrays, to_tensors

import ms_ops_gnn

eager = pytest.mark.eager
on_cpu = pytest.mark.skipif(
    os.environ.get("MS_OPS_GNN_TEST_DEVICE", "CPU") != "CPU", reason="Ascend compares in float32, and every pair"
)
CUBE = np.eye(3, dtype=np.float32)


def line(*values):
    return array(values)[:, None]


def spread(kind, count, dims, rng):
    """Points as real data has them."""
    points = rng.random((count, dims))
    if kind == "surface":
        points = (points - 0.5) / np.linalg.norm(points - 0.5, axis=1, keepdims=True)
    elif kind == "clumps":
        points = points * np.where(rng.random((count, 1)) < 0.01, 1e6, 1e-3) + rng.integers(0, 2, (count, 1))
    elif kind == "copies":
        points = np.where(rng.random((count, 1)) < 0.7, points[rng.integers(0, 3, count)], points)
    elif kind == "lattice":
        points = rng.integers(0, 1 + max(1, round(count ** (1 / dims))), (count, dims)) * 0.1
    elif kind == "curve":
        points = np.sin(points[:, :1] * np.arange(1, dims + 1))
    return points * 8 + 1e6 if kind == "far" else points


KINDS = ["even", "surface", "clumps", "copies", "lattice", "curve", "far"]


@eager
@given(st.integers(0, 2**32), st.sampled_from([0, 1, 2, 3, 5, 20]), st.integers(0, 12), st.sampled_from(FLOATS))
def test_small_clouds_full_of_ties(seed, dims, k, dtype):
    rng = np.random.default_rng(seed)
    x, y = (array(rng.integers(-3, 4, (rng.integers(30), dims)), dtype) for _ in range(2))
    batch_x, batch_y = (np.sort(rng.choice([0, 2, 3, 2**40], len(points))) for points in (x, y))
    r, loop, cap = float(np.sqrt(rng.integers(4 * dims + 2))), bool(rng.integers(2)), k if k < 9 else None
    flow = str(rng.choice(["source_to_target", "target_to_source"]))
    check("knn", x, y, k, batch_x, batch_y)
    check("knn_graph", x, k, batch_x, loop, flow)
    check("radius", x, y, r, batch_x, batch_y, cap)
    check("radius_graph", x, r, batch_x, loop, cap, flow)
    check("nearest", x, np.r_[y, x[:1]])


@on_cpu
@pytest.mark.parametrize(("dims", "count"), [(1, 300), (2, 700), (3, 4200), (7, 2100), (17, 1100)])
@pytest.mark.parametrize("kind", KINDS)
def test_large_clouds(kind, dims, count):
    rng = np.random.default_rng(dims)
    x = spread(kind, count, dims, rng).astype(("float32", "float64")[(KINDS.index(kind) + dims) % 3 == 0])
    y = np.r_[x[:260], x[-10:] * 3 + 1]
    r = float(np.median(np.sort(np.linalg.norm(x[:20, None].astype(float) - x, axis=2))[:, 25])) or 0.01
    check("knn", x, y, 9)
    check("radius", x, y[200:], r, max_num_neighbors=20)
    check("radius", x, y[240:], r, max_num_neighbors=None)
    # A graph's first lists are those of its first points, less themselves.
    first = {"x": x, "y": x[:60], "batch_x": None, "batch_y": None, "size": None, "loop": False}
    for edges, k, reach in ((run("knn_graph", x, 16), 16, None), (run("radius_graph", x, r, None, False, 32), 32, r)):
        assert_close(edges[::-1, edges[1] < 60], search(k=k, r=reach, **first))


@eager
@pytest.mark.parametrize(("dims", "count", "k"), [(2, 2100, 3), (2, 2100, 1100), (400, 70, 5)])
def test_more_points_neighbours_and_dimensions_than_a_tile_holds(dims, count, k):
    x = array(np.random.default_rng(0).integers(-40, 40, (count, dims)))
    check("knn", x, x[:2] + 1, k)
    check("radius", x, x[:2] + 1, 30.0 * dims**0.5, max_num_neighbors=k)


@eager
@pytest.mark.parametrize("scale", [2.0**-140, 2.0**-70, 2.0**70, 2.0**120])
def test_squares_neither_overflow_nor_underflow(scale):
    x = array(np.random.default_rng(0).integers(-20, 20, (40, 3)) * scale)
    check("knn_graph", x, 4)
    check("radius_graph", x, 13 * scale)


@on_cpu
@pytest.mark.parametrize("scale", [2.0**-1000, 2.0**1000])
def test_nor_do_they_in_float64(scale):
    x = np.random.default_rng(0).random((300, 3))
    assert_close(run("radius_graph", x * scale, 0.3 * scale), reference.radius_graph(x, 0.3))


@eager
def test_coincident_points_give_no_extra_neighbour_and_no_loop():
    x = np.zeros((5, 2), np.float32)
    assert run("knn_graph", x, 2).tolist() == [[1, 2, 0, 2, 0, 1, 0, 1, 0, 1], [0, 0, 1, 1, 2, 2, 3, 3, 4, 4]]
    assert_close(run("radius_graph", x, 1.0, max_num_neighbors=2), run("knn_graph", x, 2))


@on_cpu
@pytest.mark.parametrize("dims", [3, 40])
def test_thousands_of_equal_points(dims):
    sources, targets = run("knn_graph", np.ones((20000, dims), np.float32), 3)
    assert (sources[12:].reshape(-1, 3) == [0, 1, 2]).all() and (targets == np.arange(60000) // 3).all()


@eager
def test_a_cap_keeps_the_nearest_and_not_one_corner():
    x = line(*range(-20, 21))
    assert run("radius", x, line(0), 100.0, max_num_neighbors=5)[1].tolist() == [18, 19, 20, 21, 22]
    sources, targets = run("radius_graph", x, 100.0, max_num_neighbors=4)
    assert sources[targets == 20].tolist() == [18, 19, 21, 22]


@eager
def test_an_empty_cloud_gives_no_edges_and_has_no_nearest():
    x, y, batch_x, batch_y = line(0, 1, 2), line(0, 1, 2), ints([0, 2, 2]), ints([0, 1, 2])
    assert run("knn", x, y, 5, batch_x, batch_y).tolist() == [[0, 2, 2], [0, 2, 1]]
    assert run("radius", x, y, 9.0, batch_x, batch_y).tolist() == [[0, 2, 2], [0, 1, 2]]
    assert run("nearest", x, y, batch_x, batch_y).tolist() == [0, 2, 2]
    with raises(ValueError, "nearest", "x[1] has no nearest point: cloud 1 has none in y"):
        run("nearest", y, x, batch_y, batch_x)
    with raises(ValueError, "nearest", "cloud 0 has none in y"):
        run("nearest", x, y[:0])


@pytest.mark.parametrize("mode", [pytest.param(lambda f: f, marks=eager), ms.jit], ids=["eager", "jit"])
def test_r_is_exclusive_and_is_not_rounded(mode):
    """The nearest float32 to the root of 5 is above it."""
    x = ms.Tensor(array([[0, 0], [1, 2]]))

    def at(x):
        return ms_ops_gnn.radius_graph(x, 2.23606797749979)

    def above(x):
        return ms_ops_gnn.radius_graph(x, 2.23606797749980)

    assert [mode(edges)(x).asnumpy().shape[1] for edges in (at, above)] == [0, 2]


@eager
def test_cosine_ranks_by_angle():
    x = array([[0, 0], [9, 9], [-1, 0], [0, 3], [1, 1], [50, 1], [0, -2]])
    assert run("knn", x, array([[2, 0]]), 7, cosine=True)[1].tolist() == [5, 1, 4, 0, 3, 6, 2]
    check("knn_graph", array(np.random.default_rng(0).normal(size=(40, 5))), 3, cosine=True)


@on_cpu
@pytest.mark.parametrize("dims", [3, 30])
def test_cosine_on_sparse_features(dims):
    rng = np.random.default_rng(0)
    x = array(rng.random((400, dims)) * (rng.random((400, dims)) < 1.5 / dims))
    check("knn_graph", x, 70, cosine=True)


@st.composite
def crystals(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    cells = np.tril(rng.integers(-6, 7, (3, 3, 3)), -1) / 4 + np.eye(3) * rng.integers(4, 14, (3, 3, 1)) / 4
    pbc = draw(st.tuples(*[st.booleans()] * 3) | st.just((True,) * 3) | st.just(rng.random((3, 3)) < 0.6))
    is_shared = rng.integers(2)
    is_needed = np.any(pbc, 0) if is_shared and np.ndim(pbc) == 2 else pbc
    cells = cells[:, rng.permutation(3)] * np.where(is_needed, 1, rng.integers(2))[..., None]
    atoms = draw(st.integers(0, 6))
    return {
        "pos": array(rng.integers(-80, 80, (atoms, 3)) / 4 * np.where(np.all(pbc), 1, 1 / 8)),
        "r": draw(st.sampled_from([0.5, 1.5, 2.25])),
        "cell": array(cells[0] if is_shared else cells),
        "pbc": pbc,
        "batch": np.sort(rng.integers(0, 3, atoms)),
        "max_num_neighbors": draw(st.sampled_from([None, None, 1, 7])),
        "keep_ties": draw(st.booleans()),
    }


@eager
@given(crystals())
def test_skewed_thin_and_partly_periodic_cells_with_atoms_outside(crystal):
    check("radius_graph_pbc", **crystal)


@eager
@pytest.mark.parametrize("dtype", ["float32", pytest.param("float64", marks=on_cpu)])
@pytest.mark.parametrize(("cap", "shells"), [(1, 12), (12, 12), (13, 18), (19, 42)])
def test_whole_shells_of_copper_in_any_cell(cap, shells, dtype):
    rng = np.random.default_rng(cap)
    primitive = 1.805 * (1 - np.eye(3))
    cells = np.stack([primitive, ints([[1, 0, 0], [1, 1, 0], [0, -1, 1]]) @ primitive, 3.61 * np.eye(3)])
    turn = np.linalg.qr(rng.normal(size=(3, 3)))[0]
    pos = np.r_[np.zeros((3, 3)), primitive] + rng.normal(size=3) * 5
    pos, cells, batch = array(pos @ turn, dtype), array(cells @ turn, dtype), ints([0, 1, 2, 2, 2, 2])
    edges, _ = run("radius_graph_pbc", pos, 4.7, cells, True, batch, cap, keep_ties=True)
    assert np.bincount(edges[1]).tolist() == [shells] * 6


@on_cpu
def test_ties_in_a_large_crystal_with_no_radius():
    pos = array(np.indices((9, 9, 9)).reshape(3, -1).T * 1.1)
    tied = run("radius_graph_pbc", pos, np.inf, CUBE * 9.9, max_num_neighbors=7, keep_ties=True)
    assert tied[0].shape == (2, 18 * len(pos))
    assert_close(tied, run("radius_graph_pbc", pos, 1.7, CUBE * 9.9))


@eager
@pytest.mark.parametrize(("count", "share"), [(0, 0.5), (7, 1), (30, 0.3), (300, 0.9)])
@pytest.mark.parametrize("is_at_end", [False, True])
def test_padding_is_not_read_and_is_in_no_result(count, share, is_at_end):
    rng = np.random.default_rng(count)

    def padded_cloud():
        is_padding = rng.random(count) < share
        is_padding = np.sort(is_padding) if is_at_end else is_padding
        batch = np.where(is_padding, rng.choice([-1, -7], count), np.sort(rng.integers(0, 2, count)))
        junk = rng.choice([0, np.nan, np.inf, 1e38], (count, 3))
        return array(np.where(is_padding[:, None], junk, rng.integers(-4, 5, (count, 3)))), batch

    (x, batch_x), (y, batch_y) = padded_cloud(), padded_cloud()
    check("knn", x, y, 3, batch_x, batch_y, ignore_negative=True)
    check("knn_graph", x, 2, batch_x, size=90, ignore_negative=True)
    check("radius", x, y, 4.0, batch_x, batch_y, 3, ignore_negative=True)
    check("radius_graph", x, 4.0, batch_x, flow="target_to_source", ignore_negative=True)
    check("nearest", y, x, batch_y, batch_x, ignore_negative=True)
    check("fps", x, batch_x, seed=3, ignore_negative=True)
    pbc = [[True, False, True], [True] * 3]
    check("radius_graph_pbc", x, 4.0, CUBE * 9, pbc, batch_x, 2, keep_ties=True, ignore_negative=True)


@eager
def test_errors_among_padding_name_the_callers_rows():
    x = line(np.nan, 0, 1, np.inf, 2)
    with raises(ValueError, "knn_graph", "x[3, 0] = inf is not finite"):
        run("knn_graph", x, 1, ints([-1, 0, -1, 0, 0]), ignore_negative=True)
    with raises(ValueError, "fps", "batch[4] = 0 is below the 1 before it"):
        run("fps", x, ints([-1, 0, 1, -1, 0]), ignore_negative=True)
    with raises(ValueError, "nearest", "x[4] has no nearest point: cloud 1 has none in y"):
        run("nearest", x, x, ints([-1, 0, 0, -1, 1]), ints([-1, 0, 0, -1, -1]), ignore_negative=True)
    with raises(ValueError, "radius_graph_pbc", "batch[2] = 1 is out of range"):
        run("radius_graph_pbc", X, 1.0, CUBE[None], True, ints([-1, 0, 1]), ignore_negative=True)


def test_a_compiled_search_takes_pbc_as_an_input_or_a_constant():
    pos, batch = np.zeros((3, 3), np.float32), ints([0, 1, -1])

    def searches(module, pos, cell, pbc, batch):
        given = module.radius_graph_pbc(pos, 1.25, cell, pbc, batch, 1, 12, True, True)
        fixed = module.radius_graph_pbc(
            pos, 1.25, cell, ((True, False, False), (False, True, True)), batch, None, 9, False, True
        )
        return given + fixed

    @ms.jit
    def ours(pos, cell, pbc, batch):
        return searches(ms_ops_gnn, pos, cell, pbc, batch)

    for pbc in np.array([[[1, 1, 1], [0, 0, 0]], [[0, 1, 0], [1, 1, 0]]], bool):
        assert_close(to_arrays(ours(*to_tensors((pos, CUBE, pbc, batch)))), searches(reference, pos, CUBE, pbc, batch))


@eager
def test_an_atom_meets_its_own_images():
    edges, shifts = run("radius_graph_pbc", array([[7.5, 0, -3]]), 1.25, CUBE, size=7)
    assert edges.tolist() == [[0] * 6 + [-1]] * 2
    assert shifts.tolist() == [[-1, 0, 0], [0, -1, 0], [0, 0, -1], [0, 0, 1], [0, 1, 0], [1, 0, 0], [0, 0, 0]]
    assert_close(run("radius_graph_pbc", array([[0, 0, 0]]), np.inf, CUBE, max_num_neighbors=6)[1], shifts[:6])


@on_cpu
def test_a_large_cell_and_the_same_lattice_badly_skewed():
    rng = np.random.default_rng(0)
    pos, skew = array(rng.random((120, 3)) * 30 - 10), ints([[1, 0, 0], [300, 1, 0], [-200, 400, 1]])
    check("radius_graph_pbc", pos, 2.5, CUBE * 8)
    check("radius_graph_pbc", pos, 2.5, CUBE * 8, max_num_neighbors=30)
    edges, shifts = run("radius_graph_pbc", pos, 2.5, CUBE * 8)
    skewed_edges, skewed_shifts = run("radius_graph_pbc", pos, 2.5, skew * 8.0)
    assert_close((skewed_edges, skewed_shifts @ skew), (edges, shifts))


@on_cpu
def test_the_same_edges_on_any_number_of_threads(restore_threads):
    rng = np.random.default_rng(0)
    sizes = np.r_[rng.integers(0, 30, 500), 20000, 900]
    x, batch = array(spread("copies", sizes.sum(), 3, rng)), np.repeat(np.arange(len(sizes)), sizes)
    results = set()
    for threads in (1, 2, 7):
        ms_ops_gnn.set_num_threads(threads)
        periodic = run("radius_graph_pbc", x, 0.1, CUBE, batch=batch, max_num_neighbors=9)
        results.add(
            bits((run("knn", x, x + 0.01, 5, batch, batch), run("radius_graph", x, 0.1, batch, False, 32), periodic))
        )
    assert len(results) == 1


X, BAD = array([[0, 0, 0], [1, 0, 0], [0, 2, 0]]), array([[0, 0, 0], [0, 0, np.nan], [-np.inf, 0, 0]])
FLAT = array([[1, 0, 0], [0, 1, 0], [1, 1, 0]])


@eager
@pytest.mark.parametrize(
    ("kind", "name", "arguments", "words"),
    [
        (ValueError, "knn", (X, BAD, 1), "y[1, 2] = nan is not finite"),
        (ValueError, "nearest", (BAD[::-1].copy(), X), "x[0, 0] = -inf is not finite"),
        (ValueError, "radius_graph_pbc", (X, 1.0, BAD), "cell[1, 2] = nan is not finite"),
        (ValueError, "knn_graph", (X, 1, ints([0, 1, 0])), "batch[2] = 0 is below the 1 before it"),
        (ValueError, "nearest", (X, X, ints([-1, 0, 0]), ints([0, 0, 0])), "batch_x[0] = -1 is negative"),
        (ValueError, "knn", (X, X, 1, ints([0, 0, 1])), "batch_x and batch_y must be given together"),
        (ValueError, "knn", (X, X[:, :2].copy(), 1), "y has 2 coordinates to a point, and x has 3"),
        (TypeError, "knn", (X, None, 1), "y must be a Tensor"),
        (ValueError, "knn_graph", (X, -1), "k = -1 is negative"),
        (ValueError, "knn_graph", (X, 1, None, False, "up"), "unknown flow 'up'"),
        (ValueError, "knn_graph", (X, 2, None, False, "source_to_target", False, 5), "6 results, more than size = 5"),
        (ValueError, "radius", (X, X, 1.5, None, None, 32, 4), "there are 5 results, more than size = 4"),
        (ValueError, "radius_graph", (X, -0.5), "r = -0.5 is not a number of at least 0"),
        (ValueError, "radius_graph", (X, float("nan")), "r = nan"),
        (TypeError, "radius_graph", (X, None), "r must be a number"),
        (ValueError, "radius_graph", (X, 1, None, False, -1), "max_num_neighbors = -1 is negative"),
        (ValueError, "radius_graph_pbc", (X, 1.0, FLAT), "cell is singular"),
        (ValueError, "radius_graph_pbc", (X, 1.0, np.stack([CUBE, FLAT]), True, ints([0, 1, 1])), "cell[1] is sing"),
        (ValueError, "radius_graph_pbc", (X, 1.0, CUBE[None], True, ints([0, 0, 1])), "batch[2] = 1 is out of range"),
        (ValueError, "radius_graph_pbc", (X, 1.0, np.stack([CUBE] * 2)), "2 cells, so it needs batch"),
        (ValueError, "radius_graph_pbc", (X, 1e4, CUBE), "r reaches more than 16777216 images of cell"),
        (ValueError, "radius_graph_pbc", (X * 1e7, 1.0, CUBE), "pos[1] lies more than 4194304 cells from the origin"),
        (TypeError, "radius_graph_pbc", (X, 1.0, CUBE, (True, False)), "pbc must be three bools"),
        (TypeError, "radius_graph_pbc", (X, 1.0, CUBE, ints([1, 0, 1])), "pbc"),
        (ValueError, "radius_graph_pbc", (X, 1.0, CUBE, np.ones((2, 3), bool)), "pbc has 2 rows, so it needs batch"),
        (ValueError, "radius_graph_pbc", (X, 1.0, CUBE[None], np.ones((2, 3), bool), ints([0, 0, 0])), "pbc"),
        (ValueError, "radius_graph_pbc", (X, 1.0, CUBE, [[True] * 3], ints([0, 0, 1])), "batch[2] = 1 is out of range"),
        (ValueError, "fps", (X, ints([0, 0, -1])), "call ms_ops_gnn.fps with ignore_negative=True"),
    ],
)
def test_errors(kind, name, arguments, words):
    with raises(kind, name, words):
        run(name, *arguments)


@on_cpu
def test_too_many_edges_are_counted_and_not_stored():
    x = array(np.random.default_rng(0).random((200000, 3)))
    with raises(ValueError, "knn_graph", "an output of size [2, 39999800000]"):
        run("knn_graph", x, 10**6)
    with raises(ValueError, "radius_graph", "there are 8997000 results, more than size = 10"):
        run("radius_graph", x[:3000], 2.0, max_num_neighbors=None, size=10)
    with raises(ValueError, "radius_graph", "an output of about 39999800000 edges is too large"):
        run("radius_graph", x, 2.0, max_num_neighbors=None)
    with raises(ValueError, "radius_graph_pbc", "a part of the output of size [870870079500, 5]"):
        run("radius_graph_pbc", x[:3000], 30.0, CUBE)


@on_cpu
def test_a_dense_start_is_not_taken_for_too_many_edges(restore_threads):
    """At the rate of the first points there would be 6e9 edges, so the search only counts, and is then repeated."""
    ms_ops_gnn.set_num_threads(1)
    x = np.arange(-1999, 3e6, dtype=np.float32).clip(0)
    edges = run("radius_graph", x, 0.5, loop=True, max_num_neighbors=None)
    assert (edges[:, : 2000**2] == np.indices((2000, 2000)).reshape(2, -1)[::-1]).all()
    assert (edges[:, 2000**2 :] == np.arange(2000, len(x))).all()


def test_vmap():
    x = array(np.random.default_rng(0).integers(0, 9, (2, 6, 3)) / 4)

    def searches(module, x, cell):
        edges, shifts = module.radius_graph_pbc(x, 1.0, cell, size=40)
        return module.knn_graph(x, 2), module.radius(x, x, 1.5, size=36), module.nearest(cell, x), edges, shifts

    def ours(x, cell):
        return searches(ms_ops_gnn, x, cell)

    def unsized(x):
        return ms_ops_gnn.radius_graph(x, 1.0)

    mapped = ms.vmap(ours, (0, None))(*to_tensors((x, CUBE * 2)))
    assert_close(to_arrays(mapped), tuple(map(np.stack, zip(*(searches(reference, one, CUBE * 2) for one in x)))))
    with raises(ValueError, "radius_graph", "under vmap it needs size"):
        ms.vmap(unsized)(ms.Tensor(x))


@eager
def test_there_is_no_cap_unless_one_is_given():
    x = line(*range(40))
    assert run("radius_graph", x, 99.0).shape == (2, 40 * 39) and run("radius", x, x, 99.0).shape == (2, 40 * 40)


@on_cpu
@pytest.mark.parametrize(("atoms", "cap"), [(2, None), (5, 99), (70, None), (70, 999)])
def test_every_edge_has_its_reverse_when_r_is_the_lattice_constant(atoms, cap):
    for seed in range(60 if atoms < 9 else 3):
        rng = np.random.default_rng(seed)
        a = rng.uniform(2, 6)
        pos = a * (rng.integers(-4, 8, (atoms, 3)) / 4 + rng.random(3))
        edges, shifts = run("radius_graph_pbc", pos, a, a * np.eye(3), max_num_neighbors=cap)
        forth, back = np.c_[edges.T, shifts], np.c_[edges[::-1].T, -shifts]
        assert set(map(tuple, forth)) == set(map(tuple, back))
        assert_close((edges, shifts), reference.radius_graph_pbc(pos, a, a * np.eye(3)))


@eager
def test_a_cap_bounds_the_images_of_a_short_axis():
    _, shifts = run("radius_graph_pbc", array([[1, 2, 0]]), 5.0, array(np.diag([64, 64, 2**-22])), True, None, 4)
    assert shifts.tolist() == [[0, 0, step] for step in (-2, -1, 1, 2)]


@on_cpu
@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(("dims", "kind"), [(2, "line"), (3, "line"), (4, "line"), (3, "sphere"), (3, "centre")])
def test_slanted_and_curved_clouds_from_afar(dims, kind, dtype):
    """There are enough long descents for the tree to turn its boxes."""
    rng = np.random.default_rng(0)
    if kind == "line":
        x, y = rng.random((2, 6000, 1)).repeat(dims, 2)
        y[:, :2] += [40, -40]
    else:
        x, y = spread("surface", 6000, dims, rng), rng.normal(size=(2000, dims)) * (1e-3 if kind == "sphere" else 1e-7)
    x, y = x.astype(dtype), y.astype(dtype)
    for k in (1, 5):
        assert_close(run("knn", x, y, k)[1].reshape(-1, k)[::40].ravel(), reference.knn(x, y[::40], k)[1])
