bias_relu:
  description: |
    For the layers on CPU: out = x + bias, then with `relu` 0 for what is negative. x is [N, M] and bias [M]. `gate` has
    the shape of x, and out is 0 wherever it is not positive, which is the gradient of a ReLU.
  serves: []
  args:
    x:
      dtype: tensor
    bias:
      dtype: tensor
      default: None
    gate:
      dtype: tensor
      default: None
    relu:
      dtype: bool
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
      differentiable: True
  class:
    name: GnnBiasRelu
  dispatch:
    enable: True
