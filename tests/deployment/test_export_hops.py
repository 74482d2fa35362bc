"""num_neighbors is a tuple, which a graph passes whole only while its primitive keeps an attribute."""

import mindspore as ms
from support import assert_close, ints, reference, to_arrays, to_tensors

import ms_ops_gnn


class Sampled(ms.nn.Cell):
    def construct(self, indptr, indices, seeds):
        return ms_ops_gnn.neighbor_sample(indptr, indices, seeds, [2, 1], seed=0)


def test_an_exported_sample_of_two_hops(tmp_path, graph_mode):
    graph = ints([0, 2, 4, 4, 7, 8]), ints([3, 1, 0, 3, 4, 1, 2, 0])
    ms.export(Sampled(), *to_tensors((*graph, ints([1]))), file_name=str(tmp_path / "hops"), file_format="MINDIR")
    loaded = ms.nn.GraphCell(ms.load(str(tmp_path / "hops.mindir")))
    for seeds in ints([[3], [2]]):
        sample = to_arrays(tuple(loaded(*to_tensors((*graph, seeds)))))
        assert_close(sample, reference.neighbor_sample(*graph, seeds, [2, 1], seed=0))
