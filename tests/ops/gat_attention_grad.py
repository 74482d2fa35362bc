"""On Ascend, the gradients of gat_attention's calls reach it."""

from support import need

from ops import gat_attention, spmm


def arguments(fuzzer):
    forward = gat_attention.arguments(fuzzer)
    shape = (len(forward["score_dst"]), *forward["x"].shape[1:])
    return {"grad": fuzzer.data(shape, forward["x"].dtype.name), **forward}


def verdict(grad, x, indptr, indices, t_indptr, t_indices, t_perm, **others):
    transposed = {"t_indptr": t_indptr, "t_indices": t_indices, "t_perm": t_perm}
    need.like(grad, x, gat_attention.verdict(x, indptr=indptr, indices=indices, **transposed, **others))
    return spmm.verdict(grad, indptr, indices, None, **transposed, transpose_to=len(x), reduce=spmm.SUM, with_arg=False)
