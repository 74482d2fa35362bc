# Described in kernel/common/ops/segment_reduce.h.
segment_reduce:
  args:
    src:
      dtype: tensor
    index:
      dtype: tensor
    optional_out:
      dtype: tensor
      default: None
    layout:
      dtype: int
    dim:
      dtype: int
    size:
      dtype: int
      type_cast: tensor
      default: None
    reduce:
      dtype: int
    with_arg:
      dtype: bool
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
    arg:
      dtype: tensor
  class:
    name: GnnSegmentReduce
  dispatch:
    enable: True
    Ascend: SegmentReduceAscend
