"""The benchmark's checks accept our results, and no others."""

from pathlib import Path

import mindspore as ms
import numpy as np
import pytest

from benchmarks import convert
from benchmarks.graphs import GraphSource
from benchmarks.operators import reference
from benchmarks.points import checks, libraries
from benchmarks.points.cases import PointCase
from benchmarks.sections import SECTIONS

MINIBATCH = {case.name: case for case in SECTIONS["minibatch"].cases}


def test_one_wrong_element_fails_ours_and_a_wrong_result_fails_a_peer():
    wanted = np.linspace(1, 2, 10_000)
    got = wanted.copy()
    assert reference.mismatch([got], [wanted], "float32", strict=True) is None
    got[7] = 0
    assert reference.mismatch([got], [wanted], "float32", strict=True)
    assert reference.mismatch([got * np.nan], [wanted], "float32", strict=False)
    assert reference.mismatch([0 * got], [wanted], "bfloat16", strict=False)


def test_a_step_is_wrong_when_one_gradient_is_and_not_when_one_is_only_rounding():
    wanted = [np.float32(2), np.ones(50), np.full(5, 1e-3), np.full(3, 1e-9)]
    assert reference.step_mismatch([*wanted[:3], -wanted[3]], wanted) is None
    assert "number 2" in reference.step_mismatch([*wanted[:2], 1.1 * wanted[2], wanted[3]], wanted)
    assert "number 0" in reference.step_mismatch([np.float32("nan"), *wanted[1:]], wanted)
    assert "shapes" in reference.step_mismatch(wanted[:3], wanted)


@pytest.mark.parametrize(("op", "amount"), [("knn", 4), ("radius", 0.3), ("periodic", 0.3), ("fps", 9)])
def test_points(op, amount):
    case = PointCase(op, "cube", 2, 100, amount)
    result = libraries.ours(case).run()
    assert checks.is_right(case, result)
    assert not checks.is_right(case, result[..., ::2])
    assert not checks.is_right(case, result ^ 1 if op == "fps" else np.stack([result[0], result[1] ^ 1]))


@pytest.mark.parametrize("name", ["gin/8 steps", "gin/8 steps/batch norm"])
def test_gin(name, monkeypatch):
    # Eager steps give the same results, with no wait for the compiler.
    monkeypatch.setattr(ms, "jit", lambda function: function)
    case = MINIBATCH[name]
    task = case.make(GraphSource(Path(), shrink=32))
    run, read = case.ours(task)
    (loss, gradients), *rest = steps = read(run())
    assert case.is_right(task, steps)
    assert not case.is_right(task, [(loss * 1.01, gradients), *rest])
    assert not case.is_right(task, [(loss, gradients | {"head.weight": gradients["head.weight"] * 0.9}), *rest])
    assert not case.is_right(task, [(loss, gradients), *((1.1 * value, slopes) for value, slopes in rest)])


def test_walks_and_negative_samples():
    case = MINIBATCH["random_walk/powerlaw/p=0.5,q=2"]
    walks = case.make(GraphSource(Path(), shrink=20))
    result = case.ours(walks).run()
    assert case.is_right(walks, result)
    assert not case.is_right(walks, np.c_[result[:, :5], result[::-1, 5:]])
    assert not case.is_right(walks, case.ours(walks._replace(p=8)).run())

    case, graph = MINIBATCH["negative_sampling/github"], walks.graph
    result = case.ours(graph).run()
    assert case.is_right(graph, result)
    for wrong in (result[:, 1], (graph.row[0], graph.col[0]), (3, 3)):
        assert not case.is_right(graph, np.c_[wrong, result[:, 1:]])


def test_a_sample_by_type_and_time():
    case = next(case for case in SECTIONS["selective"].cases if case.name.endswith("edge_type, edge_time"))
    request = case.make.func("powerlaw", *case.make.args[1:], GraphSource(Path(), shrink=20))

    def is_right(asked, **changes):
        form = case.ours(request._replace(**changes))
        return case.is_right(asked, form.read(form.run()))

    later = {**request.options, "seed_time": request.options["seed_time"] + 10_000}
    assert is_right(request) and is_right(request._replace(strategy="last"), strategy="last")
    assert not is_right(request, options=later) and not is_right(request, fanouts=[10, 4])
    assert not is_right(request._replace(strategy="last"))


def test_converted_edges_go_both_ways_once_and_have_no_loops():
    pairs = np.array([[2, 0], [0, 2], [1, 1], [1, 0], [1, 0]])
    assert convert.edge_index(pairs).tolist() == [[0, 0, 1, 2], [1, 2, 0, 0]]


def test_the_converter_reads_only_the_published_files(tmp_path, monkeypatch):
    (tmp_path / "ind.cora.graph").write_bytes(b"another pickle")
    monkeypatch.setattr("sys.argv", ["convert", str(tmp_path)])
    with pytest.raises(SystemExit, match=r"(?s)ind.cora.graph is not the published file.*git_edges.csv"):
        convert.main()
    assert not list(tmp_path.glob("*.npz"))
