"""`spherical_harmonics` and `edge_vectors`, against SciPy and NumPy."""

import mindspore as ms
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import FLOATS, array, assert_close, ints, raises, rotations, to_arrays, to_tensors

from ms_ops_gnn import utils


def harmonics(*arguments):
    return to_arrays(utils.spherical_harmonics(*to_tensors(arguments)))


def vectors_of(*arguments, **options):
    return to_arrays(utils.edge_vectors(*to_tensors(arguments), **to_tensors(options)))


def true_vectors(pos, edge_index, shifts, cell, batch):
    (source, target), pos, cell = edge_index, pos.astype(float), cell.astype(float)
    vectors = pos[source] - pos[target] + np.einsum("ei,eij->ej", shifts, cell[batch[target]])
    return np.where((edge_index >= 0).all(0)[:, None], vectors, 0)


def crystals(rng, edges=9, dtype="float32"):
    """Two cells and a padded atom. A third of the edges have a negative end."""
    batch = ints([0, 0, 1, 1, 1, -1])
    edge_index = np.where(rng.random(edges) < 0.5, rng.integers(0, 2, (2, edges)), rng.integers(2, 5, (2, edges)))
    edge_index[rng.integers(2), ::3] = -1
    pos, cell = array(rng.standard_normal((6, 3)), dtype), array(rng.standard_normal((2, 3, 3)), dtype)
    return pos, edge_index, rng.choice([-2, -1, 1, 2], (edges, 3)), cell, batch


@pytest.mark.eager
@settings(max_examples=15)
@given(
    shape=st.lists(st.integers(0, 4), max_size=2),
    lmax=st.integers(0, 8),
    normalize=st.booleans(),
    normalization=st.sampled_from(["component", "norm", "integral"]),
    dtype=st.sampled_from(FLOATS),
)
def test_harmonics_of_any_degree(shape, lmax, normalize, normalization, dtype):
    vectors = array(np.random.default_rng(lmax).uniform(-1, 1, (*shape, 3)), dtype)
    arguments = vectors, lmax, normalize, normalization
    assert_close(harmonics(*arguments), rotations.harmonics(*arguments), dtype)


@pytest.mark.eager
def test_harmonics_of_zeros_and_in_any_unit():
    assert_close(harmonics(array([[0, 0, 0], [3, 0, -4]]), 1, True, "norm"), array([[1, 0, 0, 0], [1, 0.6, 0, -0.8]]))
    for unit in (1e-30, 1e30):
        assert_close(harmonics(array([1, -2, 3]) * np.float32(unit), 3), rotations.harmonics(array([1, -2, 3]), 3))


@pytest.mark.eager
@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("edges", [0, 9])
def test_edge_vectors(dtype, edges):
    pos, edge_index, shifts, cell, batch = given = crystals(np.random.default_rng(0), edges, dtype)
    assert_close(vectors_of(*given, True), true_vectors(*given), dtype)
    in_one = true_vectors(pos, edge_index, shifts, cell, batch * 0)
    for one, clouds in ((cell[0], None), (cell[0], batch), (cell[:1], None)):
        assert_close(vectors_of(pos, edge_index, array(shifts), one, clouds, True), in_one, dtype)
    real = edge_index[:, (edge_index >= 0).all(0)].astype(np.int32)
    assert_close(vectors_of(pos, real), pos[real[0]] - pos[real[1]], dtype)


def in_mode(function, mode):
    return ms.jit(function) if mode == "jit" else function


