// Generated from op_def/segment_statistic_grad_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"
#include "kernel/common/enums.h"
#include "kernel/common/grouping.h"

namespace gnn {

// The gradient of SegmentStatistic for src, given `grad` for its output. It has saved's shape, and is 0 outside
// indptr and for padding.
//   kind         saved    out                                  except
//   softmax      output   saved * (grad - sum(saved * grad))
//   log_softmax  output   grad - exp(saved) * sum(grad)        0 in a segment of only -inf
//   logsumexp    src      grad * softmax(saved)                0 in a segment of only -inf
//   std          src      grad * (saved - mean) / (d * std)    0 where std is 0; d is n - 1, or n when biased
struct SegmentStatisticGrad {
  Array grad;
  Array saved;
  Array index;
  Layout layout{};
  int64_t dim{};
  std::optional<int64_t> size;
  Statistic kind{};
  std::string caller = "segment_statistic_grad";

  Array out;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
  Grouping Problem() const;
};

}  // namespace gnn
