masked_norm_grad:
  description: |
    The gradients of MaskedNorm, given `grad` for its `out`. `mean` and `variance` are read only outside training.
    `slope`, which second derivatives need, is 1 / (rows * sqrt(variance + eps)) in training on some rows, and else 0.
  serves: []
  args:
    grad:
      dtype: tensor
    x:
      dtype: tensor
    mask:
      dtype: tensor
      default: None
    weight:
      dtype: tensor
    mean:
      dtype: tensor
    variance:
      dtype: tensor
    eps:
      dtype: float
    is_training:
      dtype: bool
    caller:
      dtype: str
  returns:
    x_grad:
      dtype: tensor
      differentiable: True
    weight_grad:
      dtype: tensor
      differentiable: True
    bias_grad:
      dtype: tensor
      differentiable: True
    slope:
      dtype: tensor
      differentiable: True
  class:
    name: GnnMaskedNormGrad
  dispatch:
    enable: True
    Ascend: None
