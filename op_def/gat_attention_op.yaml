# Described in kernel/common/ops/gat_attention.h.
gat_attention:
  args:
    x:
      dtype: tensor
    score_src:
      dtype: tensor
    score_dst:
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
    negative_slope:
      dtype: float
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
  class:
    name: GnnGatAttention
  dispatch:
    enable: True
    Ascend: GatAttentionAscend
