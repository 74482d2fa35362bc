segment_statistic_grad:
  description: |
    The gradient of SegmentStatistic for src, given `grad` for its output. It has saved's shape, and is 0 outside
    indptr and for padding.
      kind         saved    out                                  except
      softmax      output   saved * (grad - sum(saved * grad))
      log_softmax  output   grad - exp(saved) * sum(grad)        0 in a segment of only -inf
      logsumexp    src      grad * softmax(saved)                0 in a segment of only -inf
      std          src      grad * (saved - mean) / (d * std)    0 where std is 0; d is n - 1, or n when biased
  serves: [dot_attention_csr, gatv2_attention_csr, scatter_log_softmax, scatter_logsumexp, scatter_softmax, scatter_std,
           segment_log_softmax_csr, segment_logsumexp_csr, segment_softmax_csr, segment_std_csr]
  grouped: True
  args:
    grad:
      dtype: tensor
    saved:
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
    name: GnnSegmentStatisticGrad
  dispatch:
    enable: True
    Ascend: SegmentStatisticGradAscend
