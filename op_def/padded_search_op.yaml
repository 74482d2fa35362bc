padded_search:
  description: |
    For each row of `y`, the `k` nearest rows of `x` in its cloud that are nearer than r; either limit may be absent.
    r_bits is BitsOfRadius(r) (kernel/common/neighbors.h). Without `y`, x searches itself and, unless `loop`, leaves
    each point out of its own list. `out` is [2, E]: the query and its neighbour, or with `flip` the reverse. It is
    ordered by query, then by distance unless there is an r, then by index. With `size`, it has that many columns and
    ends in -1. With `is_nearest`, k is 1, each query must have a neighbour, and `out` lists those alone.
    `out` has batch_x's dtype, or int64.
    With ignore_negative, a row whose batch entry is negative is not read, and is in no list. Its nearest is -1.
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
    name: GnnPaddedSearch
  dispatch:
    enable: True
    Ascend: PaddedSearchAscend
