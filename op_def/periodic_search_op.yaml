periodic_search:
  description: |
    CellSearch with no `pbc`, ties or padding. Stored MindIR runs it.
  serves: [radius_graph_pbc]
  args:
    pos:
      dtype: tensor
    cell:
      dtype: tensor
    batch:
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
    name: GnnPeriodicSearch
  dispatch:
    enable: True
    Ascend: PeriodicSearchAscend
