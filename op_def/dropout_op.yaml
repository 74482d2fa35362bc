dropout:
  description: |
    For the layers on CPU: each element of x times 0 with the chance p, and otherwise times 1 / (1 - p). Which it is
    depends on the seed and on its position alone, so the gradient is the same call and no mask is kept.
  serves: []
  args:
    x:
      dtype: tensor
    seed:
      dtype: tensor
    p:
      dtype: float
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
      differentiable: True
  class:
    name: GnnDropout
  dispatch:
    enable: True
