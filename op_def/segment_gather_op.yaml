# Described in kernel/common/ops/segment_gather.h.
segment_gather:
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
  class:
    name: GnnSegmentGather
  dispatch:
    enable: True
    Ascend: SegmentGatherAscend
