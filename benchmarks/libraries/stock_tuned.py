"""Stock MindSpore's steps, in a worker that has the settings of docs/layers.md."""

from benchmarks.libraries import Forms, select_lanes, stock_model
from benchmarks.problem import Problem

describe, to_numpy = stock_model.describe, select_lanes


def forms(problem: Problem) -> Forms:
    return {f"{name} tuned": form for name, form in stock_model.forms(problem).items()}
