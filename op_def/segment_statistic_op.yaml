segment_statistic:
  description: |
    A statistic of each segment of a float src. `size` is the number of segments, which all but CSR need.
    Results with one row per position are 0 outside indptr and for padding. A segment holding +inf has a logsumexp of
    +inf, a NaN softmax.
  serves: [dot_attention_csr, gatv2_attention_csr, scatter_log_softmax, scatter_logsumexp, scatter_softmax, scatter_std,
           segment_log_softmax_csr, segment_logsumexp_csr, segment_softmax_csr, segment_std_csr]
  grouped: True
  args:
    src:
      dtype: tensor
    index:
      dtype: tensor
    layout:
      dtype: int
      enum: Layout
    dim:
      dtype: int
    size:
      dtype: int
      type_cast: tensor
      default: None
    kind:
      dtype: int
      enum: Statistic
    caller:
      dtype: str
  returns:
    out:
      dtype: tensor
      differentiable: True
  class:
    name: GnnSegmentStatistic
  dispatch:
    enable: True
    Ascend: SegmentStatisticAscend
