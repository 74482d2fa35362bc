# Described in kernel/common/ops/edge_rank.h.
edge_rank:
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
  class:
    name: GnnEdgeRank
  dispatch:
    enable: True
    Ascend: EdgeRankAscend
