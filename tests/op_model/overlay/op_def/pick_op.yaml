pick:
  description: |
    positions are where mask holds and x, which is 1-D, is below limit, which is above 0. picked = x[positions].
    reshaped is x with that shape.
  serves: [pick]
  args:
    x:
      dtype: tensor
    mask:
      dtype: tensor
    limit:
      dtype: float
    shape:
      dtype: tuple[int]
    caller:
      dtype: str
  returns:
    positions:
      dtype: tensor
      differentiable: False
      sized_by_kernel: True
    picked:
      dtype: tensor
      differentiable: True
      sized_by_kernel: True
    reshaped:
      dtype: tensor
      differentiable: True
  class:
    name: GnnPick
  dispatch:
    enable: True
    Ascend: PickAscend
