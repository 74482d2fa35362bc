"""The models in release_*.mindir, which hold every primitive and enum value.

Never export those files again: that today's code opens them is the test. A release that adds a primitive adds a model,
and `PYTHONPATH=.:tests python tests/deployment/released.py NAME` exports it.
"""

import sys
from functools import partial
from pathlib import Path

import mindspore as ms
import numpy as np
from ops import OPS
from ops.tensor_product import PATHS
from support import assert_close, reference, to_arrays, to_tensors
from support.calls import make_call
from support.inputs import Inputs

import ms_ops_gnn
from ms_ops_gnn import _enums
from ms_ops_gnn._generated import primitives

FOLDER = Path(__file__).parent
COLUMNS = 9


def public_calls(gnn, edges, x, src, dst, row, col):
    """`gnn` is the package or the reference."""
    rows, cols = dst.shape[0], x.shape[0]
    indptr, indices, perm = gnn.coo_to_csr(row, col, rows)
    transposed = gnn.csr_transpose(indptr, indices, cols)
    sorted_row = gnn.ptr2ind(indptr)
    return (
        perm,
        transposed[2],
        gnn.coalesce_edges(row, col, edges)[2],
        gnn.add_sample(edges, edges),
        gnn.segment_mean_csr(edges, indptr),
        gnn.segment_mul_coo(edges, sorted_row),
        gnn.scatter_min(edges, row, 0, dst),
        gnn.segment_max_csr(edges, indptr, return_arg=True)[1],
        gnn.segment_softmax_csr(edges, indptr),
        gnn.scatter_log_softmax(edges, row),
        gnn.segment_logsumexp_csr(edges, indptr),
        gnn.segment_std_csr(edges, indptr),
        gnn.segment_std_csr(edges, indptr, False),
        gnn.spmm_csr(x, indptr, indices, edges),
        gnn.sddmm_csr(dst, src, indptr, indices, "dot"),
        gnn.sddmm_csr(dst, src, indptr, indices, "add"),
        gnn.sddmm_csr(dst, src, indptr, indices, "sub"),
        gnn.sddmm_csr(dst, src, indptr, indices, "mul"),
        gnn.gat_attention_csr(x, src, dst, indptr, indices, 0.5, edges, transposed),
    ), (indptr, indices)


class Model(ms.nn.Cell):
    def construct(self, edges, x, src, dst, row, col):
        results, (indptr, indices) = public_calls(ms_ops_gnn, edges, x, src, dst, row, col)
        # What only gradients use, which an exported training graph holds.
        segments, graph = (indptr, _enums.CSR, 0, None), (indptr, indices, None, None, None, None)
        return results + (
            primitives.segment_statistic(edges, *segments, _enums.PROD_OTHERS, "model"),
            primitives.segment_statistic_grad(dst, edges, *segments, _enums.LOGSUMEXP, "model"),
            primitives.sddmm(dst, src, *graph, _enums.EDGE_LEAKY_ADD, 0.5, "model"),
            primitives.sddmm(dst, src, *graph, _enums.EDGE_LEAKY_SLOPE, 0.5, "model"),
        )


def model_results(edges, x, src, dst, row, col):
    results, (indptr, indices) = public_calls(reference, edges, x, src, dst, row, col)
    sums = reference.sddmm_csr(dst, src, indptr, indices, "add")
    return results + (
        reference.gather_csr(reference.segment_mul_csr(edges, indptr), indptr) / edges,
        reference.gather_csr(dst, indptr) * reference.segment_softmax_csr(edges, indptr),
        np.where(sums > 0, sums, 0.5 * sums),
        np.where(sums > 0, 1, 0.5),
    )


def model_arguments(inputs):
    return inputs.edge_scores, inputs.col_heads, inputs.col_scores, inputs.row_scores, inputs.row, inputs.col


def samples(gnn, indptr, indices, nodes, weight, seed):
    sample = gnn.sample_neighbors_csr
    return sample(indptr, indices, nodes, 2, False, None, seed) + sample(
        indptr, indices, nodes, 2, True, weight, seed, 11
    )


class Sampler(ms.nn.Cell):
    def construct(self, indptr, indices, nodes, weight, seed):
        return samples(ms_ops_gnn, indptr, indices, nodes, weight, seed)


