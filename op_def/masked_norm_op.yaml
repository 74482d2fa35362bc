masked_norm:
  description: |
    Batch normalisation of the rows of x, [N, F] in float32 or float64, where `mask` is true. The others are not read,
    and give 0. In training it uses the batch's statistics, and `mean` and `variance` are the running ones moved towards
    those, if there are two rows. Otherwise it uses the running ones, and returns them. They carry no gradient.
  serves: []
  args:
    x:
      dtype: tensor
    mask:
      dtype: tensor
      default: None
    weight:
      dtype: tensor
    bias:
      dtype: tensor
    running_mean:
      dtype: tensor
    running_var:
      dtype: tensor
    eps:
      dtype: float
    momentum:
      dtype: float
    is_training:
      dtype: bool
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
      differentiable: True
    mean:
      dtype: tensor
      differentiable: True
    variance:
      dtype: tensor
      differentiable: True
  class:
    name: GnnMaskedNorm
  dispatch:
    enable: True
    Ascend: None
