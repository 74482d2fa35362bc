csr_transpose:
  description: |
    Sorts edges by column, stably: edge k of the transpose is edge t_perm[k] of the graph, whose row is t_indices[k].
    t_indices has indices' dtype, the others indptr's. Edges outside indptr follow the rest, in order, with t_indices 0.
  serves: [csr_transpose]
  args:
    indptr:
      dtype: tensor
    indices:
      dtype: tensor
    num_cols:
      dtype: int
      type_cast: tensor
    caller:
      dtype: str
  returns:
    t_indptr:
      dtype: tensor
      differentiable: False
    t_indices:
      dtype: tensor
      differentiable: False
    t_perm:
      dtype: tensor
      differentiable: False
  class:
    name: GnnCsrTranspose
  dispatch:
    enable: True
    Ascend: CsrTransposeAscend
