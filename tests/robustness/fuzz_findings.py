"""Bad arguments of the kinds that the fuzzer has found, which are too rare for a short run to draw.

Each generator yields (primitive, arguments in op_def order).
"""

import numpy as np
from support import ints

from ms_ops_gnn._enums import COO, CSR, LOGSUMEXP, MEAN, SCATTER, SOFTMAX, STD, SUM


def _zeros(*shape):
    return np.zeros(shape, np.float32)


def a_bad_index_that_is_broadcast_over_nothing():
    # The shapes with a row per position and per segment: a batch, the reduced axis or the features are empty.
    for layout, index, rows, reduced in [
        (SCATTER, [[2]], (3, 0), (3, 1)),
        (SCATTER, [[-1]], (3, 0), (3, 1)),
        (SCATTER, [[0, 2]], (0, 2), (0, 1)),
        (SCATTER, [[[0], [2]]], (3, 2, 0), (3, 1, 0)),
        (COO, [[0, 2]], (0, 2), (0, 1)),
        (CSR, [[0, 3]], (0, 2), (0, 1)),
    ]:
        index, src, size = ints(index), _zeros(*rows), None if layout == CSR else 1
        yield "segment_reduce", (src, index, None, layout, 1, size, SUM, False)
        yield "segment_gather", (_zeros(*reduced), index, None, layout, 1, rows[1], False)
        for kind, grad in ((SOFTMAX, src), (STD, _zeros(*reduced))):
            yield "segment_statistic", (src, index, layout, 1, size, kind)
            yield "segment_statistic_grad", (grad, src, index, layout, 1, size, kind)


def a_transpose_that_is_wrong_only_above_32_bits():
    indptr, indices = ints([0, 2, 3]), ints([0, 1, 0])
    for part in range(3):
        for error in (2**32, -(2**32), 2**62):
            transposed = [ints([0, 2, 3]), ints([0, 1, 0]), ints([0, 2, 1])]
            transposed[part][-1] += error
            for reduce in (SUM, MEAN):
                yield "spmm", (_zeros(2, 1), indptr, indices, None, *transposed, 2, reduce, False)


def an_empty_output_whose_other_axes_overflow():
    src, size = _zeros(1, 17, 0), 2**62
    yield "segment_gather", (src, ints([0, 0]), None, CSR, 0, size, False)
    yield "spmm", (src, ints([0, 0]), ints([]), None, None, None, None, size, SUM, False)
    for layout in (COO, SCATTER):
        yield "segment_reduce", (src, ints([0]), None, layout, 0, size, SUM, False)
        yield "segment_statistic", (src, ints([0]), layout, 0, size, LOGSUMEXP)


# With what the refusal says.
FINDINGS = {
    a_bad_index_that_is_broadcast_over_nothing: r"(index|indptr)\[[\d, ]+\] = -?\d+ is ",
    a_transpose_that_is_wrong_only_above_32_bits: "transposed",
    an_empty_output_whose_other_axes_overflow: "is too large",
}