def sampler_arguments(inputs):
    return inputs.indptr, inputs.col, inputs.nodes, inputs.edge_chances, np.array([inputs.edges])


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


def message_arguments(inputs):
    by_head = inputs.col_heads.shape[1:]
    floats = inputs.values(0, *by_head), inputs.values(1, inputs.edges, *by_head), inputs.values(2, inputs.rows, 2, 3)
    indices = np.stack([inputs.col, inputs.row]), inputs.padded_row, inputs.col
    return inputs.col_heads, inputs.row_heads, *floats, *indices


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


def point_arguments(inputs):
    pos, cell = inputs.values(0, inputs.edges, 3), 4 * np.eye(3, dtype=np.float32)
    return pos, inputs.sorted_row, cell, inputs.row, inputs.col, np.array([inputs.edges])


def padded_point_calls(gnn, pos, batch, cell, pbc):
    return gnn.radius_graph_pbc(pos, 1.5, cell, pbc, batch, 1, None, True, True) + (
        gnn.knn_graph(pos, 2, batch, ignore_negative=True),
        gnn.fps(pos, batch, 0.5, False, ignore_negative=True),
    )


class PaddedPoints(ms.nn.Cell):
    def construct(self, pos, batch, cell, pbc):
        return padded_point_calls(ms_ops_gnn, pos, batch, cell, pbc)


def padded_point_arguments(inputs):
    pos, batch, cell = point_arguments(inputs)[:3]
    return pos, np.where(np.arange(len(batch)) == 1, -1, batch), cell, np.arange(3 * inputs.rows).reshape(-1, 3) % 4 > 0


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


def sampling_results(indptr, indices, values, seeds, edge_index, seed):
    rows = len(indptr) - 1
    entries = np.repeat(np.arange(rows), np.diff(indptr)), indices
    matrix = np.zeros((rows, rows))
    np.add.at(matrix, entries, values)
    results = structure_calls(reference, indptr, indices, values, seeds, edge_index, seed)
    return results + ((matrix @ matrix @ matrix.T)[entries],)


def sampling_arguments(inputs):
    indices = inputs.col % inputs.rows
    edge_index = np.stack([inputs.row, indices])
    return inputs.indptr, indices, inputs.edge_weights, inputs.nodes[::2].copy(), edge_index, np.array([inputs.edges])


class Triplets(ms.nn.Cell):
    def construct(self, edge_index, shifts):
        first_release = primitives.triplets(edge_index, 3, None, False, "triplets")
        return first_release, ms_ops_gnn.triplets(edge_index, 3, shifts=shifts)


def triplet_arguments(inputs):
    """With edges that are there twice."""
    rng = np.random.default_rng(0)
    return rng.integers(0, 3, (2, inputs.edges + 9)), rng.integers(-1, 2, (inputs.edges + 9, 1)).repeat(3, 1)


def triplet_results(edge_index, shifts):
    return reference.triplets(edge_index, 3), reference.triplets(edge_index, 3, shifts=shifts)


def selective_calls(gnn, indptr, indices, seeds, types, times):
    return gnn.neighbor_sample(
        indptr, indices, seeds, [[1, 2], 1], seed=3, disjoint=True, edge_time=times, seed_time=seeds, edge_type=types
    )


class Selective(ms.nn.Cell):
    def construct(self, indptr, indices, seeds, types, times):
        return selective_calls(ms_ops_gnn, indptr, indices, seeds, types, times)


def selective_arguments(inputs):
    places = np.arange(inputs.edges) - inputs.indptr[inputs.sorted_row]
    return inputs.indptr, inputs.neighbors, inputs.nodes, places.clip(0, 1), places // 3


def fused_calls(call, x, own, weight, bias, eps, edges, indptr, indices):
    return (
        call("dense_product", x, weight, bias, False, True, True),
        call("dense_product", x, x, None, True, False, False),
        call("bias_relu", x, bias, x, False),
        call("spmm_add", x, indptr, indices, edges, None, None, None, own, eps, bias, None, _enums.MEAN, True),
    )


class Fused(ms.nn.Cell):
    """What the layers run on CPU."""

    def construct(self, x, own, weight, bias, eps, edges, indptr, indices):
        return fused_calls(_primitive_call, x, own, weight, bias, eps, edges, indptr, indices)


def _primitive_call(op, *arguments):
    return getattr(primitives, op)(*arguments, "model")


