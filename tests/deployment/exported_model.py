"""The models in release_*.mindir, which hold every primitive and enum value. Running this file exports the newest."""

import sys

import mindspore as ms
import numpy as np
from support import assert_close, reference, to_arrays, to_tensors
from support.inputs import Inputs

import ms_ops_gnn
from ms_ops_gnn import _enums
from ms_ops_gnn._generated import primitives

SIZES = (Inputs(), Inputs(degrees=(0, 9, 3), width=5, cols=7))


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


def expected(edges, x, src, dst, row, col):
    results, (indptr, indices) = public_calls(reference, edges, x, src, dst, row, col)
    sums = reference.sddmm_csr(dst, src, indptr, indices, "add")
    return results + (
        reference.gather_csr(reference.segment_mul_csr(edges, indptr), indptr) / edges,
        reference.gather_csr(dst, indptr) * reference.segment_softmax_csr(edges, indptr),
        np.where(sums > 0, sums, 0.5 * sums),
        np.where(sums > 0, 1, 0.5),
    )


def arguments_of(inputs):
    return inputs.edge_scores, inputs.col_heads, inputs.col_scores, inputs.row_scores, inputs.row, inputs.col


def export(path, model=Model, arguments=arguments_of):
    examples = to_tensors(arguments(Inputs()))
    opened = [ms.Tensor(shape=[None] * example.ndim, dtype=example.dtype) for example in examples]
    ms.export(model(), *opened, file_name=str(path), file_format="MINDIR")


def check(path):
    """Runs an exported file on graphs of two sizes."""
    model = ms.nn.GraphCell(ms.load(str(path)))
    for inputs in SIZES:
        arguments = arguments_of(inputs)
        assert_close(to_arrays(tuple(model(*to_tensors(arguments)))), expected(*arguments))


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


def check_sampler(path):
    model = ms.nn.GraphCell(ms.load(str(path)))
    for arguments in map(sampler_arguments, SIZES):
        assert_close(to_arrays(tuple(model(*to_tensors(arguments)))), samples(reference, *arguments))


if __name__ == "__main__":
    export(sys.argv[1], Sampler, sampler_arguments)
