segment_gather:
  description: |
    Copies each segment's row of src to the segment's positions: the transpose of SegmentReduce.
    `size` is the length of the output's axis. CSR needs it, and writes 0 outside indptr; the others default to the
    index's. With arg (src's shape, the index's dtype), an element is kept only at the position that arg names, and is 0
    elsewhere. With mean (floats only, not with arg), each row is divided by its segment's count.
    Padding gets 0.
  serves: [dot_attention_csr, gather_coo, gather_csr, gather_rows, ptr2ind]
  grouped: True
  args:
    src:
      dtype: tensor
    index:
      dtype: tensor
    arg:
      dtype: tensor
      default: None
    layout:
      dtype: int
      enum: Layout
    dim:
      dtype: int
    size:
      dtype: int
      type_cast: tensor
      default: None
    mean:
      dtype: bool
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
      differentiable: True
  class:
    name: GnnSegmentGather
  dispatch:
    enable: True
    Ascend: SegmentGatherAscend
