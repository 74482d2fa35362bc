segment_topk:
  description: |
    Segment i of (out_indptr, positions) lists where in the 1-D src the min(k, length) largest, or smallest, values of
    its segment i are, the best first. Ties go to the lower position, -0 ties with 0, and NaN is above all else.
    k_each takes the place of k, with an entry for each segment or one for all. Both results have indptr's dtype. With
    `size`, positions has that length and ends in -1.
  serves: [segment_topk_csr]
  args:
    src:
      dtype: tensor
    indptr:
      dtype: tensor
    k_each:
      dtype: tensor
      default: None
    k:
      dtype: int
    largest:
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
    positions:
      dtype: tensor
      differentiable: False
      sized_by_kernel: True
  class:
    name: GnnSegmentTopk
  dispatch:
    enable: True
    Ascend: SegmentTopkAscend
