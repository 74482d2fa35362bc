"""The checks of the benchmark's walks and negative samples. No time is asserted."""

from pathlib import Path

import numpy as np

from benchmarks.graphs import GraphSource
from benchmarks.minibatch.case import all_cases


def test_a_wrong_result_is_caught():
    case = all_cases()["random_walk/powerlaw/p=0.5,q=2"]
    walks = case.make(GraphSource(Path(), shrink=20))
    result = case.ours(walks).run()
    assert case.is_right(walks, result)
    assert not case.is_right(walks, np.c_[result[:, :5], result[::-1, 5:]])
    assert not case.is_right(walks, case.ours(walks._replace(p=8)).run())

    case, graph = all_cases()["negative_sampling/github"], walks.graph
    result = case.ours(graph).run()
    assert case.is_right(graph, result)
    for wrong in (result[:, 1], (graph.row[0], graph.col[0]), (3, 3)):
        assert not case.is_right(graph, np.c_[wrong, result[:, 1:]])
