triplets:
  description: |
    Each column of `out` numbers two edges of edge_index, k -> j and j -> i with k != i. They are ordered by the
    second, then the first. With ignore_negative, an edge with a negative end is in none. With `size`, `out` has that
    many columns and ends in -1. It has edge_index's dtype. Stored MindIR runs it; `triplets` calls ShiftedTriplets.
  serves: [triplets]
  args:
    edge_index:
      dtype: tensor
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
    name: GnnTriplets
  dispatch:
    enable: True
    Ascend: TripletsAscend
