"""Our steps, in a worker that has the settings of docs/layers.md."""

from benchmarks.libraries import Forms, ours_model, select_lanes
from benchmarks.problem import Problem

describe, to_numpy = ours_model.describe, select_lanes


def forms(problem: Problem) -> Forms:
    return {f"{name} tuned": form for name, form in ours_model.forms(problem).items()}
