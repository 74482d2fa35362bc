"""A model of sampling and sparse products. Running this file with FILE exports it, with the tests on PYTHONPATH."""

import sys

import exported_model
import mindspore as ms
import numpy as np
from support import assert_close, reference, to_arrays, to_tensors

import ms_ops_gnn
from ms_ops_gnn._generated import primitives

COLUMNS = 9


def structure_calls(gnn, indptr, indices, values, seeds, edge_index, seed):
    return (
        gnn.spspmm_csr(indptr, indices, values, indptr, indices, values, COLUMNS)
        + gnn.neighbor_sample(indptr, indices, seeds, [2, 1], False, None, seed)
        + gnn.segment_topk_csr(values, indptr, 2)
        + (gnn.random_walk(indptr, indices, seeds, 3, 0.5, 2.0, seed), gnn.negative_sampling(edge_index, 99, 5, seed))
    )


class Sampling(ms.nn.Cell):
    def construct(self, indptr, indices, values, seeds, edge_index, seed):
        results = structure_calls(ms_ops_gnn, indptr, indices, values, seeds, edge_index, seed)
        # What only gradients use, which an exported training graph holds.
        square = (indptr, indices, indptr, indices, values)
        return results + (primitives.spspmm_grad(*square, results[0], results[1], results[2], COLUMNS, False, "model"),)


def expected(indptr, indices, values, seeds, edge_index, seed):
    rows = len(indptr) - 1
    entries = np.repeat(np.arange(rows), np.diff(indptr)), indices
    matrix = np.zeros((rows, rows))
    np.add.at(matrix, entries, values)
    results = structure_calls(reference, indptr, indices, values, seeds, edge_index, seed.item())
    return results + ((matrix @ matrix @ matrix.T)[entries],)


def arguments_of(inputs):
    indices = inputs.col % inputs.rows
    edge_index = np.stack([inputs.row, indices])
    return inputs.indptr, indices, inputs.edge_weights, inputs.nodes[::2].copy(), edge_index, np.array([inputs.edges])


def check(path):
    model = ms.nn.GraphCell(ms.load(str(path)))
    for arguments in map(arguments_of, exported_model.SIZES):
        assert_close(to_arrays(tuple(model(*to_tensors(arguments)))), expected(*arguments))


if __name__ == "__main__":
    exported_model.export(sys.argv[1], Sampling, arguments_of)
