# Described in kernel/common/ops/segment_statistic.h.
segment_statistic:
  args:
    src:
      dtype: tensor
    index:
      dtype: tensor
    layout:
      dtype: int
    dim:
      dtype: int
    size:
      dtype: int
      type_cast: tensor
      default: None
    kind:
      dtype: int
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
  class:
    name: GnnSegmentStatistic
  dispatch:
    enable: True
    Ascend: SegmentStatisticAscend
