"""Sparse products beside SciPy's, in float32 with int32 indices.

Ours always sorts its rows. SciPy's product leaves them unsorted, so each case runs twice: beside the bare product, and
beside the product followed by `sort_indices`.
"""

from __future__ import annotations

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from benchmarks.graphs import GraphSource
from benchmarks.probe import Form
from benchmarks.versus import Versus


class _Matrix(NamedTuple):
    indptr: np.ndarray
    indices: np.ndarray
    values: np.ndarray
    num_cols: int

    def rows(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.indptr) - 1), np.diff(self.indptr))

    def times(self, vector: np.ndarray) -> np.ndarray:
        return np.bincount(self.rows(), self.values * vector[self.indices], len(self.indptr) - 1)


_Factors = tuple[_Matrix, _Matrix]


def _matrix(indptr: np.ndarray, indices: np.ndarray, num_cols: int) -> _Matrix:
    values = np.random.default_rng(0).uniform(0.5, 1.5, len(indices)).astype(np.float32)
    return _Matrix(indptr.astype(np.int32), indices.astype(np.int32), values, num_cols)


def _square(name: str, source: GraphSource) -> _Factors:
    graph = source.load(name)
    matrix = _matrix(graph.indptr, graph.col, graph.nodes)
    return matrix, matrix


def _rectangular(source: GraphSource) -> _Factors:
    """20,000 x 50,000 times 50,000 x 100,000, with 8 entries a row on average."""
    rng = np.random.default_rng(1)

    def drawn(rows: int, cols: int) -> _Matrix:
        rows, cols = rows // source.shrink + 1, cols // source.shrink + 1
        cells = np.unique(rng.integers(0, rows * cols, 8 * rows))
        return _matrix(np.searchsorted(cells, np.arange(rows + 1) * cols), cells % cols, cols)

    return drawn(20_000, 50_000), drawn(50_000, 100_000)


def _ours(factors: _Factors) -> Form:
    import mindspore as ms

    import ms_ops_gnn

    arguments: list[Any] = [*(ms.Tensor(part) for matrix in factors for part in matrix[:3]), factors[1].num_cols]
    run = partial(ms_ops_gnn.spspmm_csr, *arguments)
    return Form(run, lambda result: [part.asnumpy() for part in result])


def _scipy(sorts: bool, factors: _Factors) -> Form:
    from scipy.sparse import csr_matrix

    a, b = (csr_matrix((m.values, m.indices, m.indptr), (len(m.indptr) - 1, m.num_cols)) for m in factors)

    def run() -> Any:
        product = a @ b
        if sorts:
            product.sort_indices()
        return product

    def read(product: Any) -> list[np.ndarray]:
        product.sort_indices()
        return [product.indptr, product.indices, product.data]

    return Form(run, read)


def _is_right(factors: _Factors, result: list[np.ndarray]) -> bool:
    """Rows are sorted, with no repeat and no zero, and the product maps a random vector as its factors do."""
    (a, b), (indptr, indices, values) = factors, result
    product, vector = _Matrix(indptr, indices, values, b.num_cols), np.random.default_rng(2).normal(size=b.num_cols)
    is_sorted = (np.diff(product.rows() * b.num_cols + indices) > 0).all()
    return bool(is_sorted and values.all() and np.allclose(product.times(vector), a.times(b.times(vector)), 1e-4, 1e-3))


CASES = [
    Versus(f"spspmm/{name}{words}", make, _ours, {"SciPy": partial(_scipy, sorts)}, _is_right, 1.5, graph, seconds=0.6)
    for name, make, graph in (
        ("cora", partial(_square, "cora"), "cora"),
        ("pubmed", partial(_square, "pubmed"), "pubmed"),
        ("rectangular", _rectangular, None),
    )
    for sorts, words in ((False, ", SciPy unsorted"), (True, ", SciPy sorted"))
]
