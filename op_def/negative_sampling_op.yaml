negative_sampling:
  description: |
    The columns of `out` are num_neg_samples distinct pairs that are no column of edge_index, or all of them if there
    are fewer; by default as many as edge_index has. kernel/common/drawing/negatives.h says how they are drawn. Sources
    are below num_nodes. Targets are below num_targets, or without it below num_nodes and other than their source. With
    `size`, `out` has that many columns and ends in -1. It has edge_index's dtype.
  serves: [negative_sampling]
  args:
    edge_index:
      dtype: tensor
    seed:
      dtype: tensor
    num_nodes:
      dtype: int
      type_cast: tensor
    num_targets:
      dtype: int
      type_cast: tensor
      default: None
    num_neg_samples:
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
    name: GnnNegativeSampling
  dispatch:
    enable: True
    Ascend: NegativeSamplingAscend
