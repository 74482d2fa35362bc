"""Random shapes, broadcasts, dtypes and special values against the reference."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DTYPES, FLOATS, INDEX_DTYPES, REDUCTIONS, array, assert_equal, run
from support.calls import Call
from support.derivatives import check_slopes
from support.inputs import random_factors, random_values

pytestmark = pytest.mark.eager

STATISTICS = ["softmax", "log_softmax", "logsumexp", "std"]
generators = st.integers(0, 2**32).map(np.random.default_rng)
axis_lengths = st.sampled_from([2, 3, 1, 2, 3, 5, 0])
lengths = st.sampled_from([5, 9, 20, 70, 1, 0])
index_dtypes = st.sampled_from(INDEX_DTYPES)


def shapes(most):
    return st.lists(axis_lengths, max_size=most).map(tuple)


def data(rng, shape, dtype, kind, special):
    """With `special`, has ties, and such NaNs and infinities as give one answer in any order of evaluation."""
    values = random_factors(rng, shape, dtype, 70) if kind == "mul" else random_values(rng, shape, dtype)
    if not special or kind == "std":
        return values
    pool = [0, 1, 1, 1]
    if "float" in dtype:
        pool += [-np.inf] * 6 if kind in STATISTICS else [np.nan, np.inf, -np.inf]
    chosen = rng.random(shape) < rng.choice([0.05, 0.8])
    wide = "float64" if "float" in dtype else dtype
    return array(np.where(chosen, array(rng.choice(pool, shape), wide), values.astype(wide)), dtype)


def padded(rng, index):
    padding = rng.choice([-1, -1, -2, np.iinfo(index.dtype).min], index.shape)
    return np.where(rng.random(index.shape) < rng.choice([0.1, 0.3, 0.7, 1]), padding, index).astype(index.dtype)


@st.composite
def indexed(draw, layout):
    """The shape of src, its reduced axis, the number of segments, and the arguments that say so."""
    rng, before, after = draw(generators), draw(shapes(2)), draw(shapes(2))
    length, segments, axis = draw(lengths), draw(st.integers(1, 6)), len(before)
    shape = (*before, length, *after)
    batch = tuple(n if draw(st.booleans()) else 1 for n in before)
    if layout == "csr":
        key, index = "indptr", np.sort(rng.integers(0, length + 1, (*batch, segments + 1)))
    elif layout == "coo":
        key, index = "index", np.sort(rng.integers(0, segments, (*batch, length)))
    else:
        rank = draw(st.integers(1, len(shape)))
        index_shape = (length,) if rank == 1 else tuple(n if draw(st.integers(0, 3)) else 1 for n in shape[:rank])
        key, index = "index", rng.integers(0, segments, index_shape)
    arguments = {key: index.astype(draw(index_dtypes))}
    if layout == "padded":
        arguments |= {key: padded(rng, arguments[key]), "ignore_negative": True}
    if layout in ("scatter", "padded"):
        arguments["dim"] = axis - len(shape) * draw(st.booleans())
    return shape, axis, segments, arguments


@st.composite
def segment_calls(draw, layout, kinds, dtypes, special):
    shape, axis, segments, arguments = draw(indexed(layout))
    rng, kind, dtype = draw(generators), draw(st.sampled_from(kinds)), draw(st.sampled_from(dtypes))
    special = special and draw(st.booleans())
    arguments["src"] = data(rng, shape, dtype, kind, special)
    if kind in REDUCTIONS and draw(st.booleans()):
        arguments["optional_out"] = data(rng, (*shape[:axis], segments, *shape[axis + 1 :]), dtype, kind, special)
    if layout != "csr" and draw(st.booleans()):
        arguments["dim_size"] = segments
    if kind in ("min", "max", "std"):
        arguments["unbiased" if kind == "std" else "return_arg"] = draw(st.booleans())
    return Call(f"segment_{kind}_{layout}" if layout in ("csr", "coo") else f"scatter_{kind}", arguments)


@st.composite
def gather_calls(draw, dtypes):
    layout = draw(st.sampled_from(["csr", "coo"]))
    shape, axis, segments, arguments = draw(indexed(layout))
    reduced = (*shape[:axis], segments, *shape[axis + 1 :])
    arguments["src"] = random_values(draw(generators), reduced, draw(st.sampled_from(dtypes)))
    if layout == "csr" and draw(st.booleans()):
        arguments["output_size"] = shape[axis]
    return Call(f"gather_{layout}", arguments)


@st.composite
def gather_rows_calls(draw, dtypes):
    rng, before, rows, is_padded = draw(generators), draw(shapes(2)), draw(st.integers(1, 6)), draw(st.booleans())
    src = random_values(rng, (*before, rows, *draw(shapes(2))), draw(st.sampled_from(dtypes)))
    index = rng.integers(0, rows, draw(lengths)).astype(draw(index_dtypes))
    options = {"dim": len(before) - src.ndim * draw(st.booleans()), "ignore_negative": is_padded}
    return Call("gather_rows", {"src": src, "index": padded(rng, index) if is_padded else index, **options})


@st.composite
def graphs(draw):
    """Its indptr need not cover every edge."""
    rng, rows, cols, edges = draw(generators), draw(st.integers(0, 6)), draw(st.integers(1, 6)), draw(lengths)
    indptr = np.sort(rng.integers(0, edges + 1, rows + 1)).astype(draw(index_dtypes))
    return rows, cols, edges, {"indptr": indptr, "indices": rng.integers(0, cols, edges).astype(draw(index_dtypes))}


@st.composite
def fused_calls(draw, name, dtypes):
    (rows, cols, edges, arguments), rng, dtype = draw(graphs()), draw(generators), draw(st.sampled_from(dtypes))
    heads, width = draw(st.sampled_from([1, 2, 3, 8, 17, 0])), draw(st.sampled_from([3, 1, 8, 16, 35, 0]))
    features = (heads, width) if name == "gat_attention_csr" or draw(st.booleans()) else (width,)
    if name == "spmm_csr":
        arguments["reduce"] = draw(st.sampled_from(["sum", "mean", "min", "max"]))
        weight = draw(st.sampled_from([None, (edges,), (edges, *features[:-1])]))
        floats = {"x": (cols, *features), "weight": weight}
    elif name == "sddmm_csr":
        arguments["op"] = draw(st.sampled_from(["dot", "add", "sub", "mul"]))
        floats = {"a": (rows, *features), "b": (cols, *features)}
    else:
        arguments["negative_slope"] = draw(st.sampled_from([0.2, 0.0, 1.0, 3.0, -0.5]))
        floats = {"x": (cols, *features), "score_src": (cols, heads), "score_dst": (rows, heads)}
        floats["edge_scale"] = draw(st.sampled_from([None, (edges, heads)]))
    return Call(name, arguments | {key: random_values(rng, shape, dtype) for key, shape in floats.items() if shape})


@pytest.mark.parametrize("kinds", [["sum", "mul"], ["mean"], ["min", "max"]], ids="-".join)
@pytest.mark.parametrize("layout", ["csr", "coo", "scatter", "padded"])
@given(st.data())
def test_reductions(layout, kinds, source):
    source.draw(segment_calls(layout, kinds, DTYPES, special=True)).check()


@pytest.mark.parametrize("layout", ["csr", "scatter", "padded"])
@given(st.data())
def test_statistics(layout, source):
    source.draw(segment_calls(layout, STATISTICS, FLOATS, special=True)).check()


@given(gather_calls(DTYPES))
def test_gathers(call):
    call.check()


@given(gather_rows_calls(DTYPES))
def test_gather_rows(call):
    call.check()


@pytest.mark.parametrize("name", ["spmm_csr", "sddmm_csr", "gat_attention_csr"])
@given(st.data())
def test_fused(name, source):
    source.draw(fused_calls(name, FLOATS)).check()


@pytest.mark.parametrize(
    "calls",
    [
        segment_calls("csr", REDUCTIONS + STATISTICS, ["float32"], special=False),
        segment_calls("coo", REDUCTIONS, ["float32"], special=False),
        segment_calls("scatter", REDUCTIONS + STATISTICS, ["float32"], special=False),
        segment_calls("padded", REDUCTIONS + STATISTICS, ["float32"], special=False),
        gather_calls(["float32"]),
        gather_rows_calls(["float32"]),
        *(fused_calls(name, ["float32"]) for name in ("spmm_csr", "sddmm_csr", "gat_attention_csr")),
    ],
    ids=["csr", "coo", "scatter", "padded", "gather", "gather_rows", "spmm", "sddmm", "attention"],
)
@given(st.data())
def test_gradients(calls, source):
    check_slopes(source.draw(calls))


@given(graphs())
def test_transpose(graph):
    _, cols, _, arguments = graph
    Call("csr_transpose", arguments | {"num_cols": cols}).check()


@given(generators, lengths, st.integers(1, 9), index_dtypes, st.sampled_from(REDUCTIONS), st.sampled_from(DTYPES))
def test_edge_lists(rng, edges, nodes, index_dtype, reduce, dtype):
    row, col = rng.integers(0, nodes, (2, edges)).astype(index_dtype)
    Call("coo_to_csr", {"row": row, "col": col, "num_rows": nodes}).check()
    weight = data(rng, (edges, 2), dtype, reduce, special=False)
    Call("coalesce_edges", {"row": row, "col": col, "weight": weight, "reduce": reduce}).check()
    assert_equal(run("ptr2ind", run("ind2ptr", np.sort(row), nodes)), np.sort(row), index_dtype)
