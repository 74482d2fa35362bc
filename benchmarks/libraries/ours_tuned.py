"""Our eager steps, with the documented settings."""

from benchmarks.libraries import Forms, ours_model, select_lanes
from benchmarks.libraries._tuned import tuned
from benchmarks.problem import Problem

describe, to_numpy = ours_model.describe, select_lanes


def forms(problem: Problem) -> Forms:
    return tuned(ours_model.forms(problem))
