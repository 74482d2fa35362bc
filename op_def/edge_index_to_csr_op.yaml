edge_index_to_csr:
  description: |
    Sorts the E edges of edge_index, [2, E], by target, stably: indices holds their sources and perm their numbers.
    add_self_loops appends the edge E + i from i to i, for each i that is both a source and a target, and drops the
    loops that were there. ignore_negative drops each edge with a negative end, whose entry of indices is -1. Dropped
    edges follow the last offset, in order. origin is empty unless with_origin. It is perm, but with -1 for a dropped
    edge, and for a new loop the number of its node's last old loop, or -1. All have edge_index's dtype.
  serves: [edge_index_to_csr]
  args:
    edge_index:
      dtype: tensor
    num_sources:
      dtype: int
      type_cast: tensor
    num_targets:
      dtype: int
      type_cast: tensor
    add_self_loops:
      dtype: bool
    ignore_negative:
      dtype: bool
    with_origin:
      dtype: bool
    caller:
      dtype: str
  returns:
    indptr:
      dtype: tensor
      differentiable: False
    indices:
      dtype: tensor
      differentiable: False
    perm:
      dtype: tensor
      differentiable: False
    origin:
      dtype: tensor
      differentiable: False
  class:
    name: GnnEdgeIndexToCsr
  dispatch:
    enable: True
    Ascend: EdgeIndexToCsrAscend
