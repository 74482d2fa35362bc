segment_matmul:
  description: |
    out[rows of segment i] = x[those rows] @ weight[i], and 0 outside indptr. x is [N, K] and weight [segments, K, M].
    The other two forms are its gradients, and each other's. With transpose_weight, weight is [segments, M, K]. With
    transpose_x, weight is [N, M], and out[i] = x[rows of segment i].T @ weight[those rows].
  serves: [segment_matmul]
  args:
    x:
      dtype: tensor
    indptr:
      dtype: tensor
    weight:
      dtype: tensor
    transpose_x:
      dtype: bool
    transpose_weight:
      dtype: bool
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
      differentiable: True
  class:
    name: GnnSegmentMatmul
  dispatch:
    enable: True
    Ascend: SegmentMatmulAscend
