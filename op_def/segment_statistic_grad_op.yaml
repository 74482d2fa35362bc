# Described in kernel/common/ops/segment_statistic_grad.h.
segment_statistic_grad:
  args:
    grad:
      dtype: tensor
    saved:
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
    name: GnnSegmentStatisticGrad
  dispatch:
    enable: True
    Ascend: SegmentStatisticGradAscend
