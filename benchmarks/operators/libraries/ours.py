"""ms_ops_gnn's public functions, index checks included. A CSR backward pass is given the transposed graph."""

from collections.abc import Callable

import mindspore as ms

import ms_ops_gnn as gnn
from benchmarks.operators.libraries import Forms
from benchmarks.operators.libraries._mindspore import compiled_gather, runner
from benchmarks.operators.problem import NEGATIVE_SLOPE, Problem


def _gather(src: ms.Tensor, index: ms.Tensor) -> ms.Tensor:
    return gnn.gather_rows(src, index)


def _on_edge_list(problem: Problem) -> Callable[..., ms.Tensor]:
    row, col = (ms.Tensor(ends.astype(problem.case.index)) for ends in (problem.index, problem.neighbour))
    functions: dict[str, Callable[..., ms.Tensor]] = {
        "gather_rows": lambda src: gnn.gather_rows(src, row),
        "sddmm_coo": lambda a, b: gnn.sddmm_coo(a, b, row, col),
        "spmm_coo": lambda x, weight: gnn.spmm_coo(x, row, col, weight, problem.graph.nodes),
    }
    return functions[problem.case.op]


def _function(problem: Problem) -> Callable[..., ms.Tensor]:
    case, graph = problem.case, problem.graph
    nodes, edges, reduce = graph.nodes, graph.edges, case.reduce
    if case.family == "scatter":
        index, scatter = ms.Tensor(problem.index.astype(case.index)), getattr(gnn, case.op)
        return lambda src: scatter(src, index, dim_size=nodes)
    if case.unsorted:
        return _on_edge_list(problem)
    indptr = ms.Tensor(graph.indptr.astype(case.index))
    if case.family == "matmul":
        return lambda x, weight: gnn.segment_matmul(x, indptr, weight)
    if case.family == "gather":
        return lambda src: gnn.gather_csr(src, indptr, edges)
    if case.family in ("segment", "softmax"):
        segment = getattr(gnn, f"segment_{reduce or 'softmax'}_csr")
        return lambda src: segment(src, indptr)
    col = ms.Tensor(graph.col.astype(case.index))
    transposed = gnn.csr_transpose(indptr, col, nodes) if case.backward else None
    if case.weighted:
        return lambda x, weight: gnn.spmm_csr(x, indptr, col, weight, transposed=transposed)
    if case.family == "spmm":
        return lambda x: gnn.spmm_csr(x, indptr, col, reduce=reduce, transposed=transposed)
    if case.family == "sddmm":
        return lambda a, b: gnn.sddmm_csr(a, b, indptr, col, transposed=transposed)
    return lambda x, src, dst: gnn.gat_attention_csr(x, src, dst, indptr, col, NEGATIVE_SLOPE, transposed=transposed)


def forms(problem: Problem) -> Forms:
    found: Forms = {"ms_ops_gnn": lambda: runner(problem, _function(problem))}
    if problem.case.op == "gather_rows":  # As stock gather has.
        found["ms_ops_gnn jit"] = lambda: compiled_gather(problem, _gather, problem.index.astype(problem.case.index))
    return found
