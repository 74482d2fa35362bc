sample_neighbors:
  description: |
    Row i of the graph (out_indptr, out_indices) is a sample of the edges of row nodes[i], and edge_id says which they
    are: out_indices = indices[edge_id]. kernel/common/drawing/sampling.h says how they are drawn. A fanout of -1 takes
    all. An edge of weight 0 is never drawn. out_indices has indices' dtype, the others indptr's. With `size`, the last
    two have that length and end in -1. Of the graph and its weights, only the rows of `nodes` are read and checked.
  serves: [sample_neighbors_csr]
  args:
    indptr:
      dtype: tensor
    indices:
      dtype: tensor
    nodes:
      dtype: tensor
    seed:
      dtype: tensor
    weight:
      dtype: tensor
      default: None
    fanout:
      dtype: int
      type_cast: tensor
    replace:
      dtype: bool
    size:
      dtype: int
      type_cast: tensor
      default: None
    caller:
      dtype: str
  returns:
    out_indptr:
      dtype: tensor
      differentiable: False
    out_indices:
      dtype: tensor
      differentiable: False
      sized_by_kernel: True
    edge_id:
      dtype: tensor
      differentiable: False
      sized_by_kernel: True
  class:
    name: GnnSampleNeighbors
  dispatch:
    enable: True
    Ascend: SampleNeighborsAscend
