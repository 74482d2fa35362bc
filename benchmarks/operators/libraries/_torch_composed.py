"""The gathers and segment reductions of PyTorch, torch_scatter and pyg-lib."""

from dataclasses import replace
from typing import Any

import torch

from benchmarks.operators.libraries._composed import Blocks
from benchmarks.operators.problem import NEGATIVE_SLOPE, Problem

try:
    import torch_scatter
except ImportError:
    torch_scatter = None
try:
    import pyg_lib
except ImportError:
    pyg_lib = None


def all_blocks(problem: Problem) -> dict[str, Blocks]:
    """Each set of operators that can serve the case, by name."""
    case, graph, nodes = problem.case, problem.graph, problem.graph.nodes
    if case.family == "matmul":
        return {}
    index, col, indptr = (torch.tensor(array).long() for array in (problem.index, problem.neighbour, graph.indptr))
    degree = torch.tensor(graph.degree.clip(1), dtype=getattr(torch, case.dtype))

    def column(vector: Any, like: Any) -> Any:
        return vector.view(-1, *[1] * (like.dim() - 1))

    def expand(vector: Any, like: Any) -> Any:
        """An expanded 1-D index takes PyTorch's vectorised, threaded path."""
        return column(vector, like).expand(-1, *like.shape[1:])

    def zeros(src: Any) -> Any:
        return src.new_zeros(nodes, *src.shape[1:])

    def total(src: Any) -> Any:
        return zeros(src).scatter_add_(0, expand(index, src), src)

    def top(src: Any) -> Any:
        return src.new_full((nodes, *src.shape[1:]), -torch.inf).scatter_reduce_(0, expand(index, src), src, "amax")

    def segment_reduce(reduce: str) -> Any:
        return lambda src: torch.segment_reduce(src, reduce, offsets=indptr, unsafe=True)

    base = Blocks(
        sum=total,
        mean=lambda src: total(src) / column(degree, src),
        max=top,
        spread=lambda src: src.gather(0, expand(index, src)),
        neighbours=lambda x: x.gather(0, expand(col, x)),
        exp=torch.exp,
        leaky_relu=lambda x: torch.nn.functional.leaky_relu(x, NEGATIVE_SLOPE),
        detach=torch.detach,
    )
    selecting = replace(base, spread=lambda x: x.index_select(0, index), neighbours=lambda x: x.index_select(0, col))
    found = {"torch gather/scatter": base}
    if case.family in ("gather", "sddmm") or case.op.endswith("softmax"):
        found["torch index_select"] = selecting
    if case.family in ("segment", "scatter") and case.reduce == "sum":
        found["torch index_add"] = replace(base, sum=lambda src: zeros(src).index_add_(0, index, src))
    if case.family in ("segment", "softmax"):
        # The mean of an empty segment is NaN there.
        found["torch segment_reduce"] = replace(
            selecting,
            sum=segment_reduce("sum"),
            mean=lambda src: segment_reduce("sum")(src) / column(degree, src),
            max=segment_reduce("max"),
        )
    if torch_scatter and not case.unsorted:
        found["torch_scatter CSR"] = replace(
            selecting,
            sum=lambda src: torch_scatter.segment_sum_csr(src, indptr),
            mean=lambda src: torch_scatter.segment_mean_csr(src, indptr),
            max=lambda src: torch_scatter.segment_max_csr(src, indptr)[0],
            spread=lambda src: torch_scatter.gather_csr(src, indptr),
        )
    if torch_scatter and case.family in ("scatter", "softmax", "attention"):
        found["torch_scatter scatter"] = replace(
            selecting,
            sum=lambda src: torch_scatter.scatter_sum(src, index, 0, dim_size=nodes),
            mean=lambda src: torch_scatter.scatter_mean(src, index, 0, dim_size=nodes),
            max=lambda src: torch_scatter.scatter_max(src, index, 0, dim_size=nodes)[0],
            own_softmax=lambda src: torch_scatter.scatter_softmax(src, index, 0, dim_size=nodes),
        )
    if pyg_lib and case.family in ("softmax", "attention"):
        found["pyg-lib softmax_csr"] = replace(base, own_softmax=lambda src: pyg_lib.ops.softmax_csr(src, indptr))
    return found
