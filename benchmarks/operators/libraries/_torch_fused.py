"""PyTorch's fused kernels: the sparse products and embedding_bag. A segment reduction is one over arange(edges)."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from benchmarks.operators.libraries._torch_composed import pyg_lib
from benchmarks.operators.problem import Problem

# A function, and the tensors that it is called on and differentiated by.
Call = tuple[Callable[..., Any], list[Any]]


def _csr(indptr: Any, col: Any, values: Any, columns: int) -> Any:
    return torch.sparse_csr_tensor(indptr, col, values, (len(indptr) - 1, columns), check_invariants=False)


def _bag(indptr: Any, col: Any, x: Any, mode: str, weight: Any = None) -> Any:
    return torch.nn.functional.embedding_bag(
        col, x, indptr, mode=mode, per_sample_weights=weight, include_last_offset=True
    )


def _with_transpose(problem: Problem, indptr: Any, col: Any, floats: list[Any]) -> Call:
    """A sum whose backward pass has the transposed graph ready-made, as ours has."""
    graph = problem.graph
    order = np.argsort(graph.col, kind="stable")
    t_indptr = torch.tensor(np.searchsorted(graph.col[order], np.arange(graph.nodes + 1)), dtype=torch.int32)
    t_col, perm = torch.tensor(graph.row[order]), torch.tensor(order)
    pattern = _csr(indptr, col, torch.zeros(graph.edges), graph.nodes)

    class Product(torch.autograd.Function):
        @staticmethod
        def forward(context: Any, x: Any, *weight: Any) -> Any:
            context.save_for_backward(x, *weight)
            return _bag(indptr, col, x.detach(), "sum", *(tensor.detach() for tensor in weight))

        @staticmethod
        def backward(context: Any, dout: Any) -> Any:
            x, *weight = context.saved_tensors
            if not weight:
                return _bag(t_indptr, t_col, dout, "sum")
            dweight = torch.sparse.sampled_addmm(pattern, dout, x.T, beta=0).values()
            return _bag(t_indptr, t_col, dout, "sum", weight[0].detach().index_select(0, perm)), dweight

    return Product.apply, floats


def _segment_matmuls(problem: Problem, floats: list[Any]) -> dict[str, Call]:
    sizes, indptr = problem.graph.degree.tolist(), torch.tensor(problem.graph.indptr).long()
    found: dict[str, Call] = {
        "torch loop": (lambda x, weight: torch.cat(list(map(torch.mm, x.split(sizes), weight.unbind()))), floats)
    }
    if pyg_lib:
        found["pyg-lib"] = (lambda x, weight: pyg_lib.ops.segment_matmul(x, indptr, weight), floats)
    return found


def _coo_product(problem: Problem, floats: list[Any]) -> Call:
    ends, shape = torch.tensor(np.stack([problem.index, problem.neighbour])).long(), (problem.graph.nodes,) * 2
    return lambda x, weight: torch.sparse_coo_tensor(ends, weight, shape, check_invariants=False) @ x, floats


def all_calls(problem: Problem, floats: list[Any]) -> dict[str, Call]:
    """Each fused kernel that can serve the case, by name."""
    case, graph = problem.case, problem.graph
    if case.family == "matmul":
        return _segment_matmuls(problem, floats)
    if case.op == "spmm_coo" and not case.backward:  # Its gradient for the weights is a dense matrix.
        return {"torch sparse.mm (COO)": _coo_product(problem, floats)}
    if case.family not in ("segment", "spmm", "sddmm") or case.unsorted:
        return {}
    indptr = torch.tensor(graph.indptr)
    col = torch.arange(graph.edges, dtype=torch.int32) if case.family == "segment" else torch.tensor(graph.col)
    x, shape = floats[0], problem.shapes[1]
    values = floats[1].detach() if case.weighted else torch.ones(graph.edges, dtype=x.dtype)
    # With int32 indices, sparse.mm's gradient is wrong once rows times columns passes 2^31 (PyTorch 2.13).
    wide = case.backward and graph.nodes * len(x) >= 2**31
    matrix = _csr(indptr.long(), col.long(), values, len(x)) if wide else _csr(indptr, col, values, len(x))
    if case.family == "sddmm":
        pattern = matrix.float()  # It has no half-precision kernel, but converting on each call beats composing it.

        def sampled(a: Any, b: Any) -> Any:
            return torch.sparse.sampled_addmm(pattern, a.float(), b.float().T, beta=0)

        return {"torch sampled_addmm": (sampled, floats)}

    def on_matrices(function: Callable[..., Any]) -> Callable[..., Any]:
        return function if x.dim() == 2 else lambda vector: function(vector[:, None]).view(shape)

    reduce = case.reduce
    found: dict[str, Call] = {
        "torch embedding_bag": (on_matrices(lambda x, *weight: _bag(indptr, col, x, reduce, *weight)), floats)
    }
    if case.weighted and case.backward:
        leaves = [x, matrix.requires_grad_()]
        found["torch sparse.mm"] = (lambda x, matrix: torch.sparse.mm(matrix, x, reduce), leaves)
    else:
        found["torch sparse.mm"] = (on_matrices(lambda x: torch.sparse.mm(matrix, x, reduce)), [x])
        if reduce == "sum" and case.dtype == "float32":  # Without `reduce`, the product goes to MKL.
            found["torch sparse.mm (MKL)"] = (lambda x: matrix @ x, [x])
    if case.family == "spmm" and reduce == "sum" and case.backward:
        found["torch embedding_bag, ready transpose"] = _with_transpose(problem, indptr, col, floats)
    return found
