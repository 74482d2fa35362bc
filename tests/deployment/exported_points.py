"""A model of the operators on points. `python exported_points.py FILE` exports it, with the tests on PYTHONPATH."""

import sys

import exported_model
import mindspore as ms
import numpy as np
from support import assert_close, reference, to_arrays, to_tensors

import ms_ops_gnn


def point_calls(gnn, pos, batch, cell, row, col, seed):
    edge_index = gnn.knn_graph(pos, 2, batch)
    return gnn.radius_graph_pbc(pos, 1.5, cell) + (
        edge_index,
        gnn.triplets(edge_index, 99),
        gnn.fps(pos, batch, 0.5, True, None, seed),
        gnn.grid_cluster(pos, 0.75),
        gnn.graclus_cluster(row, col, None, None, seed),
    )


class Points(ms.nn.Cell):
    def construct(self, pos, batch, cell, row, col, seed):
        return point_calls(ms_ops_gnn, pos, batch, cell, row, col, seed)


def arguments_of(inputs):
    pos, cell = inputs.values(0, inputs.edges, 3), 4 * np.eye(3, dtype=np.float32)
    return pos, inputs.sorted_row, cell, inputs.row, inputs.col, np.array([inputs.edges])


def check(path):
    model = ms.nn.GraphCell(ms.load(str(path)))
    for arguments in map(arguments_of, exported_model.SIZES):
        expected = point_calls(reference, *arguments[:-1], arguments[-1].item())
        assert_close(to_arrays(tuple(model(*to_tensors(arguments)))), expected)


if __name__ == "__main__":
    exported_model.export(sys.argv[1], Points, arguments_of)
