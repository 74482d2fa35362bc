spmm:
  description: |
    out[i] = reduce over e in indptr[i]..indptr[i + 1] of weight[e] * x[indices[e]], for sum, mean, min and max.
    x is [N, F] or [N, H, F]. weight is [E], then none, one or both of x's later axes. Entries of indices outside indptr
    are never read.
    With with_arg (min and max only), arg holds each winner's e, or E, in indptr's dtype; otherwise it is empty.

    With transpose_to (sum and mean only) it applies the transpose of that linear map: x has a row per row of the graph,
    out has transpose_to rows, and out[c] sums weight[e] * x[i] (over row i's count, for mean) where indices[e] = c.
    That needs CsrTranspose of the graph: t_indptr, t_indices and t_perm hold it, all or none, or the kernel builds it.
    Their values are read only with transpose_to, and checked against the graph unless they are vouched for. t_perm may
    then be the weights in the transposed order: see kernel/common/transposed.h.
  serves: [spmm_csr]
  args:
    x:
      dtype: tensor
    indptr:
      dtype: tensor
    indices:
      dtype: tensor
    weight:
      dtype: tensor
      default: None
    t_indptr:
      dtype: tensor
      default: None
    t_indices:
      dtype: tensor
      default: None
    t_perm:
      dtype: tensor
      default: None
    transpose_to:
      dtype: int
      default: None
    reduce:
      dtype: int
      enum: Reduce
    with_arg:
      dtype: bool
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
      differentiable: True
    arg:
      dtype: tensor
      differentiable: False
  class:
    name: GnnSpmm
  dispatch:
    enable: True
    Ascend: SpmmAscend