def fused_results(x, own, weight, bias, eps, *graph):
    return fused_calls(lambda op, *each: OPS[op].expected(*each), x, own, weight, bias, np.array([eps]), *graph)


def fused_arguments(inputs):
    shapes = (inputs.rows, inputs.width), (inputs.rows, inputs.width), (inputs.width,) * 2, (inputs.width,), (1,)
    floats = (inputs.values(seed, *shape) for seed, shape in enumerate(shapes))
    return *floats, inputs.edge_weights, inputs.indptr, inputs.col % inputs.rows


class Norm(ms.nn.Cell):
    def construct(self, x, mask, weight):
        results = primitives.masked_norm(x, mask, weight, weight, weight, weight, 0.25, 1.0, True, "model")
        return results + primitives.masked_norm_grad(x, x, mask, weight, weight, weight, 0.25, True, "model")[1:3]


def norm_arguments(inputs):
    x = inputs.edge_features.astype(np.float32)
    return x, np.arange(len(x)) != 1, x[0].copy()


def norm_results(x, mask, weight):
    real = x[mask].astype(float)
    scaled = (x - real.mean(0)) / np.sqrt(real.var(0) + 0.25)
    out = (scaled + 1) * weight * mask[:, None]
    return out, real.mean(0), real.var(0, ddof=1), (scaled[mask] * real).sum(0), real.sum(0)


class Dropout(ms.nn.Cell):
    def construct(self, x, seed):
        return (primitives.dropout(x, seed, 0.25, "model"),)


def dropout_arguments(inputs):
    return inputs.edge_features.astype(np.float32), np.array([inputs.edges])


def tensor_products(gnn, x, y, weight, row, col, coefficients):
    return (gnn.tensor_product_coo(x, y, weight, row, col, PATHS, coefficients, None, True),)


class TensorProduct(ms.nn.Cell):
    def construct(self, x, y, weight, row, col, coefficients):
        return tensor_products(ms_ops_gnn, x, y, weight, row, col, coefficients)


def tensor_product_arguments(inputs):
    return tuple(each for each in make_call("tensor_product_coo", inputs).arguments.values() if hasattr(each, "shape"))


# By file: the Cell, its arguments from an Inputs, and its results from those.
MODELS = {
    "release_0_1": (Model, model_arguments, model_results),
    "release_0_2": (Sampler, sampler_arguments, partial(samples, reference)),
    "release_0_2_messages": (Messages, message_arguments, partial(message_calls, reference)),
    "release_0_2_points": (Points, point_arguments, partial(point_calls, reference)),
    "release_0_2_sampling": (Sampling, sampling_arguments, sampling_results),
    "release_0_3_fused": (Fused, fused_arguments, fused_results),
    "release_0_3_dropout": (Dropout, dropout_arguments, lambda x, seed: (OPS["dropout"].expected(x, seed, 0.25),)),
    "release_0_3_norm": (Norm, norm_arguments, norm_results),
    "release_0_3_points": (PaddedPoints, padded_point_arguments, partial(padded_point_calls, reference)),
    "release_0_3_selective": (Selective, selective_arguments, partial(selective_calls, reference)),
    "release_0_3_triplets": (Triplets, triplet_arguments, triplet_results),
    "release_0_3_tensor_product": (TensorProduct, tensor_product_arguments, partial(tensor_products, reference)),
}


def export(name, folder=FOLDER):
    model, arguments_of, _ = MODELS[name]
    opened = [ms.Tensor(shape=[None] * each.ndim, dtype=each.dtype) for each in to_tensors(arguments_of(Inputs()))]
    ms.export(model(), *opened, file_name=f"{folder}/{name}", file_format="MINDIR")


def check(name, folder=FOLDER):
    """Runs an exported file on graphs of two sizes."""
    model, (_, arguments_of, results_of) = ms.nn.GraphCell(ms.load(f"{folder}/{name}.mindir")), MODELS[name]
    for arguments in map(arguments_of, (Inputs(), Inputs(degrees=(0, 9, 3), width=5, cols=7))):
        expected = results_of(*(each.item() if each.shape == (1,) else each for each in arguments))  # a seed
        assert_close(to_arrays(tuple(model(*to_tensors(arguments)))), expected)


if __name__ == "__main__":
    export(sys.argv[1])
