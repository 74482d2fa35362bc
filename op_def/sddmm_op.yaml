sddmm:
  description: |
    out[e] = op(a[row of e], b[indices[e]]) * edge_scale[e], and 0 outside indptr. a and b are floats with equal axes
    after the first; dot sums over the last. edge_scale has out's shape. The t_ arguments are kept for the gradient.
  serves: [sddmm_csr]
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
      enum: EdgeOp
    negative_slope:
      dtype: float
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
      differentiable: True
  class:
    name: GnnSddmm
  dispatch:
    enable: True
    Ascend: SddmmAscend
