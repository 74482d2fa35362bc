"""SciPy's sparse product, for the cases that are linear maps. It has one thread and no half precision."""

import numpy as np
from scipy import sparse

from benchmarks.operators.libraries import Forms, Run
from benchmarks.operators.problem import Problem


def _runner(problem: Problem) -> Run:
    case, graph = problem.case, problem.graph
    x, *weight = problem.floats()
    values = weight[0] if weight else np.ones(graph.edges, np.float32)
    if case.reduce == "mean":
        values = values / graph.degree[problem.index].astype(np.float32)
    if case.op == "spmm_coo":
        matrix = sparse.coo_array((values, (problem.index, problem.neighbour)), shape=(graph.nodes, graph.nodes))
    elif case.family == "spmm":
        matrix = sparse.csr_array((values, graph.col, graph.indptr), shape=(graph.nodes, graph.nodes))
    elif case.unsorted:  # One entry a column, so that the index is used as it is, unsorted.
        offsets = np.arange(graph.edges + 1, dtype=np.int32)
        matrix = sparse.csc_array((values, problem.index, offsets), shape=(graph.nodes, graph.edges))
    else:
        edges = np.arange(graph.edges, dtype=np.int32)
        matrix = sparse.csr_array((values, edges, graph.indptr), shape=(graph.nodes, graph.edges))
    matrix, transposed = (matrix.T, matrix) if case.family == "gather" else (matrix, matrix.T)
    if not case.backward:
        return lambda: [matrix @ x]
    cotangent = problem.cotangent()
    return lambda: [matrix @ x, transposed @ cotangent][1:]


def forms(problem: Problem) -> Forms:
    case = problem.case
    linear = case.family == "gather" or case.reduce in ("sum", "mean")
    if not linear or case.dtype != "float32" or (case.weighted and case.backward):
        return {}
    return {"SciPy product": lambda: _runner(problem)}
