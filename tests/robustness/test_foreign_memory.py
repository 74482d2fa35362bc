"""The kernels neither copy nor read memory that a call does not need. These count pages, not time."""

from support import run_python

SET_UP = """
import os, re, sys, numpy as np, mindspore as ms, ms_ops_gnn as gnn
ROWS, WIDTH = 2**20, 64

def mebibytes(field):
    return int(re.search(field + r":\\s+(\\d+)", open("/proc/self/smaps_rollup").read())[1]) / 1024

def growth(field, x):
    \"\"\"Of three rounds of calls that each read four rows of x.\"\"\"
    indptr, rows = ms.Tensor([0, 4]), ms.Tensor(np.arange(4) * (x.shape[0] // 4))
    before = mebibytes(field)
    for _ in range(3):
        gnn.spmm_csr(x, indptr, rows).asnumpy()
        gnn.spmm_csr(x, indptr, rows, reduce="max").asnumpy()
        gnn.sddmm_csr(ms.Tensor(np.ones((1, WIDTH), np.float32)), x, indptr, rows).asnumpy()
        gnn.segment_sum_csr(x, indptr).asnumpy()
    return mebibytes(field) - before

growth("Rss", ms.Tensor(np.ones((8, WIDTH), np.float32)))
"""

FORKED = """
x = ms.Tensor(np.ones((ROWS, WIDTH), np.float32))
if os.fork() == 0:
    growth("Rss", ms.Tensor(np.ones((8, WIDTH), np.float32)))
    print(growth("Private_Dirty", x), flush=True)
    os._exit(0)
os.wait()
"""

MAPPED = """
x = np.memmap(sys.argv[1], np.float32, "w+", shape=(ROWS, WIDTH))
print(growth("Rss", ms.Tensor.from_numpy(x)))
"""


def test_a_forked_worker_does_not_copy_its_parents_256_mebibytes():
    assert float(run_python("-c", SET_UP + FORKED, NUMPY_MADVISE_HUGEPAGE="0")) < 32


def test_a_mapped_file_of_256_mebibytes_is_not_read_whole(tmp_path):
    assert float(run_python("-c", SET_UP + MAPPED, tmp_path / "features")) < 32
