dense_product:
  description: |
    The layers' linear maps on CPU: out = x @ weight + bias, then with `relu` 0 for what is negative. x is [N, K], weight
    [K, M] and bias [M]. With transpose_weight, weight is [M, K]. With transpose_x, which takes no bias and no relu,
    weight is [N, M] and out = x.T @ weight.
  serves: []
  args:
    x:
      dtype: tensor
    weight:
      dtype: tensor
    bias:
      dtype: tensor
      default: None
    transpose_x:
      dtype: bool
    transpose_weight:
      dtype: bool
    relu:
      dtype: bool
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
      differentiable: True
  class:
    name: GnnDenseProduct
  dispatch:
    enable: True
