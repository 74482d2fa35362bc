gat_attention:
  description: |
    Spmm sum of x [N, H, F], weighted by edge_scale [E, H] times the softmax over each row of
    leaky_relu(score_dst[row of e] + score_src[indices[e]]). Rows that are empty, or whose scores are all -inf, give 0.
    The t_ arguments are kept for the gradient.
  serves: [gat_attention_csr]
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
      differentiable: True
  class:
    name: GnnGatAttention
  dispatch:
    enable: True
    Ascend: GatAttentionAscend
