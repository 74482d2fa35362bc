selective_sample:
  description: |
    As NeighborSample, but a row offers only some of its edges, and none of `exclude`, which is ascending.
    With edge_type, a row is sorted by it, and each type draws apart. If num_types is not 0, hop h draws
    num_neighbors[h * num_types + t] edges of type t.
    With `disjoint`, each seed has a subgraph, and node_id is [N, 2]: the seed's position and the node. Then, with
    edge_time or node_time, the edges of a type are sorted by it, and those later than the subgraph's seed_time are left
    out. seed_time defaults to node_time[seeds]. With takes_last, the latest are taken, and nothing is drawn.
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
    edge_type:
      dtype: tensor
      default: None
    edge_time:
      dtype: tensor
      default: None
    node_time:
      dtype: tensor
      default: None
    seed_time:
      dtype: tensor
      default: None
    exclude:
      dtype: tensor
      default: None
    num_neighbors:
      dtype: tuple[int]
    num_types:
      dtype: int
    node_size:
      dtype: int
      type_cast: tensor
      default: None
    edge_size:
      dtype: int
      type_cast: tensor
      default: None
    replace:
      dtype: bool
    disjoint:
      dtype: bool
    takes_last:
      dtype: bool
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
    name: GnnSelectiveSample
  dispatch:
    enable: True
    Ascend: SelectiveSampleAscend