@pytest.mark.skipif("float64" not in FLOATS, reason="finite differences need float64")
@pytest.mark.parametrize("mode", ["eager", "jit"])
def test_first_and_second_derivatives_with_padded_edges(mode):
    rng = np.random.default_rng(1)
    pos, edge_index, shifts, cell, batch = crystals(rng, dtype="float64")
    weights, along_pos, along_cell = (rng.standard_normal(shape) for shape in ((9, 25), pos.shape, cell.shape))
    edges, images, clouds, factors, by_pos, by_cell = to_tensors(
        (edge_index, shifts, batch, weights, along_pos, along_cell)
    )

    def energy(pos, cell):
        out = utils.spherical_harmonics(utils.edge_vectors(pos, edges, images, cell, clouds, True), 4)
        return (out * factors).sum()

    def slope(pos, cell):
        of_pos, of_cell = ms.grad(energy, (0, 1))(pos, cell)
        return (of_pos * by_pos).sum() + (of_cell * by_cell).sum()

    def both(pos, cell):
        return ms.value_and_grad(slope, (0, 1))(pos, cell)

    def true_slope(pos, cell, step=1e-4):
        real, ends = (edge_index >= 0).all(0), []
        for size in (step, -step):
            vectors = true_vectors(pos + size * along_pos, edge_index, shifts, cell + size * along_cell, batch)
            ends.append((rotations.harmonics(vectors[real], 4) * weights[real]).sum())
        return (ends[0] - ends[1]) / (2 * step)

    first, second = to_arrays(in_mode(both, mode)(*to_tensors((pos, cell))))
    np.testing.assert_allclose(first, true_slope(pos, cell), 1e-5)
    for gradient, (on_pos, on_cell) in zip(second, np.eye(2) * 1e-4):
        other = rng.standard_normal(gradient.shape)
        move = (on_pos * other, 0) if on_pos else (0, on_cell * other)
        change = true_slope(pos + move[0], cell + move[1]) - true_slope(pos - move[0], cell - move[1])
        np.testing.assert_allclose((gradient * other).sum(), change / 2e-4, 1e-4)


@pytest.mark.eager
def test_second_derivatives_are_finite_at_a_vector_of_zeros():
    def slope(vectors):
        return ms.grad(lambda v: utils.spherical_harmonics(v, 4).sum())(vectors).sum()

    assert np.isfinite(ms.grad(slope)(ms.ops.zeros((2, 3))).asnumpy()).all()


@pytest.mark.eager
def test_what_a_padded_edge_is_given_reaches_no_gradient():
    pos, edge_index, shifts, cell, batch = to_tensors(crystals(np.random.default_rng(2)))
    differentiate = ms.ops.GradOperation(get_all=True, sens_param=True)
    gradients = differentiate(lambda pos, cell: utils.edge_vectors(pos, edge_index, shifts, cell, batch, True))
    clean, dirty = np.ones((2, 9, 3), np.float32)
    dirty[::3] = np.nan
    assert_close(*(to_arrays(gradients(pos, cell, ms.Tensor(weights))) for weights in (dirty, clean)))


@pytest.mark.eager
def test_bad_input():
    pos, edge_index, shifts, cell, batch = crystals(np.random.default_rng(0))
    good = {"pos": pos, "edge_index": edge_index, "shifts": shifts, "cell": cell, "batch": batch}
    for kind, change, *words in [
        (ValueError, {"cell": None}, "cell is None"),
        (ValueError, {"shifts": None}, "shifts is None"),
        (ValueError, {"batch": None}, "2 cells", "batch"),
        (ValueError, {"batch": batch[1:]}, "batch has 5"),
        (ValueError, {"batch": batch + 1}, "batch[2] = 2"),
        (ValueError, {"shifts": shifts[1:]}, "[9, 3]"),
        (ValueError, {"cell": cell[:, :2]}, "cell must have shape"),
        (ValueError, {"pos": pos[0]}, "pos must have shape"),
        (TypeError, {"pos": batch}, "pos"),
        (ValueError, {"edge_index": edge_index * 0 + [[0], [6]]}, "edge_index[1, 0] = 6"),
        (ValueError, {"ignore_negative": False}, "= -1"),
    ]:
        with raises(kind, "edge_vectors", *words):
            vectors_of(**{"ignore_negative": True} | good | change)
    for kind, arguments, word in [
        (ValueError, (pos[:, :2], 1), "[..., 3]"),
        (TypeError, (shifts, 1), "vectors"),
        (ValueError, (pos, -1), "lmax"),
        (TypeError, (pos, [0, 1]), "lmax"),
        (ValueError, (pos, 1, True, "unit"), "'unit'"),
    ]:
        with raises(kind, "spherical_harmonics", word):
            harmonics(*arguments)
