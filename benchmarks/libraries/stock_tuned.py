"""Stock MindSpore's eager steps, with the documented settings."""

from benchmarks.libraries import Forms, select_lanes, stock_model
from benchmarks.libraries._tuned import tuned
from benchmarks.problem import Problem

describe, to_numpy = stock_model.describe, select_lanes


def forms(problem: Problem) -> Forms:
    return tuned(stock_model.forms(problem))
