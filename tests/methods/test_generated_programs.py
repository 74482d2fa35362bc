"""Random programs of Tensor methods give the values and gradients of the same programs written with functions."""

import hypothesis
import hypothesis.strategies as st
import mindspore as ms
import numpy as np
import pytest
from shares import IN_FULL
from support import assert_close, bits, ints, reference, to_arrays
from support.calls import alias_of
from support.graphs import load

X = np.random.default_rng(0).uniform(0.5, 1.5, (4, 4))
INDICES = {"ptr": ints([0, 2, 2, 3, 4]), "index": ints([3, 0, 3, 1]), "ordered": ints([0, 0, 2, 3])}
REDUCTIONS = ["sum", "mean", "min", "max"]
# Each maps [4, 4] to [4, 4]: its arguments after the first, in order, and the values that each may take.
FUNCTIONS = {
    "segment_csr": {"indptr": ["ptr"], "optional_out": [None], "reduce": REDUCTIONS},
    "segment_coo": {"index": ["ordered"], "optional_out": [None], "dim_size": [4], "reduce": REDUCTIONS},
    "scatter": {
        "index": ["index", "ordered"],
        "dim": [0, 1],
        "optional_out": [None],
        "dim_size": [4],
        "reduce": REDUCTIONS,
    },
    "scatter_softmax": {"index": ["index", "ordered"], "dim": [0, 1], "dim_size": [4, 7]},
    "spmm_csr": {"indptr": ["ptr"], "indices": ["index", "ordered"], "weight": [None], "reduce": REDUCTIONS},
}
ARGUMENTS = ", ".join(INDICES)

# How two calls of one function use `x`, where {a} and {b} are their options, and what NumPy must then give.
SIDE_BY_SIDE, CHAINED = (lambda a, b, x: a(x) + 2 * b(x)), (lambda a, b, x: b(a(x) + x))
FORMS = {
    "twice": ("y = x.{name}({a}) + 2 * x.{name}({b})", SIDE_BY_SIDE),
    "chained": ("y = x.{name}({a}).add(x).{name}({b})", CHAINED),
    "getattr": ('y = getattr(x, "{name}")({a}) + 2 * getattr(x, "{name}", None)({b})', SIDE_BY_SIDE),
    "bound": ("method = x.{name}\ny = method({a}) + 2 * x.{name}({b})", SIDE_BY_SIDE),
    "bound twice": ("one, other = x.{name}, x.{name}\ny = one({a}) + 2 * other({b})", SIDE_BY_SIDE),
    "class": ("y = ms.Tensor.{name}(x, {a}) + 2 * ms.Tensor.{name}(x, {b})", SIDE_BY_SIDE),
    "nested": (
        "def first():\n    return x.{name}({a})\n"
        "def second(self):\n    return self.{name}({b})\ny = second(first() + x)",
        CHAINED,
    ),
    "loop": ("y = x\nfor turn in range(2):\n    y = y.{name}({a}) + x if turn == 0 else y.{name}({b})", CHAINED),
    "branch": (
        "y = x.{name}({a})\nif ptr.sum() > 0:\n    y = y + 2 * x.{name}({b})\nelse:\n    y = x.{name}({b})",
        SIDE_BY_SIDE,
    ),
}
AS_FUNCTIONS = {SIDE_BY_SIDE: "y = {f}(x, {a}) + 2 * {f}(x, {b})", CHAINED: "y = {f}({f}(x, {a}) + x, {b})"}

PROGRAM = f"""
import mindspore as ms
import ms_ops_gnn
{{steps}}
def loss(x, {ARGUMENTS}):
    results = ({{results}})
    return sum([(result * result).sum() for result in results]), results

def run(x, {ARGUMENTS}):
    (_, results), gradient = ms.value_and_grad(loss, 0, has_aux=True)(x, {ARGUMENTS})
    return results, gradient

class Run(ms.nn.Cell):
    def construct(self, x, {ARGUMENTS}):
        return run(x, {ARGUMENTS})
"""


@st.composite
def steps(draw, form):
    name = draw(st.sampled_from(sorted(FUNCTIONS)))
    choices = st.tuples(*map(st.sampled_from, FUNCTIONS[name].values()))
    options = choices.map(lambda values: dict(zip(FUNCTIONS[name], values)))
    first, second = draw(st.lists(options, min_size=2, max_size=2, unique_by=str))
    return form, name, first, second, draw(st.integers(0, len(first)))


def written(options, positional):
    texts = [value if value in INDICES else repr(value) for value in options.values()]
    return ", ".join(texts[:positional] + [f"{key}={text}" for key, text in zip(options, texts)][positional:])


def source_of(program, spelling):
    bodies = []
    for number, (form, name, first, second, positional) in enumerate(program):
        template, shape = FORMS[form]
        body = (template if spelling == "method" else AS_FUNCTIONS[shape]).format(
            name=alias_of(name),
            f=f"ms.ops.{alias_of(name)}" if spelling == "ops" else f"ms_ops_gnn.{name}",
            a=written(first, positional),
            b=written(second, positional),
        )
        bodies.append(f"\ndef step{number}(x, {ARGUMENTS}):\n    " + body.replace("\n", "\n    ") + "\n    return y\n")
    return PROGRAM.format(
        steps="".join(bodies), results="".join(f"step{n}(x, {ARGUMENTS}), " for n in range(len(program)))
    )


def expected(program, x):
    def call(name, options):
        return lambda x: getattr(reference, name)(
            x, **{key: INDICES.get(value, value) for key, value in options.items()}
        )

    return tuple(FORMS[form][1](call(name, first), call(name, second), x) for form, name, first, second, _ in program)


def expected_slope(program, along):
    above, below = (sum((y * y).sum() for y in expected(program, X + step * along)) for step in (1e-6, -1e-6))
    return (above - below) / 2e-6


@pytest.mark.parametrize("mode", ["jit", "GRAPH_MODE"])
@hypothesis.settings(max_examples=3 if IN_FULL else 2, phases=[hypothesis.Phase.generate])
@hypothesis.given(program=st.tuples(*map(steps, FORMS)))
def test_every_form_of_a_method_call(mode, program):
    arguments = ms.Tensor(X, ms.float32), *map(ms.Tensor, INDICES.values())
    modules = {spelling: load(source_of(program, spelling)) for spelling in ("package", "ops", "method")}
    results, gradient = first = to_arrays(modules["package"].run(*arguments))
    assert_close(results, expected(program, X))
    along = np.random.default_rng(1).normal(size=X.shape)
    assert (gradient * along).sum() == pytest.approx(expected_slope(program, along), abs=1e-4 * abs(gradient).sum())

    outcomes = [to_arrays(modules[spelling].run(*arguments)) for spelling in ("ops", "method")]
    ms.set_context(mode=ms.GRAPH_MODE if mode == "GRAPH_MODE" else ms.PYNATIVE_MODE)
    try:
        # The contract's tests compile the other spellings, which have no forms of their own.
        for module in map(modules.get, ["method", "package" if mode == "jit" else "ops"] if IN_FULL else ["method"]):
            outcomes.append(to_arrays((ms.jit(module.run) if mode == "jit" else module.Run())(*arguments)))
    finally:
        ms.set_context(mode=ms.PYNATIVE_MODE)
    for other_results, other_gradient in outcomes:
        assert bits(other_results) == bits(first[0])
        assert_close(other_gradient, gradient)
