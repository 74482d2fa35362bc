spspmm:
  description: |
    The product of the sparse matrices A and B, which has num_cols columns. Their rows may be in any order and repeat a
    column; the product's are sorted, with one entry for each column that some pair of entries reaches, even if its sum
    is 0. out_indptr has indptr_a's dtype, and out_indices indices_b's. With `size`, the last two results have that
    length, and end in -1 and in 0.
  serves: [spspmm_csr]
  args:
    indptr_a:
      dtype: tensor
    indices_a:
      dtype: tensor
    values_a:
      dtype: tensor
    indptr_b:
      dtype: tensor
    indices_b:
      dtype: tensor
    values_b:
      dtype: tensor
    num_cols:
      dtype: int
      type_cast: tensor
    size:
      dtype: int
      type_cast: tensor
      default: None
    caller:
      dtype: str
  returns:
    out_indptr:
      dtype: tensor
      differentiable: False
    out_indices:
      dtype: tensor
      differentiable: False
      sized_by_kernel: True
    out_values:
      dtype: tensor
      differentiable: True
      sized_by_kernel: True
  class:
    name: GnnSpspmm
  dispatch:
    enable: True
    Ascend: SpspmmAscend
