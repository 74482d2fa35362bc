"""A catalogue of valid calls that covers every public function and option, on a graph of any size."""

from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path

from shares import share_of

from ms_ops_gnn._generated import tables
from support import REDUCTIONS, assert_close, is_float, reference, run
from support.inputs import Input, Inputs, named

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


def _reductions():
    families = [
        ("segment_{}_csr", "segment_csr", named(indptr="indptr"), {}),
        ("segment_{}_coo", "segment_coo", named(index="sorted_row"), named(dim_size="rows")),
        ("scatter_{}", "scatter", named(index="row"), named(dim_size="rows")),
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
    padded = {**named(src="edge_features", index="padded_row", dim_size="rows"), "ignore_negative": True}
    yield "scatter_max-padded", {**padded, "return_arg": True}
    yield "scatter_min-last_axis", {**named(src="edge_columns", index="row"), "dim": -1, "return_arg": True}


def _statistics():
    csr, unsorted = named(src="edge_features", indptr="indptr"), named(src="edge_features", index="row")
    for kind in ("softmax", "log_softmax", "logsumexp", "std"):
        yield f"segment_{kind}_csr", csr
        yield f"scatter_{kind}", {**unsorted, "dim_size": Input("rows")}
    yield "segment_std_csr-biased", {**csr, "unbiased": False}
    yield "scatter_std-biased", {**unsorted, "unbiased": False}
    yield "scatter_log_softmax-padded", {**named(src="edge_features", index="padded_row"), "ignore_negative": True}
    yield "scatter_softmax-last_axis", {**named(src="edge_columns", index="row"), "dim": 1}


def _fused():
    graph = named(indptr="indptr", indices="col")
    for reduce in ("sum", "mean", "min", "max"):
        flat, heads = ({"x": Input(x), **graph, "reduce": reduce} for x in ("col_features", "col_heads"))
        yield f"spmm_csr-{reduce}", flat
        yield f"spmm_csr-{reduce}-weight", {**flat, "weight": Input("edge_weights")}
        if reduce in ("sum", "max"):
            yield f"spmm_csr-{reduce}-heads", {**heads, "weight": Input("edge_scores")}
        else:
            yield f"spmm_csr-{reduce}-heads", {**heads, "weight": Input("edge_weights")}
    for op in ("dot", "add", "sub", "mul"):
        yield f"sddmm_csr-{op}", {**named(a="row_features", b="col_features"), **graph, "op": op}
    yield "sddmm_csr-heads", {**named(a="row_heads", b="col_heads"), **graph}
    attention = {**named(x="col_heads", score_src="col_scores", score_dst="row_scores"), **graph}
    yield "gat_attention_csr", attention
    yield "gat_attention_csr-scaled", {**attention, "negative_slope": 0.5, "edge_scale": Input("edge_scores")}


def _others():
    yield "gather_csr", named(src="row_features", indptr="indptr")
    yield "gather_csr-padded", named(src="row_features", indptr="indptr", output_size="padded_edges")
    yield "gather_coo", named(src="row_features", index="sorted_row")
    yield "gather_rows-padded", {**named(src="row_features", index="padded_row"), "ignore_negative": True}
    yield "coalesce_edges-weight", named(row="row", col="col", weight="edge_features")
    yield "coalesce_edges-max", {**named(row="row", col="col", weight="edge_weights"), "reduce": "max"}
    yield "add_sample", named(src1="edge_features", src2="factors")


def _structure():
    yield "coo_to_csr", named(row="row", col="col", num_rows="rows")
    yield "csr_transpose", named(indptr="indptr", indices="col", num_cols="cols")
    yield "ind2ptr", named(index="sorted_row", num_segments="rows")
    yield "ptr2ind", named(indptr="indptr")
    yield "ptr2ind-sized", named(indptr="indptr", output_size="edges")
    yield "coalesce_edges", named(row="row", col="col")
    sample = {**named(indptr="indptr", indices="col", nodes="nodes"), "fanout": 2, "seed": 7}
    raffle = {**sample, "fanout": 3, "replace": True}
    yield "sample_neighbors_csr", sample
    yield "sample_neighbors_csr-many", {**sample, "fanout": 100}
    yield "sample_neighbors_csr-replace", {**raffle, "size": Input("padded_samples")}
    yield "sample_neighbors_csr-raffle", {**raffle, "weight": Input("edge_chances")}
    yield "sample_neighbors_csr-weight", {**sample, "weight": Input("edge_chances")}


def _of_families(kind):
    """Each file of tests/families may add to any of the three tables below."""
    for path in sorted(Path(__file__).with_name("families").glob("*.py")):
        yield from getattr(import_module(f"support.families.{path.stem}"), kind, {}).items()


# A label is a function's name, then what sets the call apart.
ANY_DTYPE = {**dict(_reductions()), **dict(_others()), **dict(_of_families("ANY_DTYPE"))}
FLOAT_ONLY = {**dict(_statistics()), **dict(_fused()), **dict(_of_families("FLOAT_ONLY"))}
STRUCTURE = {**dict(_structure()), **dict(_of_families("STRUCTURE"))}
DIFFERENTIABLE = {**ANY_DTYPE, **FLOAT_ONLY}
RECIPES = {**DIFFERENTIABLE, **STRUCTURE}


def function_of(label):
    return label.partition("-")[0]


FUNCTIONS = sorted(set(map(function_of, RECIPES)))


def shared_calls(labels, number, passes):
    """One pass's share of the labels, with a function of each combination of primitives."""

    def primitives_of(label):
        return tuple(op for op, names in tables.SERVES.items() if function_of(label) in names)

    return share_of(labels, number, passes, primitives_of)


def alias_of(name):
    """What the function is called on ms.ops and Tensor."""
    return f"gnn_{name}" if name.startswith("scatter") else name


def make_call(label, inputs=None):
    inputs = inputs or Inputs()
    recipe = RECIPES[label].items()
    arguments = {key: value.of(inputs) if isinstance(value, Input) else value for key, value in recipe}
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
