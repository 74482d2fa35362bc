"""Writes many calls as one Python function, so that a single compilation covers them all."""

import importlib.util
import itertools
import sys
import tempfile
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import mindspore as ms
import numpy as np
from mindspore.train import anf_ir_pb2

from ms_ops_gnn._mindspore import api
from support import assert_close, bits, derivatives, to_arrays
from support.calls import RECIPES, alias_of, make_call
from support.derivatives import assert_gradients_close, cotangent, directions, float_position
from support.inputs import Input

# The compiler reads a function's source, so it has to be in a file.
_FOLDER = tempfile.TemporaryDirectory()
_NUMBERS = itertools.count()

_TEMPLATE = """
import mindspore as ms
import ms_ops_gnn
from support.derivatives import curved_loss

def values({arguments}):
    return {calls},

def loss({arguments}):
    results = values({arguments})
    return {linear}, results

def values_and_gradients({arguments}):
    (_, results), gradients = ms.value_and_grad(loss, {positions}, has_aux=True)({arguments})
    return results, gradients

def curved({arguments}):
    results = values({arguments})
    return {curved}

def slope({arguments}):
    gradients = ms.grad(curved, {positions})({arguments})
    return {slope}

def second_gradients({arguments}):
    return ms.grad(slope, {positions})({arguments})
"""

_CELL = """
class {name}_cell(ms.nn.Cell):
    def construct(self, {arguments}):
        return {name}({arguments})
"""


def _spell(name, spelling, first, rest):
    if spelling == "method":
        return f"{first}.{alias_of(name)}({rest})"
    return f"{f'ms.ops.{alias_of(name)}' if spelling == 'ops' else f'ms_ops_gnn.{name}'}({first}, {rest})"


def calls_of(labels, inputs=None):
    return {label: make_call(label, inputs) for label in labels}


class Program:
    """`module` has values, values_and_gradients and second_gradients, which take `arguments`, and a Cell for each.

    With `open_sizes`, sizes such as dim_size are arguments too, not constants.
    """

    def __init__(self, calls, spelling, open_sizes=False, with_derivatives=True):
        self.calls = calls
        self.arguments = []
        spelled, linear, curved, slope, positions = [], [], [], [], []
        for number, (label, call) in enumerate(self.calls.items()):
            texts = {}
            for key, value in call.arguments.items():
                if key in call.floats:
                    positions.append(len(self.arguments))
                is_argument = isinstance(value, np.ndarray) or (open_sizes and isinstance(RECIPES[label][key], Input))
                texts[key] = self._argument(value) if is_argument else repr(value)
            first, *rest = texts
            spelled.append(_spell(call.name, spelling, texts[first], ", ".join(f"{key}={texts[key]}" for key in rest)))
            if with_derivatives and call.floats:
                expected = call.expected()
                part = f"[{float_position(expected)}]" if isinstance(expected, tuple) else ""
                result, weights = f"results[{number}]{part}", self._argument(cotangent(call))
                linear.append(f"({result} * {weights}).sum()")
                curved.append(f"curved_loss({result}, {weights})")
                for direction in directions(call):
                    slope.append(f"(gradients[{len(slope)}] * {self._argument(direction)}).sum()")
        arguments = ", ".join(f"a{number}" for number in range(len(self.arguments)))
        sums = {
            key: " + ".join(terms) or "0" for key, terms in (("linear", linear), ("curved", curved), ("slope", slope))
        }
        source = _TEMPLATE.format(arguments=arguments, calls=", ".join(spelled), positions=tuple(positions), **sums)
        for name in ("values", "values_and_gradients", "second_gradients"):
            source += _CELL.format(name=name, arguments=arguments)
        self.module = load(source)

    def _argument(self, value):
        self.arguments.append(ms.Tensor(value) if isinstance(value, np.ndarray) else ms.mutable(value))
        return f"a{len(self.arguments) - 1}"

    def function(self, name):
        return getattr(self.module, name)

    def cell(self, name):
        return getattr(self.module, f"{name}_cell")()

    def run(self, function):
        return to_arrays(function(*self.arguments))

    def split(self, gradients):
        """{label: its gradients}"""
        rest = iter(gradients)
        return {label: tuple(next(rest) for _ in call.floats) for label, call in self.calls.items() if call.floats}

    def check_values(self, results):
        assert len(results) == len(self.calls)
        for (label, call), result in zip(self.calls.items(), results):
            assert_close(result, call.expected(), call.dtype, label)

    def check_gradients(self, slopes):
        for label, actual in self.split(slopes).items():
            assert_gradients_close(self.calls[label], actual, self._expected_gradients[label])

    @cached_property
    def _expected_gradients(self):
        calls = {label: call for label, call in self.calls.items() if call.floats}
        return {label: derivatives.expected_gradients(call, cotangent(call)) for label, call in calls.items()}

    def check(self, results, slopes):
        self.check_values(results)
        self.check_gradients(slopes)

    def check_second_gradients(self, curves):
        for label, actual in self.split(curves).items():
            call = self.calls[label]
            expected = derivatives.expected_second_gradients(call, cotangent(call), directions(call))
            assert_gradients_close(call, actual, expected)

    def check_eager_bits(self, results, slopes):
        for (label, call), result in zip(self.calls.items(), results):
            assert bits(result) == bits(call.run()), label
        for label, actual in self.split(slopes).items():
            call = self.calls[label]
            assert bits(actual) == bits(derivatives.gradients(call, cotangent(call))), label


def load(source):
    path = Path(_FOLDER.name) / f"program_{next(_NUMBERS)}.py"
    path.write_text(source)
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = sys.modules[path.stem] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def compiled_graphs():
    """The names of the graphs that MindSpore holds."""
    return {phase for cache in (api.ms_compile_cache, *api.cells_compile_cache.values()) for phase in cache}


@contextmanager
def compiled_nodes():
    """A list that ends up with the kind of each node of the graphs that were compiled meanwhile."""
    before, kinds = compiled_graphs(), []
    yield kinds
    kinds += [node.op_type for phase in compiled_graphs() - before for node in nodes_of(phase)]


def nodes_of(phase):
    """The nodes of a compiled graph, as NodeProtos."""
    executor = next(
        e for e in (api.JitExecutor_.get_instance(), api.GraphExecutor_.get_instance()) if e.has_compiled(phase)
    )
    model = anf_ir_pb2.ModelProto()
    model.ParseFromString(executor.get_func_graph_proto(phase, "anf_ir", False))
    return model.graph.node
