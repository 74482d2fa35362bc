"""MindSpore still needs each hook. When one of these fails on every supported version, delete that hook."""

import json
from pathlib import Path

import mindspore as ms
import pytest
from support import run_python

X = ms.Tensor([1.0, 2.0])


@pytest.fixture(scope="module")
def outcomes():
    program = Path(__file__).with_name("stock_faults.py")
    return [json.loads(run_python(program, way).splitlines()[-1]) for way in ("stock", "hooked")]


@pytest.mark.parametrize(
    "fault", ["view_history", "split", "unstack", "fresh_weights", "leaves", "replay", "trace", "cast", "tape"]
)
def test_a_program_is_right_only_with_the_hook(outcomes, fault):
    is_needed = fault != "split" or not ms.__version__.startswith("2.7")
    assert [is_right[fault] for is_right in outcomes] == [not is_needed, True]


def doubled(x):
    return x.doubled_by_a_test()


def test_a_method_that_is_simply_added_has_no_gradient(monkeypatch):
    """methods.py"""
    monkeypatch.setattr(ms.Tensor, "doubled_by_a_test", lambda x: x * 2, raising=False)
    assert ms.jit(ms.grad(doubled))(X).tolist() == [0, 0]


def bound_once(x):
    method = x.flip
    return method(dims=(0,)), method(dims=(1,))


def test_calls_of_a_bound_method_are_compiled_as_one():
    """bound_method.py"""
    one, other = ms.jit(bound_once)(ms.Tensor([[1.0, 2.0], [3.0, 4.0]]))
    assert one.tolist() == other.tolist()


def or_else(x, other):
    if other is None or other.ndim == 0:
        return x
    return other


class CallsAFunction(ms.nn.Cell):
    def construct(self, x):
        x = or_else(x, None)
        return x


def test_rewriting_evaluates_both_sides_of_an_or(tmp_path, monkeypatch):
    """rewrite.py"""
    monkeypatch.chdir(tmp_path)  # it writes its source there
    with pytest.raises(AttributeError, match="ndim"):
        ms.amp.auto_mixed_precision(CallsAFunction(), "O1")(X)


def test_each_hook_of_the_layers_mends_a_fault():
    """tests/layers shows that these programs are right with the hooks."""
    is_right = json.loads(run_python(Path(__file__).with_name("layer_faults.py")).splitlines()[-1])
    assert [name for name in is_right if is_right[name]] == ["control"]
