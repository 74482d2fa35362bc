"""Arrays of more than 2^31 elements. They need about 12 GiB, so only `make test-huge` runs them."""

import os

import mindspore as ms
import numpy as np
import pytest
from support import assert_equal, ints

import ms_ops_gnn

pytestmark = pytest.mark.skipif(not os.environ.get("MS_OPS_GNN_TEST_HUGE"), reason="run by `make test-huge`")

EDGE = 2**31


def test_a_long_axis():
    values = np.ones(EDGE + 100, np.int8)
    values[EDGE + 7], values[EDGE + 60] = 9, -5
    src, indptr = ms.Tensor.from_numpy(values), ms.Tensor([3, EDGE + 50, EDGE + 100])
    out, arg = ms_ops_gnn.segment_max_csr(src, indptr, return_arg=True)
    assert (out.tolist(), arg.tolist()) == ([9, 1], [EDGE + 7, EDGE + 50])
    assert ms_ops_gnn.segment_sum_csr(src, indptr).tolist() == [(EDGE + 55) % 256, 44]
    assert ms_ops_gnn.segment_mean_csr(src, indptr).tolist() == [1, 0]
    assert_equal(ms_ops_gnn.add_sample(src, src).asnumpy()[EDGE + 6 : EDGE + 9], [2, 18, 2])
    spread = ms_ops_gnn.gather_csr(out, indptr).asnumpy()
    assert_equal(spread[[2, 3, EDGE + 49, EDGE + 50, -1]], [0, 9, 9, 1, 1])
    with pytest.raises(ValueError, match="indptr must be int64"):
        ms_ops_gnn.segment_max_csr(src, ms.Tensor([0, 1], ms.int32), return_arg=True)[0].asnumpy()


def test_wide_rows_with_an_int32_index():
    rows, width = 2**21 + 2, 2**10
    values = np.zeros((rows, width), np.float16)
    values[-1] = np.arange(width)
    src, index = ms.Tensor.from_numpy(values), np.zeros(rows, np.int32)
    index[-2:] = 1
    expected = [np.zeros(width), np.arange(width)]
    assert_equal(ms_ops_gnn.scatter_max(src, ms.Tensor(index)).asnumpy(), expected)
    assert_equal(ms_ops_gnn.segment_sum_coo(src, ms.Tensor(index)).asnumpy(), expected)
    indptr, indices = (ms.Tensor(ints(entries), ms.int32) for entries in ([0, 1, 2], [0, rows - 1]))
    picked = ms_ops_gnn.spmm_csr(src, indptr, indices)
    assert_equal(picked.asnumpy(), expected)
    assert_equal(ms_ops_gnn.sddmm_csr(picked, src, indptr, indices, "sub").asnumpy(), np.zeros((2, width)))
    assert_equal(ms_ops_gnn.gather_coo(picked, ms.Tensor(index)).asnumpy()[-3:-1], expected)
    weights = ms_ops_gnn.segment_softmax_csr(src, ms.Tensor([rows - 2, rows], ms.int32)).asnumpy()
    assert_equal(weights[-3:, [0, -1]], [[0, 0], [0.5, 0], [0.5, 1]])
