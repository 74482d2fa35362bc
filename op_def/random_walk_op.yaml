random_walk:
  description: |
    Row i of `out` is start[i] and the walk_length nodes that a walk from it visits. kernel/common/drawing/walks.h says
    how they are drawn. p_bits and q_bits are the bits of node2vec's p and q as doubles, which a graph would otherwise
    round. `out` has indices' dtype. Of the graph, only the offsets of the rows that a walk leaves and the edges that it
    takes are checked.
  serves: [random_walk]
  args:
    indptr:
      dtype: tensor
    indices:
      dtype: tensor
    start:
      dtype: tensor
    seed:
      dtype: tensor
    walk_length:
      dtype: int
      type_cast: tensor
    p_bits:
      dtype: int
    q_bits:
      dtype: int
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
      differentiable: False
  class:
    name: GnnRandomWalk
  dispatch:
    enable: True
    Ascend: RandomWalkAscend
