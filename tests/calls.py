"""A catalogue of valid calls that covers every public function and option, on a graph of any size."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import reference
from support import REDUCTIONS, array, assert_close, is_float, run

from ms_ops_gnn._generated import tables

HEADS = 2
# Arguments of Inputs that leave one of its sides empty.
EMPTY = {
    "no_edges": {"degrees": (0, 0, 0)},
    "no_rows": {"degrees": ()},
    "no_nodes": {"degrees": (), "cols": 0},
    "no_columns": {"degrees": (0, 0), "cols": 0},
    "no_features": {"width": 0},
}


def random_values(rng, shape, dtype):
    if "float" in dtype:
        return array(rng.uniform(-2, 2, shape), dtype)
    return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def random_factors(rng, shape, dtype, count):
    """Values of which `count` multiply to neither 0 nor infinity."""
    if "float" in dtype:
        return array(rng.choice([-1, 1], shape) * 2 ** (rng.uniform(-1, 1, shape) / np.sqrt(max(count, 1))), dtype)
    return random_values(rng, shape, dtype) | 1


class Inputs:
    """Seeded arguments for a graph whose rows have `degrees` edges. `col` may give the edges' columns."""

    def __init__(self, dtype="float32", index_dtype="int64", degrees=(2, 0, 4, 1, 0), width=3, cols=4, col=None):
        self.dtype, self.width, self.degrees = dtype, width, np.array(degrees, np.int64)
        self.rows, self.cols, self.edges = len(degrees), cols, int(self.degrees.sum())
        self.padded_edges, self.padded_samples = self.edges + 2, 3 * self.rows + 1
        self.nodes = np.arange(self.rows, dtype=index_dtype)[::-1].copy()
        rng = np.random.default_rng(self.edges)
        self.indptr = np.r_[0, self.degrees.cumsum()].astype(index_dtype)
        self.sorted_row = np.repeat(np.arange(self.rows), self.degrees).astype(index_dtype)
        self.row = rng.permutation(self.sorted_row)
        self.col = (rng.integers(0, cols, self.edges) if col is None else col).astype(index_dtype)

    def _values(self, seed, *shape):
        return random_values(np.random.default_rng(seed), shape, self.dtype)

    @cached_property
    def factors(self):
        shape = (self.edges, self.width)
        return random_factors(np.random.default_rng(0), shape, self.dtype, self.degrees.max(initial=0))

    @cached_property
    def edge_chances(self):
        return array(
            np.random.default_rng(0).integers(1, 99, self.edges) / 8 * (np.arange(self.edges) % 4 != 3), self.dtype
        )

    edge_features = cached_property(lambda self: self._values(1, self.edges, self.width))
    row_features = cached_property(lambda self: self._values(2, self.rows, self.width))
    col_features = cached_property(lambda self: self._values(3, self.cols, self.width))
    row_heads = cached_property(lambda self: self._values(4, self.rows, HEADS, self.width))
    col_heads = cached_property(lambda self: self._values(5, self.cols, HEADS, self.width))
    edge_weights = cached_property(lambda self: self._values(6, self.edges))
    edge_scores = cached_property(lambda self: self._values(7, self.edges, HEADS))
    row_scores = cached_property(lambda self: self._values(8, self.rows, HEADS))
    col_scores = cached_property(lambda self: self._values(9, self.cols, HEADS))
    edge_columns = cached_property(lambda self: self._values(10, self.width, self.edges))


@dataclass(frozen=True)
class Input:
    """Stands for an attribute of Inputs."""

    name: str


_WITH_GRADIENTS = {name for op, names in tables.SERVES.items() if tables.DIFFERENTIABLE[op] for name in names}


@dataclass
class Call:
    name: str
    arguments: dict

    @property
    def floats(self):
        """The arguments that have a gradient."""
        return [key for key, value in self.arguments.items() if is_float(value) and self.name in _WITH_GRADIENTS]

    @property
    def dtype(self):
        return self.arguments[self.floats[0]].dtype.name if self.floats else None

    def replace(self, **arguments):
        return Call(self.name, {**self.arguments, **arguments})

    def expected(self):
        return getattr(reference, self.name)(**self.arguments)

    def run(self):
        return run(self.name, **self.arguments)

    def check(self):
        assert_close(self.run(), self.expected(), self.dtype, self.name)


def _inputs(**names):
    return {key: Input(name) for key, name in names.items()}


def _reductions():
    families = [
        ("segment_{}_csr", "segment_csr", _inputs(indptr="indptr"), {}),
        ("segment_{}_coo", "segment_coo", _inputs(index="sorted_row"), _inputs(dim_size="rows")),
        ("scatter_{}", "scatter", _inputs(index="row"), _inputs(dim_size="rows")),
    ]
    for pattern, generic, index, size in families:
        for reduce in REDUCTIONS:
            name = pattern.format(reduce)
            arguments = {"src": Input("factors" if reduce == "mul" else "edge_features"), **index}
            arg = {"return_arg": True} if reduce in ("min", "max") else {}
            yield name, {**arguments, **size}
            yield f"{name}-start", {**arguments, "optional_out": Input("row_features"), **arg}
        arguments = {"src": Input("edge_features"), **index}
        yield f"{pattern.format('max')}-arg", {**arguments, "return_arg": True}
        yield pattern.format("add"), arguments
        yield generic, {**arguments, "reduce": "mean"}
    yield "scatter_min-last_axis", {**_inputs(src="edge_columns", index="row"), "dim": -1, "return_arg": True}


