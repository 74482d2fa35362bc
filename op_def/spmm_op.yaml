# Described in kernel/common/ops/spmm.h.
spmm:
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
    with_arg:
      dtype: bool
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
    arg:
      dtype: tensor
  class:
    name: GnnSpmm
  dispatch:
    enable: True
    Ascend: SpmmAscend
