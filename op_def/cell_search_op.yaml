cell_search:
  description: |
    For each target in `pos`, the `k` nearest images of its cloud's atoms that are nearer than r, other than itself.
    r_bits is BitsOfRadius(r) (kernel/common/neighbors.h). Bit a of `periodic` says whether row a of the cell repeats.
    edge_index is (source, target), and an edge's vector is pos[source] + shifts @ cell - pos[target]. The order is by
    target, source and shift. With `size`, there are that many edges, and the last ones are -1 with shifts of 0.
    The results have batch's dtype, or int64.
    `pbc`, bools of shape [3] or [clouds, 3], may turn rows of `periodic` off. With keep_ties, a target that has `k`
    also keeps those that are as near as the last, up to rounding. With ignore_negative, an atom whose batch entry is
    negative is not read, and is in no edge.
  serves: [radius_graph_pbc]
  args:
    pos:
      dtype: tensor
    cell:
      dtype: tensor
    batch:
      dtype: tensor
      default: None
    pbc:
      dtype: tensor
      default: None
    r_bits:
      dtype: int
    periodic:
      dtype: int
    k:
      dtype: int
      type_cast: tensor
      default: None
    size:
      dtype: int
      type_cast: tensor
      default: None
    keep_ties:
      dtype: bool
    ignore_negative:
      dtype: bool
    caller:
      dtype: str
  returns:
    edge_index:
      dtype: tensor
      differentiable: False
      sized_by_kernel: True
    shifts:
      dtype: tensor
      differentiable: False
      sized_by_kernel: True
  class:
    name: GnnCellSearch
  dispatch:
    enable: True
    Ascend: CellSearchAscend
