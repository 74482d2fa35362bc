"""Both primitives of `triplets`. `python exported_triplets.py FILE` exports them, with the tests on PYTHONPATH."""

import sys

import exported_model
import mindspore as ms
import numpy as np
from support import assert_close, reference, to_arrays, to_tensors

import ms_ops_gnn
from ms_ops_gnn._generated import primitives


class Triplets(ms.nn.Cell):
    def construct(self, edge_index, shifts):
        first_release = primitives.triplets(edge_index, 3, None, False, "triplets")
        return first_release, ms_ops_gnn.triplets(edge_index, 3, shifts=shifts)


def arguments_of(inputs):
    """With edges that are there twice."""
    rng = np.random.default_rng(0)
    return rng.integers(0, 3, (2, inputs.edges + 9)), rng.integers(-1, 2, (inputs.edges + 9, 1)).repeat(3, 1)


def check(path):
    model = ms.nn.GraphCell(ms.load(str(path)))
    for edge_index, shifts in map(arguments_of, exported_model.SIZES):
        expected = reference.triplets(edge_index, 3), reference.triplets(edge_index, 3, shifts=shifts)
        assert_close(to_arrays(tuple(model(*to_tensors((edge_index, shifts))))), expected)


if __name__ == "__main__":
    exported_model.export(sys.argv[1], Triplets, arguments_of)
