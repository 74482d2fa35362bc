# Described in kernel/common/ops/sddmm.h.
sddmm:
  args:
    a:
      dtype: tensor
    b:
      dtype: tensor
    indptr:
      dtype: tensor
    indices:
      dtype: tensor
    edge_scale:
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
    op:
      dtype: int
    negative_slope:
      dtype: float
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
  class:
    name: GnnSddmm
  dispatch:
    enable: True
    Ascend: SddmmAscend
