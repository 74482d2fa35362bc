shifted_triplets:
  description: |
    As Triplets, but k -> j and j -> i are left out only if k == i and their rows of `shifts`, [E, 3], add up to 0.
    Without `shifts`, two equal edges are an error, since they may be different images.
  serves: [triplets]
  args:
    edge_index:
      dtype: tensor
    shifts:
      dtype: tensor
      default: None
    num_nodes:
      dtype: int
      type_cast: tensor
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
    name: GnnShiftedTriplets
  dispatch:
    enable: True
    Ascend: ShiftedTripletsAscend
