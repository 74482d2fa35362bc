spmm_add:
  description: |
    For the layers on CPU: Spmm's sum or mean of x, which is [N, F], + addend + (1 + eps) * x + bias, then with `relu` 0
    for what is negative. addend has the shape of out, and bias is [F]. eps is [1], and needs as many rows in out as in
    x. Each term may be absent.
  serves: []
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
    addend:
      dtype: tensor
      default: None
    eps:
      dtype: tensor
      default: None
    bias:
      dtype: tensor
      default: None
    transpose_to:
      dtype: int
      default: None
    reduce:
      dtype: int
      enum: Reduce
    relu:
      dtype: bool
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
      differentiable: True
  class:
    name: GnnSpmmAdd
  dispatch:
    enable: True