def _statistics():
    csr, unsorted = _inputs(src="edge_features", indptr="indptr"), _inputs(src="edge_features", index="row")
    for kind in ("softmax", "log_softmax", "logsumexp", "std"):
        yield f"segment_{kind}_csr", csr
        yield f"scatter_{kind}", {**unsorted, "dim_size": Input("rows")}
    yield "segment_std_csr-biased", {**csr, "unbiased": False}
    yield "scatter_std-biased", {**unsorted, "unbiased": False}
    yield "scatter_softmax-last_axis", {**_inputs(src="edge_columns", index="row"), "dim": 1}


def _fused():
    graph = _inputs(indptr="indptr", indices="col")
    for reduce in ("sum", "mean", "min", "max"):
        flat, heads = ({"x": Input(x), **graph, "reduce": reduce} for x in ("col_features", "col_heads"))
        yield f"spmm_csr-{reduce}", flat
        yield f"spmm_csr-{reduce}-weight", {**flat, "weight": Input("edge_weights")}
        if reduce in ("sum", "max"):
            yield f"spmm_csr-{reduce}-heads", {**heads, "weight": Input("edge_scores")}
        else:
            yield f"spmm_csr-{reduce}-heads", {**heads, "weight": Input("edge_weights")}
    for op in ("dot", "add", "sub", "mul"):
        yield f"sddmm_csr-{op}", {**_inputs(a="row_features", b="col_features"), **graph, "op": op}
    yield "sddmm_csr-heads", {**_inputs(a="row_heads", b="col_heads"), **graph}
    attention = {**_inputs(x="col_heads", score_src="col_scores", score_dst="row_scores"), **graph}
    yield "gat_attention_csr", attention
    yield "gat_attention_csr-scaled", {**attention, "negative_slope": 0.5, "edge_scale": Input("edge_scores")}


def _others():
    yield "gather_csr", _inputs(src="row_features", indptr="indptr")
    yield "gather_csr-padded", _inputs(src="row_features", indptr="indptr", output_size="padded_edges")
    yield "gather_coo", _inputs(src="row_features", index="sorted_row")
    yield "coalesce_edges-weight", _inputs(row="row", col="col", weight="edge_features")
    yield "coalesce_edges-max", {**_inputs(row="row", col="col", weight="edge_weights"), "reduce": "max"}
    yield "add_sample", _inputs(src1="edge_features", src2="factors")


def _structure():
    yield "coo_to_csr", _inputs(row="row", col="col", num_rows="rows")
    yield "csr_transpose", _inputs(indptr="indptr", indices="col", num_cols="cols")
    yield "ind2ptr", _inputs(index="sorted_row", num_segments="rows")
    yield "ptr2ind", _inputs(indptr="indptr")
    yield "ptr2ind-sized", _inputs(indptr="indptr", output_size="edges")
    yield "coalesce_edges", _inputs(row="row", col="col")
    sample = {**_inputs(indptr="indptr", indices="col", nodes="nodes"), "fanout": 2, "seed": 7}
    raffle = {**sample, "fanout": 3, "replace": True}
    yield "sample_neighbors_csr", sample
    yield "sample_neighbors_csr-many", {**sample, "fanout": 100}
    yield "sample_neighbors_csr-replace", {**raffle, "size": Input("padded_samples")}
    yield "sample_neighbors_csr-raffle", {**raffle, "weight": Input("edge_chances")}
    yield "sample_neighbors_csr-weight", {**sample, "weight": Input("edge_chances")}


# A label is a function's name, then what sets the call apart.
ANY_DTYPE = {**dict(_reductions()), **dict(_others())}
FLOAT_ONLY = {**dict(_statistics()), **dict(_fused())}
STRUCTURE = dict(_structure())
DIFFERENTIABLE = {**ANY_DTYPE, **FLOAT_ONLY}
RECIPES = {**DIFFERENTIABLE, **STRUCTURE}


def function_of(label):
    return label.partition("-")[0]


FUNCTIONS = sorted(set(map(function_of, RECIPES)))


def alias_of(name):
    """What the function is called on ms.ops and Tensor."""
    return f"gnn_{name}" if name.startswith("scatter") else name


def make_call(label, inputs=None):
    inputs = inputs or Inputs()
    recipe = RECIPES[label].items()
    arguments = {key: getattr(inputs, value.name) if isinstance(value, Input) else value for key, value in recipe}
    return Call(function_of(label), arguments)


def parts_of(result):
    return result if isinstance(result, tuple) else (result,)


@cache
def static_shapes(label):
    """Each result's shape, with -1 for a length that the reference varies with the values of the arguments."""
    short = Inputs(degrees=(7, 0, 0, 0, 0))
    short.indptr = short.indptr.clip(0, 5)
    results = [parts_of(make_call(label, one).expected()) for one in (Inputs(), Inputs(degrees=(0, 0, 0, 0, 7)), short)]
    return [
        tuple(lengths[0] if len(set(lengths)) == 1 else -1 for lengths in zip(*(part.shape for part in parts)))
        for parts in zip(*results)
        if parts[0] is not None
    ]


def is_sized_by_data(label):
    return any(-1 in shape for shape in static_shapes(label))


def is_gather(label):
    return RECIPES[label].get("src") == Input("row_features")


# MindSpore cannot return a None among a gradient's auxiliary results.
EVERY_CALL = [label for label in RECIPES if all(part is not None for part in parts_of(make_call(label).expected()))]
