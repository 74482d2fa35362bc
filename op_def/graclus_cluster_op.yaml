graclus_cluster:
  description: |
    A greedy matching: the edges are visited in the order of kernel/common/points/matching.h, and each pairs its two
    ends if both are free. out[v] is the lower number of v's pair, or v, in row's dtype. Without num_nodes, there is one
    node more than the largest of row and col.
  serves: [graclus_cluster]
  args:
    row:
      dtype: tensor
    col:
      dtype: tensor
    seed:
      dtype: tensor
    weight:
      dtype: tensor
      default: None
    num_nodes:
      dtype: int
      type_cast: tensor
      default: None
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
      differentiable: False
      sized_by_kernel: True
  class:
    name: GnnGraclusCluster
  dispatch:
    enable: True
    Ascend: GraclusClusterAscend
