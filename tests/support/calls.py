"""A catalogue of valid calls that covers every public function and option, on a graph of any size."""

import inspect
from dataclasses import dataclass
from functools import cache

import pytest
from ops import OPS, TABLES
from shares import share_of

import ms_ops_gnn
from ms_ops_gnn._generated import tables
from support import assert_close, is_float, raises, reference, run
from support.inputs import Input, Inputs

_WITH_GRADIENTS = {name for op, names in tables.SERVES.items() if tables.DIFFERENTIABLE[op] for name in names}


@dataclass
class Call:
    name: str
    arguments: dict

    @property
    def floats(self):
        """The arguments that have a gradient."""
        keys = [key for key, value in self.arguments.items() if is_float(value) and key != "coefficients"]
        return keys if self.name in _WITH_GRADIENTS else []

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

    def refuses(self, kind, *parts, **changes):
        with raises(kind, self.name, *parts):
            self.replace(**changes).run()


def mistakes(*rows):
    """Parametrises a test by (changed arguments, kind of error, its words)."""
    return pytest.mark.parametrize(("changes", "kind", "words"), rows, ids=[words for *_, words in rows])


def _table(name):
    return {label: recipe for op in OPS.values() for label, recipe in getattr(op, name, {}).items()}


ANY_DTYPE, FLOAT_ONLY, STRUCTURE = map(_table, TABLES)
DIFFERENTIABLE = {**ANY_DTYPE, **FLOAT_ONLY}
RECIPES = {**DIFFERENTIABLE, **STRUCTURE}
# A call of each op that has any.
_LABELS = [(op, [label for table in TABLES for label in getattr(op, table, ())]) for op in OPS.values()]
SAMPLES = [getattr(op, "SAMPLE", labels[0]) for op, labels in _LABELS if labels]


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


def with_sizes(call, inputs):
    """With the arguments that leave no length to the values of an index, where the function has them."""
    parameters = inspect.signature(getattr(ms_ops_gnn, call.name)).parameters
    sizes = {"output_size": inputs.padded_edges, "dim_size": inputs.rows, "size": 200}
    return call.replace(**{key: size for key, size in sizes.items() if key in parameters and key not in call.arguments})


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
