fps:
  description: |
    PaddedFps with no padding. Stored MindIR runs it.
  serves: [fps]
  args:
    x:
      dtype: tensor
    batch:
      dtype: tensor
      default: None
    seed:
      dtype: tensor
      default: None
    numerator:
      dtype: int
    denominator:
      dtype: int
    count:
      dtype: int
      type_cast: tensor
      default: None
    size:
      dtype: int
      type_cast: tensor
      default: None
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
      differentiable: False
      sized_by_kernel: True
  class:
    name: GnnFps
  dispatch:
    enable: True
    Ascend: FpsAscend
