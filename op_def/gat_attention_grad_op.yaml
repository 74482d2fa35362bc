gat_attention_grad:
  description: |
    The gradients of GatAttention for x, score_src and score_dst, given `grad` for its result, in one pass over the rows
    and one over the columns. x has at most 1,024 features a head. The t_ arguments are as for Spmm's transpose.
    Only Ascend has a kernel: on CPU the gradient rule composes Sddmm, softmax and Spmm.
  serves: [gat_attention_csr]
  args:
    grad:
      dtype: tensor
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
    x_grad:
      dtype: tensor
      differentiable: True
    src_grad:
      dtype: tensor
      differentiable: True
    dst_grad:
      dtype: tensor
      differentiable: True
  class:
    name: GnnGatAttentionGrad
  dispatch:
    enable: True
    Ascend: GatAttentionGradAscend
