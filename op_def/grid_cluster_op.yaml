grid_cluster:
  description: |
    out[i] is the int64 number of the voxel of pos[i]: on each axis, (pos - start) / size rounded towards 0, with the
    first axis counting fastest. An axis has as many voxels as reach `end`. start and end default to the extremes of
    pos. They and `size` have one entry for each axis, or one for all. The arithmetic is float32, or float64 if pos
    is.
  serves: [grid_cluster]
  args:
    pos:
      dtype: tensor
    size:
      dtype: tensor
    start:
      dtype: tensor
      default: None
    end:
      dtype: tensor
      default: None
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
      differentiable: False
  class:
    name: GnnGridCluster
  dispatch:
    enable: True
    Ascend: GridClusterAscend
