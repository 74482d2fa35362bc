neighbor_sample:
  description: |
    Hop h draws num_neighbors[h] edges, or all for -1, from the row of each node that the hop before it met first.
    node_id is `seeds`, which are distinct, and then the other nodes as they are met. Its entry i draws as entry i of
    SampleNeighbors' `nodes` would. Edge k is edge_id[k], from row node_id[row[k]] to node_id[col[k]]. nodes_per_hop
    counts the seeds and each hop's new nodes. row, col and node_id have indices' dtype, the others indptr's.
    node_size and edge_size fix the lengths of the first four, which then end in -1. Only what is drawn from is checked.
    Stored MindIR runs it; `neighbor_sample` calls SelectiveSample.
  serves: [neighbor_sample]
  args:
    indptr:
      dtype: tensor
    indices:
      dtype: tensor
    seeds:
      dtype: tensor
    seed:
      dtype: tensor
    weight:
      dtype: tensor
      default: None
    num_neighbors:
      dtype: tuple[int]
    replace:
      dtype: bool
    node_size:
      dtype: int
      type_cast: tensor
      default: None
    edge_size:
      dtype: int
      type_cast: tensor
      default: None
    caller:
      dtype: str
  returns:
    row:
      dtype: tensor
      differentiable: False
      sized_by_kernel: True
    col:
      dtype: tensor
      differentiable: False
      sized_by_kernel: True
    node_id:
      dtype: tensor
      differentiable: False
      sized_by_kernel: True
    edge_id:
      dtype: tensor
      differentiable: False
      sized_by_kernel: True
    nodes_per_hop:
      dtype: tensor
      differentiable: False
    edges_per_hop:
      dtype: tensor
      differentiable: False
  class:
    name: GnnNeighborSample
  dispatch:
    enable: True
    Ascend: NeighborSampleAscend
