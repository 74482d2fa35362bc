from __future__ import annotations

from mindspore import Tensor

from .._generated import routes
from .arguments import Size, checked_size, required_size


def spspmm_csr(
    indptr_a: Tensor,
    indices_a: Tensor,
    values_a: Tensor,
    indptr_b: Tensor,
    indices_b: Tensor,
    values_b: Tensor,
    num_cols: int | Tensor,
    size: Size = None,
) -> tuple[Tensor, Tensor, Tensor]:
    """The product of two sparse matrices. Returns (indptr, indices, values), with sorted rows and no repeats.

    The rows of A and B may be in any order and repeat a column. An entry whose products cancel stays, as a 0.

    Args:
        indptr_a: A's offsets.
        indices_a: A's columns, each of which is a row of B.
        values_a: One float or integer for each of them.
        indptr_b: B's offsets.
        indices_b: B's columns.
        values_b: One for each of them, of `values_a`'s dtype.
        num_cols: How many columns B has. A huge number costs no time or memory.
        size: A fixed length for the last two results, which then end in -1 and in 0.
    """
    columns, length = required_size("spspmm_csr", "num_cols", num_cols), checked_size("spspmm_csr", "size", size)
    return routes.spspmm("spspmm_csr", indptr_a, indices_a, values_a, indptr_b, indices_b, values_b, columns, length)
