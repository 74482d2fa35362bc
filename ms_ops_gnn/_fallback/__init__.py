"""The py_method route: each primitive, with its arguments and outputs, as a composition of stock MindSpore ops.

Dtypes and shapes arrive checked. MindSpore differentiates and compiles this code, so it keeps to what graphs accept.
"""

from .fused import gat_attention, sddmm, spmm
from .reductions import add_sample, segment_gather, segment_reduce
from .statistics import segment_statistic
from .structure import coo_to_csr, csr_transpose, edge_rank, index_size

__all__ = [
    "add_sample",
    "coo_to_csr",
    "csr_transpose",
    "edge_rank",
    "gat_attention",
    "index_size",
    "sddmm",
    "segment_gather",
    "segment_reduce",
    "segment_statistic",
    "spmm",
]
