edge_rank:
  description: |
    out[e] = how many distinct (row, col) pairs sort before edge e's, in row's dtype. Neither may be negative.
  serves: [coalesce_edges]
  args:
    row:
      dtype: tensor
    col:
      dtype: tensor
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
      differentiable: False
  class:
    name: GnnEdgeRank
  dispatch:
    enable: True
    Ascend: EdgeRankAscend
