padded_fps:
  description: |
    Farthest-point samples of each cloud of x, as rows of x: the next is the farthest from all before it, and the
    lowest such row. A cloud of n points gives min(count, n), or without `count` ceil(n * numerator / denominator). It
    starts at a point drawn by the seed and its number in `batch`, or without a seed at its first. `out` has batch's
    dtype, or int64. With `size`, it has that length and ends in -1.
    With ignore_negative, a row whose batch entry is negative is not read, and is in no cloud.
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
    ignore_negative:
      dtype: bool
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
      differentiable: False
      sized_by_kernel: True
  class:
    name: GnnPaddedFps
  dispatch:
    enable: True
    Ascend: PaddedFpsAscend
