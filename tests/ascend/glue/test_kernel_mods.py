"""The graph kernels, as MindSpore's Ascend back end selects and launches them."""

import mindspore as ms
import numpy as np
import pytest
from support import assert_close, bits, bits_of, raises, to_arrays, to_tensors
from support.calls import make_call
from support.inputs import Inputs

import ms_ops_gnn
from ms_ops_gnn._generated import primitives
from ms_ops_gnn._generated.tables import PRIMITIVES, ROUTES

SRC, INDPTR = ms.Tensor(np.arange(14, dtype=np.float32).reshape(7, 2)), ms.Tensor([0, 2, 7])
CELL, SEEDS = ms.Tensor(np.eye(3, dtype=np.float32) * 4), ms.Tensor([2, 0])
SEED, COEFFICIENTS = ms.Tensor([2]), ms.Tensor([1.0, 2.0, 3.0])
HALF_BITS = bits_of(0.5)


def largest(src, indptr):
    return ms_ops_gnn.segment_max_csr(src, indptr)


def weighted_softmax(src, indptr):
    return ms_ops_gnn.segment_softmax_csr(src, indptr) * src


def attended(nodes, scores, indptr, col):
    return ms_ops_gnn.gat_attention_csr(nodes, scores, scores, indptr, col)


def squared_matrix(values, indptr, col):
    return ms_ops_gnn.spspmm_csr(indptr, col, values, indptr, col, values, 5, size=25)[2]


def every_primitive(edges, nodes, scores, row, col, indptr, matrices, edge_index):
    gnn = ms_ops_gnn
    return (
        gnn.add_sample(edges, edges),
        gnn.knn_graph(edges, 2),
        gnn.radius_graph_pbc(edges, 0.5, CELL),
        primitives.neighbor_search(edges, None, None, None, 2, None, False, False, True, False, None, "knn_graph"),
        primitives.periodic_search(edges, CELL, None, HALF_BITS, 7, None, None, "radius_graph_pbc"),
        primitives.fps(edges, None, SEED, 1, 2, None, None, "fps"),
        gnn.tensor_product_coo(scores, edges, edges, row, col, ((0, 1, 0, 1, 0, 1, 1),) * 3, COEFFICIENTS, 5),
        gnn.gather_csr(gnn.scatter_max(edges, row), indptr),
        ms.grad(weighted_softmax)(edges, indptr),
        gnn.spmm_csr(nodes, indptr, col, ms.mint.index_select(scores, 0, col)),
        gnn.sddmm_csr(nodes, nodes, indptr, col),
        gnn.gat_attention_csr(nodes, scores, scores, indptr, col),
        ms.grad(attended)(nodes, scores, indptr, col),
        gnn.coo_to_csr(row, col, 5),
        gnn.csr_transpose(indptr, col, 5),
        gnn.coalesce_edges(row, col, edges),
        gnn.sample_neighbors_csr(indptr, col, row, 2, seed=0),
        gnn.neighbor_sample(indptr, col, SEEDS, [2, 2], seed=0, disjoint=True),
        primitives.neighbor_sample(indptr, col, SEEDS, SEED, None, (2, 2), False, None, None, "neighbor_sample"),
        gnn.spmm_coo(nodes, row, col, reduce="max"),
        gnn.segment_topk_csr(col, indptr, 2),
        ms.grad(squared_matrix)(edges.sum(1), indptr, col),
        gnn.segment_matmul(edges, indptr, matrices),
        gnn.edge_index_to_csr(edge_index, 5),
        gnn.fps(edges, seed=0),
        gnn.grid_cluster(edges, 0.5),
        gnn.graclus_cluster(row, col, seed=0),
        gnn.triplets(edge_index, 5, shifts=gnn.gather_rows(ms.ops.ones((5, 3), ms.int64), row)),
        primitives.triplets(edge_index, 5, None, False, "triplets"),
        gnn.random_walk(indptr, col, row, 3, 0.5, 2.0, seed=0),
        gnn.negative_sampling(edge_index, 9, seed=0),
    )


def arguments(degrees):
    inputs = Inputs(degrees=degrees, cols=5)
    names = ("edge_features", "col_heads", "col_scores", "row", "col", "indptr")
    matrices, edge_index = inputs.values(0, inputs.rows, inputs.width, 2), np.stack([inputs.col, inputs.row])
    return to_tensors((*(getattr(inputs, name) for name in names), matrices, edge_index))


def test_every_primitive_gives_the_bits_of_its_customize_kernel(model):
    args = arguments((2, 0, 40, 1, 3))
    compiled = to_arrays(ms.jit(every_primitive)(*args))
    on_ascend = {name for op, name in PRIMITIVES.items() if ROUTES[op]["Ascend"] == "pyboost"}
    assert {launch for launch in model.take_launches() if launch.startswith("Gnn")} == on_ascend
    assert bits(compiled) == bits(to_arrays(every_primitive(*args)))


def test_the_workspace_follows_a_dynamic_shape(model):
    class Sum(ms.nn.Cell):
        @ms.jit
        def construct(self, src, index):
            return ms_ops_gnn.scatter_sum(src, index, dim_size=5)

    cell = Sum()
    cell.set_inputs(ms.Tensor(shape=[None, 3], dtype=ms.float32), ms.Tensor(shape=[None], dtype=ms.int64))
    for degrees in [(1, 0, 2, 0, 1), (900, 3, 0, 700, 5), (0, 0, 0, 0, 1)]:
        call = make_call("scatter_sum", Inputs(degrees=degrees))
        assert_close(cell(*to_tensors((call.arguments["src"], call.arguments["index"]))).asnumpy(), call.expected())
        assert model.take_launches() == ["GnnSegmentReduce"]


def test_a_view_is_made_dense():
    view = ms.mint.transpose(ms.Tensor(SRC.asnumpy().T.copy()), 0, 1)
    assert not view.is_contiguous()
    assert ms.jit(largest)(view, INDPTR).asnumpy().tolist() == [[2, 3], [12, 13]]


def test_a_bad_index_is_named():
    with raises((ValueError, RuntimeError), "segment_max_csr", "indptr[3] = 9"):
        ms.jit(largest)(SRC, ms.Tensor([0, 2, 2, 9])).asnumpy()


@pytest.mark.parametrize("mode", [lambda function: function, ms.jit], ids=["eager", "jit"])
def test_float64_is_refused(mode):
    with raises((TypeError, RuntimeError), "segment_max_csr", " is float64", "cast it to float32"):
        mode(largest)(SRC.astype(ms.float64), INDPTR).asnumpy()
