"""The GIN cases of the benchmark accept our results, and no others. No time is asserted."""

from types import SimpleNamespace

import mindspore as ms
import pytest

from benchmarks.minibatch.case import all_cases


@pytest.mark.parametrize("name", ["gin/8 steps", "gin/8 steps/batch norm"])
def test_the_check_takes_our_steps_and_refuses_wrong_ones(name, monkeypatch):
    # Eager steps give the same results, with no wait for the compiler.
    monkeypatch.setattr(ms, "jit", lambda function: function)
    case = all_cases()[name]
    task = case.make(SimpleNamespace(shrink=32))
    (loss, gradients), *rest = steps = case.ours(task).run()
    assert case.is_right(task, steps)
    assert not case.is_right(task, [(loss * 1.01, gradients), *rest])
    assert not case.is_right(task, [(loss, gradients | {"head.weight": gradients["head.weight"] * 0.9}), *rest])
    assert not case.is_right(task, [(loss, gradients), *((1.1 * value, slopes) for value, slopes in rest)])
