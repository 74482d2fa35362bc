"""A model of message passing. `python exported_messages.py FILE` exports it, with the tests on PYTHONPATH."""

import sys

import exported_model
import mindspore as ms
import numpy as np
from support import assert_close, reference, to_arrays, to_tensors

import ms_ops_gnn


def message_calls(gnn, x, own, att, edges, weight, edge_index, row, col):
    indptr, indices, perm = gnn.edge_index_to_csr(edge_index, (x.shape[0], own.shape[0]))
    flat = gnn.sddmm_coo(own, x, row, col, "dot", True)
    return (
        gnn.gather_rows(own, row, 0, True),
        gnn.sddmm_coo(own, x, row, col, "sub", True),
        gnn.spmm_coo(x, row, col, edges, own.shape[0], "max", "mul", True),
        gnn.spmm_csr(x, indptr, indices, edges, "mean", None, "add", perm),
        gnn.gatv2_attention_csr(x, own, att, indptr, indices, 0.25, edges),
        gnn.dot_attention_csr(own, x, x, indptr, indices, edges, edges, flat, None, perm),
        gnn.segment_matmul(flat, indptr, weight),
    )


class Messages(ms.nn.Cell):
    def construct(self, x, own, att, edges, weight, edge_index, row, col):
        return message_calls(ms_ops_gnn, x, own, att, edges, weight, edge_index, row, col)


def arguments_of(inputs):
    by_head = inputs.col_heads.shape[1:]
    floats = inputs.values(0, *by_head), inputs.values(1, inputs.edges, *by_head), inputs.values(2, inputs.rows, 2, 3)
    indices = np.stack([inputs.col, inputs.row]), inputs.padded_row, inputs.col
    return inputs.col_heads, inputs.row_heads, *floats, *indices


def check(path):
    model = ms.nn.GraphCell(ms.load(str(path)))
    for arguments in map(arguments_of, exported_model.SIZES):
        assert_close(to_arrays(tuple(model(*to_tensors(arguments)))), message_calls(reference, *arguments))


if __name__ == "__main__":
    exported_model.export(sys.argv[1], Messages, arguments_of)
