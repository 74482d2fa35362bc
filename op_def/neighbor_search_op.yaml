neighbor_search:
  description: |
    PaddedSearch with no padding. Stored MindIR runs it.
  serves: [knn, knn_graph, nearest, radius, radius_graph]
  args:
    x:
      dtype: tensor
    y:
      dtype: tensor
      default: None
    batch_x:
      dtype: tensor
      default: None
    batch_y:
      dtype: tensor
      default: None
    k:
      dtype: int
      type_cast: tensor
      default: None
    r_bits:
      dtype: int
      default: None
    loop:
      dtype: bool
    cosine:
      dtype: bool
    flip:
      dtype: bool
    is_nearest:
      dtype: bool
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
    name: GnnNeighborSearch
  dispatch:
    enable: True
    Ascend: NeighborSearchAscend
