# Described in kernel/common/ops/csr_transpose.h.
csr_transpose:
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
    t_indices:
      dtype: tensor
    t_perm:
      dtype: tensor
  class:
    name: GnnCsrTranspose
  dispatch:
    enable: True
    Ascend: CsrTransposeAscend
